// Small DFTs between `Radix` reals, packed two to a complex value, and their Radix / 2 + 1 bins.
// An even radix takes one complex butterfly of half the length.
#pragma once

#include "kernels/butterfly.hpp"

namespace fusefft::kernel {

template <int Radix, class Real>
FUSEFFT_INLINE void butterfly_from_reals(Complex<Real> (&x)[Radix / 2 + 1]) {
  constexpr int half = Radix / 2;
  if constexpr (Radix % 2 == 1) {
    Complex<Real> whole[Radix];
    FUSEFFT_UNROLL
    for (int n = 0; n < Radix; ++n) whole[n] = {packed_real(x, n), 0};
    butterfly(whole);
    FUSEFFT_UNROLL
    for (int k = 0; k <= half; ++k) x[k] = whole[k];
  } else {
    constexpr Roots<Real, Radix> roots;
    Complex<Real> pairs[half];
    FUSEFFT_UNROLL
    for (int n = 0; n < half; ++n) pairs[n] = x[n];
    butterfly(pairs);
    x[0] = {pairs[0].re + pairs[0].im, 0};
    x[half] = {pairs[0].re - pairs[0].im, 0};
    FUSEFFT_UNROLL
    for (int k = 1; 2 * k <= half; ++k) {
      const Complex<Real> even = (pairs[k] + conjugate(pairs[half - k])) * Real{0.5};
      const Complex<Real> odd = quarter_turn(pairs[k] - conjugate(pairs[half - k])) * (roots.values[k] * Real{0.5});
      x[k] = even + odd;
      x[half - k] = conjugate(even - odd);
    }
  }
}

/// Ignores the imaginary parts of bin 0 and bin Radix / 2.
template <int Radix, class Real>
FUSEFFT_INLINE void butterfly_to_reals(Complex<Real> (&x)[Radix / 2 + 1]) {
  constexpr int half = Radix / 2;
  if constexpr (Radix % 2 == 1) {
    Complex<Real> whole[Radix];
    whole[0] = {x[0].re, 0};
    FUSEFFT_UNROLL
    for (int k = 1; k <= half; ++k) {
      whole[k] = x[k];
      whole[Radix - k] = conjugate(x[k]);
    }
    butterfly(whole);
    FUSEFFT_UNROLL
    for (int n = 0; n < Radix; ++n) packed_real(x, n) = whole[n].re;
  } else {
    constexpr Roots<Real, Radix> roots;
    Complex<Real> pairs[half];
    pairs[0] = {x[0].re + x[half].re, x[0].re - x[half].re};
    FUSEFFT_UNROLL
    for (int k = 1; 2 * k <= half; ++k) {
      const Complex<Real> even = x[k] + conjugate(x[half - k]);
      const Complex<Real> odd = quarter_turn(roots.rotate(x[k] - conjugate(x[half - k]), k));
      pairs[k] = even - odd;
      pairs[half - k] = conjugate(even + odd);
    }
    butterfly(pairs);
    FUSEFFT_UNROLL
    for (int n = 0; n < half; ++n) x[n] = pairs[n];
  }
}

}  // namespace fusefft::kernel
