#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "cpu/convolution_tables.hpp"
#include "cpu/stockham.hpp"
#include "problem/factors.hpp"

namespace fusefft::cpu {

/// The length that a line is transformed at: its own if that is smooth, otherwise that of Bluestein's convolution.
inline std::int64_t working_length(std::int64_t length) {
  return is_smooth(length) ? length : padded_lengths(2 * length - 1).front();
}

/// The forward DFT of one contiguous line of any length.
template <class Real>
class LineTransform {
 public:
  using Value = kernel::Complex<Real>;

  explicit LineTransform(std::int64_t length) : length_(length), padded_(working_length(length)), smooth_(padded_) {
    if (padded_ == length_) return;
    chirp_ = chirp<Real>(length);
    filter_ = bluestein_filter<Real>(length, length, padded_);
  }

  /// Transforms the start of `line`, which has room for twice the working length.
  void run(Value* line) const {
    Value* spare = line + padded_;
    if (padded_ == length_) return smooth_.run(line, spare);
    const auto conjugate_product = [](Value a, Value b) { return conjugate(a * b); };
    std::transform(line, line + length_, chirp_.begin(), line, [](Value a, Value b) { return a * b; });
    std::fill(line + length_, spare, Value{});
    smooth_.run(line, spare);
    std::transform(line, spare, filter_.begin(), line, conjugate_product);
    smooth_.run(line, spare);
    std::transform(line, line + length_, chirp_.begin(), line, [](Value a, Value b) { return conjugate(a) * b; });
  }

 private:
  std::int64_t length_;
  std::int64_t padded_;
  Stockham<Real> smooth_;
  std::vector<Value> chirp_;
  std::vector<Value> filter_;
};

}  // namespace fusefft::cpu
