#pragma once

#include <vector>

#include "harness/trial.hpp"

namespace fusefft::test {

inline constexpr unsigned char poison = 0xff;  // NaN in every format

/// The elements of an array, in row-major order.
struct Elements {
  Elements(const Trial& trial, Side side);
  Elements(const Lengths& shape, const Lengths& strides, bool is_real, Precision precision, Storage format);

  void write(unsigned char* origin, std::size_t index, Exact value) const;
  std::vector<Exact> read(const unsigned char* origin) const;
  void erase(unsigned char* origin) const;

  Storage storage;
  int real_bytes = 2;
  int bytes = 0;
  std::vector<std::int64_t> offsets{0};  ///< In bytes.

 private:
  void add_axis(std::int64_t length, std::int64_t stride);
};

/// Half a unit in the last place, which is the most that one rounding to nearest costs. 0 for full storage.
double rounding_of(Storage storage);

}  // namespace fusefft::test
