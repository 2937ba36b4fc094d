// Where a function takes a `count`, only that many of its values matter. A specialised kernel knows the number, and its
// tests are compiled away.
#pragma once

#include "kernels/arguments.hpp"
#include "kernels/intrinsics.hpp"
#include "kernels/sine.hpp"

namespace fusefft::kernel {

/// Multiplies `values[k]` by w^k, and by `first` too if `HasFirst`. `power(bit)` gives w^(2^bit), and is
/// called for rising bits.
///
/// Reading every power from a table would take as much cache bandwidth as the data, and deriving all from w would
/// multiply its rounding error by k. With exact powers of two, each twiddle is a product of at most five.
template <bool HasFirst, class Real, int Room, class Power>
FUSEFFT_INLINE void multiply_by_powers(Complex<Real> (&values)[Room], int count, Complex<Real> first,
                                       const Power& power) {
  constexpr int group = 4;
  constexpr int groups = (Room + group - 1) / group;
  Complex<Real> low[group] = {};
  if (count > 1) low[1] = power(0);
  if (count > 2) low[2] = power(1);
  low[3] = low[1] * low[2];

  Complex<Real> high[groups] = {first};
  FUSEFFT_UNROLL
  for (int bit = 0; 1 << bit < groups; ++bit) {
    const Complex<Real> step = group << bit < count ? power(bit + 2) : Complex<Real>{};
    FUSEFFT_UNROLL
    for (int lower = 0; lower < 1 << bit && (1 << bit) + lower < groups; ++lower) {
      high[(1 << bit) + lower] = HasFirst || lower > 0 ? high[lower] * step : step;
    }
  }
  FUSEFFT_UNROLL
  for (int k = HasFirst ? 0 : 1; k < Room; ++k) {
    if (k % 8 == 0 && k >= count) break;  // more exits would cost more in moves than they save
    Complex<Real> twiddle = k % group == 0 ? high[k / group] : low[k % group];
    if (k % group != 0 && (HasFirst || k >= group)) twiddle = twiddle * high[k / group];
    values[k] = values[k] * twiddle;
  }
}

/// Of the twiddle between one digit and the later ones of its axis, which have the index `column`. Its powers 1, 2, 4
/// and so on are `signal_weight` apart.
template <class Real>
FUSEFFT_INLINE const Complex<Real>* digit_powers(const Arguments<Real>& arguments, const Digit& along,
                                                 unsigned column) {
  return arguments.twiddles + along.twiddles + column;
}

template <class Real, int Size>
FUSEFFT_INLINE void twiddle_digit(Complex<Real> (&values)[Size], const Arguments<Real>& arguments, const Digit& along,
                                  unsigned column) {
  if (along.signal_weight == 1) return;
  const Complex<Real>* powers = digit_powers(arguments, along, column);
  multiply_by_powers<false>(values, Size, {}, [&](int bit) { return read_table(powers + bit * along.signal_weight); });
}

/// The twiddles between two passes: `values[k]` is multiplied by root `position * (first + k * step)`.
///
/// They are computed, since scattered reads of a table would cost more than the data. `first` is less than `step`, so
/// no angle is more than a turn and none loses digits.
template <class Real, int Room>
FUSEFFT_INLINE void twiddle_line(Complex<Real> (&values)[Room], int count, const Arguments<Real>& arguments,
                                 Index position, int first, int step) {
  const Real angle = static_cast<Real>(position) * arguments.twiddle_angle;
  const auto root = [&](int power) { return unit_root(angle * static_cast<Real>(power)); };
  Complex<Real> even_power{};
  multiply_by_powers<true>(values, count, root(first), [&](int bit) {
    if (bit % 2 == 1) return even_power * even_power;
    even_power = root(step << bit);
    return even_power;
  });
}

}  // namespace fusefft::kernel
