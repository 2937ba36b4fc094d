// The stages between global memory and a thread's registers. Only `fetch` and `store` touch the caller's data, and
// they call a callback once for each element.
#pragma once

#include "kernels/elements.hpp"
#include "kernels/site.hpp"
#include "kernels/staged_memory.hpp"

namespace fusefft::kernel {

/// Just the read, so that a thread can have many in flight. `after_fetch` does the arithmetic.
template <class Pass, class Real>
FUSEFFT_INLINE Complex<Real> fetch(const Arguments<Real>& arguments, const Site<Pass, End::input>& site) {
  constexpr Port port = Pass::shape.input;
  constexpr Values values = port.values;
  Index offset = site.offset();
  bool wanted = site.is_stored();
  if constexpr (values == Values::half_spectrum) {
    if (!wanted) offset = site.mirror_offset();
    // Reading a bin twice is cheaper than a branch, where nobody counts.
    wanted = wanted || !site.has_computed_mirror() || (port.medium != Medium::callback && !port.chirp);
  }
  if (!wanted) return {};
  if constexpr (port.medium == Medium::staged) {
    // Stages are cheap only with a constant step, so here a branch is better than a choice of offset.
    if (site.is_stored()) return staged_input<Pass>(arguments).at(site.offset(), site.move()).load();
    return staged_input<Pass>(arguments).at(site.mirror_offset(), site.mirror_move()).load();
  } else if constexpr (values == Values::real) {
    return {read_element<Pass, Real>(arguments.input, offset), 0};
  } else {
    return read_element<Pass, Complex<Real>>(arguments.input, offset);
  }
}

template <class Pass, class Real>
FUSEFFT_INLINE Complex<Real> after_fetch(const Arguments<Real>& arguments, const Site<Pass, End::input>& site,
                                         Complex<Real> value) {
  constexpr Port port = Pass::shape.input;
  if constexpr (port.values != Values::real && (!port.inner || port.medium == Medium::staged))
    value.im *= arguments.input_sign;
  if constexpr (port.values == Values::half_spectrum) {
    // Only the real part of the result is kept, and to that a bin adds as much as its mirror. So where both have a
    // slot, one takes twice the bin and the other nothing.
    if (site.has_computed_mirror() && !site.is_on_rim()) value = site.is_stored() ? value + value : Complex<Real>{};
    if (!site.is_stored()) value = conjugate(value);
    if (site.is_own_mirror()) value.im = 0;
  }
  if constexpr (port.chirp) {
    if (site.is_stored()) value = value * read_table(arguments.chirp + site.position());
  }
  return value;
}

template <class Pass, class Real>
FUSEFFT_INLINE void store(const Arguments<Real>& arguments, const Site<Pass, End::output>& site, Complex<Real> value) {
  constexpr Port port = Pass::shape.output;
  Index offset = site.offset();
  bool wanted = site.is_stored();
  if constexpr (port.chirp) {
    // The conjugate completes the inverse transform of the convolution.
    if (wanted) value = conjugate(value) * read_table(arguments.chirp + site.position());
  }
  if constexpr (port.values == Values::half_spectrum) {
    if (site.is_own_mirror()) value.im = 0;
    if (!wanted) {
      offset = site.mirror_offset();
      value = conjugate(value);
    }
    wanted = wanted || !site.has_computed_mirror();
  }
  if (!wanted) return;
  const Complex<Real> factors = arguments.output_factors;
  if constexpr (Pass::shape.is_inbox(port)) {
    send<Pass>(offset, site.point().index[line_axis], value);
  } else if constexpr (port.inner && port.medium != Medium::staged) {
    write_element<Pass>(arguments.output, offset, value);
  } else if constexpr (port.medium == Medium::staged) {
    value = {value.re * factors.re, value.im * factors.im};
    if (site.is_stored()) return staged_output<Pass>(arguments).at(site.offset(), site.move()).store(value);
    staged_output<Pass>(arguments).at(site.mirror_offset(), site.mirror_move()).store(value);
  } else if constexpr (port.values == Values::real) {
    write_element<Pass>(arguments.output, offset, value.re * factors.re);
  } else {
    write_element<Pass>(arguments.output, offset, Complex<Real>{value.re * factors.re, value.im * factors.im});
  }
}

}  // namespace fusefft::kernel
