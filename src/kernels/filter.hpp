#pragma once

#include "kernels/complex.hpp"

namespace fusefft::kernel {

/// A bin times that of a filter. A second forward transform then gives the convolution: conjugated, or for Rader
/// reversed, which puts each result in the slot that its point came from.
template <class Real>
FUSEFFT_INLINE Complex<Real> filtered(Complex<Real> bin, Complex<Real> factor, bool rader) {
  const Complex<Real> product = bin * factor;
  return rader ? product : conjugate(product);
}

/// Rader's convolution leaves out point 0, which reaches every result through bin 0 of the product.
/// @param sum  Of the other points, which is bin 0 before the filter.
template <class Real>
FUSEFFT_INLINE void add_point_zero(Complex<Real>& first_product, Complex<Real> sum, Complex<Real>& point_zero) {
  first_product = first_product + point_zero;
  point_zero = point_zero + sum;
}

}  // namespace fusefft::kernel
