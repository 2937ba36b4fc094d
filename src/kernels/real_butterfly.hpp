// Small DFTs between `Radix` reals, packed two to a complex value, and their Radix / 2 + 1 bins. Each is a complex
// butterfly, of half the length if that is even, with a little work before or after it.
#pragma once

#include "kernels/butterfly.hpp"

namespace fusefft::kernel {

constexpr int complex_radix(int real_radix) { return real_radix % 2 == 0 ? real_radix / 2 : real_radix; }

// The arrays of these two have room for the bins, and for the values of the complex butterfly.

/// On the way to reals, it ignores the imaginary parts of bin 0 and bin Radix / 2.
template <int Radix, class Real>
FUSEFFT_INLINE void before_complex_butterfly(Complex<Real>* x, bool to_reals) {
  constexpr int half = Radix / 2;
  if constexpr (Radix % 2 == 1) {
    if (to_reals) {
      x[0].im = 0;
      FUSEFFT_UNROLL
      for (int k = 1; k <= half; ++k) x[Radix - k] = conjugate(x[k]);
    } else {
      FUSEFFT_UNROLL
      for (int n = Radix - 1; n >= 0; --n) x[n] = {packed_real(x, n), 0};
    }
  } else if (to_reals) {
    constexpr Roots<Real, Radix> roots;
    x[0] = {x[0].re + x[half].re, x[0].re - x[half].re};
    FUSEFFT_UNROLL
    for (int k = 1; 2 * k <= half; ++k) {
      const Complex<Real> even = x[k] + conjugate(x[half - k]);
      const Complex<Real> odd = quarter_turn(roots.rotate(x[k] - conjugate(x[half - k]), k));
      x[k] = even - odd;
      x[half - k] = conjugate(even + odd);
    }
  }
}

template <int Radix, class Real>
FUSEFFT_INLINE void after_complex_butterfly(Complex<Real>* x, bool to_reals) {
  constexpr int half = Radix / 2;
  if constexpr (Radix % 2 == 1) {
    if (!to_reals) return;
    FUSEFFT_UNROLL
    for (int n = 0; n < Radix; ++n) packed_real(x, n) = x[n].re;
  } else if (!to_reals) {
    constexpr Roots<Real, Radix> roots;
    x[half] = {x[0].re - x[0].im, 0};
    x[0] = {x[0].re + x[0].im, 0};
    FUSEFFT_UNROLL
    for (int k = 1; 2 * k <= half; ++k) {
      const Complex<Real> twice_even = x[k] + conjugate(x[half - k]);
      const Complex<Real> odd = quarter_turn(x[k] - conjugate(x[half - k])) * (roots.values[k] * Real{0.5});
      x[k] = multiply_add(twice_even, Real{0.5}, odd);
      x[half - k] = conjugate(multiply_add(twice_even, Real{0.5}, -odd));
    }
  }
}

template <int Radix, class Real>
FUSEFFT_INLINE void real_butterfly(Complex<Real> (&x)[Radix / 2 + 1], bool to_reals) {
  constexpr int bins = Radix / 2 + 1;
  Complex<Real> room[Radix % 2 == 0 ? bins : Radix];
  FUSEFFT_UNROLL
  for (int n = 0; n < bins; ++n) room[n] = x[n];
  before_complex_butterfly<Radix>(room, to_reals);
  leading_butterfly<complex_radix(Radix)>(room);
  after_complex_butterfly<Radix>(room, to_reals);
  FUSEFFT_UNROLL
  for (int n = 0; n < bins; ++n) x[n] = room[n];
}

}  // namespace fusefft::kernel
