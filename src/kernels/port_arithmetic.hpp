// What a port does to a value, between memory and the butterflies. A `Site` says where the value is and what that
// means: see site.hpp, whose answers are mostly constants, and general_site.hpp.
#pragma once

#include "kernels/arguments.hpp"
#include "kernels/intrinsics.hpp"

namespace fusefft::kernel {

/// False for Bluestein's padding, and for a bin whose mirror is stored in its place by another thread.
template <class Site>
FUSEFFT_INLINE bool has_element(const Site& site) {
  return site.is_stored() || (site.values() == Values::half_spectrum && !site.has_computed_mirror());
}

/// @param value  Zero for Bluestein's padding.
template <class Site, class Real>
FUSEFFT_INLINE Complex<Real> after_fetch(const Arguments<Real>& arguments, const Site& site, Complex<Real> value) {
  if (site.has_chirp() && !site.is_stored()) return value;
  if (site.values() != Values::real && site.takes_factors()) value.im = value.im * arguments.input_sign;
  if (site.values() == Values::half_spectrum) {
    if (!site.is_stored()) value = conjugate(value);
    // Only the real part of the result is kept, and to that a bin adds as much as its mirror. So where both have a
    // slot, one takes twice the bin and the other nothing.
    if (site.has_computed_mirror() && !site.is_on_rim()) value = site.is_stored() ? value + value : Complex<Real>{};
    if (site.is_own_mirror()) value.im = 0;
  }
  return site.has_chirp() ? value * read_table(arguments.chirp + site.position()) : value;
}

/// Only for a site that has an element.
template <class Site, class Real>
FUSEFFT_INLINE Complex<Real> before_store(const Arguments<Real>& arguments, const Site& site, Complex<Real> value) {
  // The conjugate completes the inverse transform of the convolution.
  if (site.has_chirp()) value = conjugate(value) * read_table(arguments.chirp + site.position());
  if (site.values() == Values::half_spectrum) {
    if (site.is_own_mirror()) value.im = 0;
    if (!site.is_stored()) value = conjugate(value);
  }
  if (!site.takes_factors()) return value;
  return {value.re * arguments.output_factors.re, value.im * arguments.output_factors.im};
}

}  // namespace fusefft::kernel
