#pragma once

#include "kernels/complex.hpp"
#include "kernels/intrinsics.hpp"

namespace fusefft::kernel {

/// Multiplies `count` bins by those of a filter, which are `stride` apart. A second forward transform then gives the
/// convolution: conjugated, or for Rader reversed, which puts each result in the slot that its point came from.
template <class Real, int Room>
FUSEFFT_INLINE void multiply_by_filter(Complex<Real> (&bins)[Room], int count, const Complex<Real>* filter, int stride,
                                       bool rader) {
  for_each_below<Room>(count, [&](int i) {
    const Complex<Real> product = bins[i] * read_table(filter + i * stride);
    bins[i] = rader ? product : conjugate(product);
  });
}

/// Rader's convolution leaves out point 0, which reaches every result through bin 0 of the product.
/// @param sum  Of the other points, which is bin 0 before the filter.
template <class Real>
FUSEFFT_INLINE void add_point_zero(Complex<Real>& first_product, Complex<Real> sum, Complex<Real>& point_zero) {
  first_product = first_product + point_zero;
  point_zero = point_zero + sum;
}

}  // namespace fusefft::kernel
