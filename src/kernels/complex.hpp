#pragma once

#include "kernels/portable.hpp"

namespace fusefft::kernel {

/// Aligned to its size, so that a GPU moves it in one access.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;
};

template <class Real>
FUSEFFT_INLINE constexpr Complex<Real> operator+(Complex<Real> a, Complex<Real> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class Real>
FUSEFFT_INLINE constexpr Complex<Real> operator-(Complex<Real> a, Complex<Real> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class Real>
FUSEFFT_INLINE constexpr Complex<Real> operator*(Complex<Real> a, Complex<Real> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <class Real>
FUSEFFT_INLINE constexpr Complex<Real> operator*(Complex<Real> a, Real factor) {
  return {a.re * factor, a.im * factor};
}

template <class Real>
FUSEFFT_INLINE constexpr Complex<Real> conjugate(Complex<Real> a) {
  return {a.re, -a.im};
}

/// Times -i.
template <class Real>
FUSEFFT_INLINE constexpr Complex<Real> quarter_turn(Complex<Real> a) {
  return {a.im, -a.re};
}

/// Element `index` of an array of reals that is packed two to a complex value.
template <class Real>
FUSEFFT_INLINE constexpr Real& packed_real(Complex<Real>* pairs, int index) {
  return index % 2 == 0 ? pairs[index / 2].re : pairs[index / 2].im;
}

}  // namespace fusefft::kernel
