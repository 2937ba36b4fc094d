// The one kernel. A `Pass` is a type with a `Real`, a constant `shape`, and `load` and `store` for its callbacks.
#pragma once

#include "kernels/butterfly_task.hpp"
#include "kernels/copy_task.hpp"
#include "kernels/schedule.hpp"

namespace fusefft::kernel {

/// Keeps DRAM busy while this block computes, and lets a later block find its input in the L2 cache.
template <class Pass, class Real>
FUSEFFT_INLINE void prefetch_later_tile(const Arguments<Real>& arguments) {
  constexpr Port port = Pass::shape.input;
  constexpr Index bytes =
      (is_narrow(port.medium) ? sizeof(Narrow) : sizeof(Real)) * (port.values == Values::real ? 1 : 2);
  if (arguments.prefetch_bytes == 0 || thread_index<Pass::shape.threads>() != 0) return;
  const Index first = line_number<Pass>(0) + arguments.prefetch_lines;
  if (first + Pass::shape.lengths[line_axis] > arguments.line_count) return;
  const char* start =
      static_cast<const char*>(arguments.input.address) + find_line<Pass>(arguments, first).input_offset * bytes;
  prefetch(start + -reinterpret_cast<unsigned long>(start) % 16, arguments.prefetch_bytes);
}

template <class Pass>
FUSEFFT_INLINE void run_pass(const Arguments<typename Pass::Real>& arguments) {
  wait_for_previous_kernel();
  for_each_constant<Pass::shape.step_count>([&](auto step) {
    // A step writes only the slots that it read, so one barrier between steps is enough.
    if constexpr (step.value > 0) synchronize_block();
    if constexpr (step.value == 1) prefetch_later_tile<Pass>(arguments);
    if constexpr (Pass::shape.steps[step.value].operation == Operation::copy) {
      run_tasks<Pass, CopyTask<Pass, step.value>>(arguments);
    } else {
      run_tasks<Pass, ButterflyTask<Pass, step.value>>(arguments);
    }
  });
}

}  // namespace fusefft::kernel
