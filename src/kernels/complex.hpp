#pragma once

#include "kernels/portable.hpp"

namespace fusefft::kernel {

/// Aligned to its size, so that a GPU moves it in one access.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;
};

// Kernels are compiled so that only these are fused. Every kernel then rounds alike, whatever compiled it.
template <class Real>
FUSEFFT_INLINE constexpr Real multiply_add(Real a, Real b, Real c) {
  return a * b + c;
}
#ifdef __CUDACC_RTC__
FUSEFFT_INLINE float multiply_add(float a, float b, float c) { return fmaf(a, b, c); }
FUSEFFT_INLINE double multiply_add(double a, double b, double c) { return fma(a, b, c); }
#endif

template <class Real>
FUSEFFT_INLINE constexpr Complex<Real> multiply_add(Complex<Real> a, Real factor, Complex<Real> c) {
  return {multiply_add(a.re, factor, c.re), multiply_add(a.im, factor, c.im)};
}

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
  return {multiply_add(a.re, b.re, -(a.im * b.im)), multiply_add(a.re, b.im, a.im * b.re)};
}

template <class Real>
FUSEFFT_INLINE constexpr Complex<Real> operator*(Complex<Real> a, Real factor) {
  return {a.re * factor, a.im * factor};
}

template <class Real>
FUSEFFT_INLINE constexpr Complex<Real> operator-(Complex<Real> a) {
  return {-a.re, -a.im};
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
