// A general kernel runs any pass from its arguments alone, so it is built once, with the library. It calls the same
// arithmetic in the same order as a specialised kernel, and so gives the same bits.
//
// Only butterflies have code for each radix. All else that a specialised kernel does to their values is a step of its
// own here, through shared memory. Handing registers from one to the other costs more, in moves and branches.
#pragma once

#include "kernels/general_butterflies.hpp"
#include "kernels/general_copy.hpp"
#include "kernels/general_ports.hpp"
#include "kernels/general_products.hpp"

namespace fusefft::kernel {

template <int LargestRadix, class Real>
FUSEFFT_INLINE void run_general(const GeneralArguments<Real>& arguments) {
  const GeneralTile<Real> tile(arguments);
  const GeneralStep& first = arguments.steps[0];
  if (first.work == Work::copy) GeneralCopy<Real>(tile, first).load();
  if (first.work == Work::port) load_port<LargestRadix>(tile, first);
  FUSEFFT_KEEP_LOOP
  for (int index = 0; index < arguments.step_count; ++index) {
    const GeneralStep& step = arguments.steps[index];
    if (step.waits) synchronize_block();
    if (step.work == Work::butterflies) {
      run_butterflies<LargestRadix>(tile, step);
    } else if (step.work == Work::twiddle) {
      run_line_twiddles<LargestRadix>(tile, step);
    } else if (step.work == Work::filter) {
      run_filter<LargestRadix>(tile, step);
    }
  }
  const GeneralStep& last = arguments.steps[arguments.step_count - 1];
  if (last.work == Work::copy) GeneralCopy<Real>(tile, last).store();
  if (last.work == Work::port) store_port(tile, last);
}

}  // namespace fusefft::kernel
