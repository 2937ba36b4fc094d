#pragma once

#include <cstdint>
#include <vector>

#include "kernels/complex.hpp"

namespace fusefft::cpu {

/// The forward DFT of one contiguous line of a smooth length.
template <class Real>
class Stockham {
 public:
  using Value = kernel::Complex<Real>;

  explicit Stockham(std::int64_t length);

  /// Transforms `data` in place. `spare` has the same length and is overwritten.
  void run(Value* data, Value* spare) const;

 private:
  struct Stage {
    void (*run)(const Value* from, Value* to, const Value* twiddles, std::int64_t done, std::int64_t left);
    std::int64_t done;  ///< The product of the earlier radices.
    std::int64_t left;  ///< The product of the later ones.
    std::vector<Value> twiddles;
  };

  std::int64_t length_;
  std::vector<Stage> stages_;
};

/// The radices that `Stockham` takes a smooth length apart with.
std::vector<int> stockham_radices(std::int64_t length);

}  // namespace fusefft::cpu
