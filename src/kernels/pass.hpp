// The one kernel. A `Pass` is a type with a `Real` and a constant `shape`.
#pragma once

#include "kernels/butterfly_task.hpp"
#include "kernels/copy_task.hpp"
#include "kernels/schedule.hpp"

namespace fusefft::kernel {

template <class Pass, class Real>
FUSEFFT_INLINE void prefetch_later_tile(const Arguments<Real>& arguments) {
  constexpr int mode = Pass::shape.prefetch % 10;
  constexpr int lines = Pass::shape.lengths[line_axis];
  constexpr int threads = Pass::shape.threads;
  constexpr Index bytes = Pass::shape.input.values == Values::real ? sizeof(Real) : 2 * sizeof(Real);
  const Index first = line_number<Pass>(0) + arguments.prefetch_lines;
  if (first + 2 * lines > arguments.line_count) return;
  const char* start = static_cast<const char*>(arguments.input) + find_line<Pass>(arguments, first).input_offset * bytes;
  if constexpr (mode == 1) {
    start += -reinterpret_cast<unsigned long>(start) % 16;
    if (thread_index() == 0) prefetch(start, arguments.prefetch_bytes);
  } else {
    for (int run = thread_index(); run < arguments.prefetch_count; run += threads) {
      for (int byte = 0; byte < arguments.prefetch_bytes; byte += 64) prefetch_sector(start + run * arguments.prefetch_stride + byte);
    }
  }
}

template <class Pass>
FUSEFFT_INLINE void run_pass(const Arguments<typename Pass::Real>& arguments) {
  wait_for_previous_kernel();
  for_each_constant<Pass::shape.step_count>([&](auto step) {
    // A step writes only the slots that it read, so one barrier between steps is enough.
    if constexpr (step.value > 0) synchronize_block();
    if constexpr (Pass::shape.prefetch % 10 > 0 && step.value == Pass::shape.prefetch / 10 % 10) prefetch_later_tile<Pass>(arguments);
    if constexpr (Pass::shape.steps[step.value].operation == Operation::copy) {
      run_tasks<Pass, CopyTask<Pass, step.value>>(arguments);
    } else {
      run_tasks<Pass, ButterflyTask<Pass, step.value>>(arguments);
    }
  });
}

}  // namespace fusefft::kernel
