// Between global memory and a thread's registers. Only these touch the caller's data, and they call a callback once for
// each element.
#pragma once

#include "kernels/elements.hpp"
#include "kernels/port_arithmetic.hpp"
#include "kernels/site.hpp"
#include "kernels/staged_memory.hpp"

namespace fusefft::kernel {

/// Just the read, so that a thread can have many in flight. `after_fetch` does the arithmetic.
template <class Pass, class Real>
FUSEFFT_INLINE Complex<Real> fetch(const Arguments<Real>& arguments, const Site<Pass, End::input>& site) {
  constexpr Port port = Pass::shape.input;
  constexpr Values values = port.values;
  // Reading a bin twice is cheaper than a branch, where nobody counts.
  constexpr bool may_read_twice = values == Values::half_spectrum && port.medium != Medium::callback && !port.chirp;
  const Index offset = site.element_offset();
  if (!may_read_twice && !has_element(site)) return {};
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
FUSEFFT_INLINE void store(const Arguments<Real>& arguments, const Site<Pass, End::output>& site, Complex<Real> value) {
  constexpr Port port = Pass::shape.output;
  const Index offset = site.element_offset();
  if (!has_element(site)) return;
  value = before_store(arguments, site, value);
  if constexpr (Pass::shape.is_inbox(port)) {
    send<Pass>(offset, site.point().index[line_axis], value);
  } else if constexpr (port.medium == Medium::staged) {
    if (site.is_stored()) return staged_output<Pass>(arguments).at(site.offset(), site.move()).store(value);
    staged_output<Pass>(arguments).at(site.mirror_offset(), site.mirror_move()).store(value);
  } else if constexpr (port.values == Values::real) {
    write_element<Pass>(arguments.output, offset, value.re);
  } else {
    write_element<Pass>(arguments.output, offset, value);
  }
}

}  // namespace fusefft::kernel
