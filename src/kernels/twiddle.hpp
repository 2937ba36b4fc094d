#pragma once

#include "kernels/arguments.hpp"
#include "kernels/intrinsics.hpp"

namespace fusefft::kernel {

/// Multiplies `values[k]` by w^k, and by `first` too if `HasFirst`. `power(bit)` gives w^(2^bit), and is
/// called for rising bits.
///
/// Reading every power from a table would take as much cache bandwidth as the data, and deriving all from w would
/// multiply its rounding error by k. With exact powers of two, each twiddle is a product of at most five.
template <bool HasFirst, class Real, int Count, class Power>
FUSEFFT_INLINE void multiply_by_powers(Complex<Real> (&values)[Count], Complex<Real> first, const Power& power) {
  constexpr int group = 4;
  constexpr int groups = (Count + group - 1) / group;
  Complex<Real> low[group] = {};
  if constexpr (Count > 1) low[1] = power(0);
  if constexpr (Count > 2) low[2] = power(1);
  low[3] = low[1] * low[2];

  Complex<Real> high[groups] = {first};
  FUSEFFT_UNROLL
  for (int bit = 0; 1 << bit < groups; ++bit) {
    const Complex<Real> step = power(bit + 2);
    FUSEFFT_UNROLL
    for (int lower = 0; lower < 1 << bit && (1 << bit) + lower < groups; ++lower) {
      high[(1 << bit) + lower] = HasFirst || lower > 0 ? high[lower] * step : step;
    }
  }
  FUSEFFT_UNROLL
  for (int k = HasFirst ? 0 : 1; k < Count; ++k) {
    Complex<Real> twiddle = k % group == 0 ? high[k / group] : low[k % group];
    if (k % group != 0 && (HasFirst || k >= group)) twiddle = twiddle * high[k / group];
    values[k] = values[k] * twiddle;
  }
}

/// The twiddles between one digit and the later ones of its axis.
template <Digit Along, class Real, int Count>
FUSEFFT_INLINE void twiddle_digit(Complex<Real> (&values)[Count], const Arguments<Real>& arguments, int signal_index) {
  if constexpr (Along.signal_weight > 1) {
    constexpr int row = Along.signal_weight;
    constexpr int start = Along.twiddles;
    const Complex<Real>* column = arguments.twiddles + start + static_cast<unsigned>(signal_index) % row;
    multiply_by_powers<false>(values, {}, [&](int bit) { return read_table(column + bit * row); });
  }
}

/// The twiddles between two passes: `values[k]` is multiplied by root `position * (first + k * step)`.
///
/// They are computed, since scattered reads of a table would cost more than the data. `first` is less than `step`, so
/// no angle is more than a turn and none loses digits.
template <class Real, int Count>
FUSEFFT_INLINE void twiddle_line(Complex<Real> (&values)[Count], const Arguments<Real>& arguments, Index position,
                                 int first, int step) {
  const Real angle = static_cast<Real>(position) * arguments.twiddle_angle;
  const auto root = [&](int power) {
    Complex<Real> result;
    sine_and_cosine(angle * static_cast<Real>(power), result.im, result.re);
    return result;
  };
  Complex<Real> even_power{};
  multiply_by_powers<true>(values, root(first), [&](int bit) {
    if (bit % 2 == 1) return even_power * even_power;
    even_power = root(step << bit);
    return even_power;
  });
}

}  // namespace fusefft::kernel
