// A `Pass` is a type with a `Real`, a constant `shape`, and `load` and `store` for its callbacks.
#pragma once

#include "kernels/butterfly_task.hpp"
#include "kernels/copy_task.hpp"
#include "kernels/schedule.hpp"

namespace fusefft::kernel {

/// Keeps DRAM busy while this block computes, and lets a later block find its input in the L2 cache. The blocks of a
/// cluster each ask for a piece of a later entry.
template <class Pass, class Real>
FUSEFFT_INLINE void prefetch_later_tile(const Arguments<Real>& arguments) {
  constexpr Port port = Pass::shape.input;
  constexpr Cluster cluster = Pass::shape.cluster;
  constexpr bool clustered = Pass::shape.meeting == Meeting::cluster;
  constexpr Index lines = clustered ? cluster.lines : Pass::shape.lengths[line_axis];
  constexpr Index bytes =
      (is_narrow(port.medium) ? sizeof(Narrow) : sizeof(Real)) * (port.values == Values::real ? 1 : 2);
  if (arguments.prefetch_bytes == 0 || thread_index<Pass::shape.threads>() != 0) return;
  const Index first = block_index() / cluster.blocks * lines + arguments.prefetch_lines;
  if (first + lines > arguments.line_count) return;
  const char* start = static_cast<const char*>(arguments.input.address) +
                      find_line<Pass>(arguments, first).input_offset * bytes +
                      block_index() % cluster.blocks * arguments.prefetch_bytes;
  prefetch(start + -reinterpret_cast<unsigned long>(start) % 16, arguments.prefetch_bytes);
}

/// Runs the steps from `First` to before `Last` on the block's tile.
template <class Pass, int First = 0, int Last = Pass::shape.step_count>
FUSEFFT_INLINE void run_steps(const Arguments<typename Pass::Real>& arguments) {
  constexpr bool prefetches = Pass::shape.meeting != Meeting::cache && !Pass::shape.input.inner;
  for_each_constant<Last - First>([&](auto index) {
    constexpr int step = First + index.value;
    // A step writes only the slots that it read, so one barrier between steps is enough.
    if constexpr (step > 0) synchronize_block();
    if constexpr (Pass::shape.steps[step].operation == Operation::copy) {
      run_tasks<Pass, CopyTask<Pass, step>>(arguments);
    } else {
      run_tasks<Pass, ButterflyTask<Pass, step>>(arguments);
    }
    if constexpr (step == 0 && prefetches && Pass::shape.step_count > 1) prefetch_later_tile<Pass>(arguments);
  });
}

/// The kernel for a pass on its own.
template <class Pass>
FUSEFFT_INLINE void run_pass(const LaunchArguments<typename Pass::Real, 1>& launch) {
  wait_for_previous_kernel();
  run_steps<Pass>(launch.passes[0]);
}

}  // namespace fusefft::kernel
