// Roots of unity as compile-time constants.
#pragma once

#include "kernels/complex.hpp"

namespace fusefft::kernel {

/// The cosine and sine of `numerator / denominator` eighths of a turn, a fraction of at most 1.
/// NVRTC has no long double, so the series is summed in fixed point, which gives 10 bits more than a double holds.
constexpr Complex<double> first_octant(int numerator, int denominator) {
  using Wide = __uint128_t;
  constexpr int fraction_bits = 63;
  constexpr Wide one = Wide{1} << fraction_bits;
  constexpr Wide quarter_pi = 0x6487ED5110B4611AUL;
  const Wide angle = quarter_pi * static_cast<Wide>(numerator) / static_cast<Wide>(denominator);
  Wide sums[4] = {};  // by power of i
  Wide term = one;
  for (unsigned power = 0; term != 0; ++power) {
    sums[power % 4] += term;
    term = (term * angle >> fraction_bits) / (power + 1);
  }
  const auto to_double = [](Wide value) { return static_cast<double>(static_cast<unsigned long>(value)) * 0x1p-63; };
  return {to_double(sums[0] - sums[2]), to_double(sums[1] - sums[3])};
}

/// exp(-2 pi i k / Count) for every k below Count.
template <class Real, int Count>
struct Roots {
  Complex<Real> values[Count] = {};

  constexpr Roots() {
    for (int k = 0; k < Count; ++k) {
      const int rest = 4 * k % Count;  // past a whole number of quarter turns, in 1 / Count of one
      const bool second_octant = 2 * rest > Count;
      const Complex<double> near = first_octant(2 * (second_octant ? Count - rest : rest), Count);
      Complex<double> root = second_octant ? Complex<double>{near.im, -near.re} : conjugate(near);
      for (int turns = 4 * k / Count; turns > 0; --turns) root = quarter_turn(root);
      values[k] = {static_cast<Real>(root.re), static_cast<Real>(root.im)};
    }
  }

  /// `value` times root k. Once loops are unrolled k is known, and quarter turns cost nothing.
  FUSEFFT_INLINE constexpr Complex<Real> rotate(Complex<Real> value, int k) const {
    if (k == 0) return value;
    if (4 * k == Count) return quarter_turn(value);
    if (2 * k == Count) return -value;
    return value * values[k];
  }
};

}  // namespace fusefft::kernel
