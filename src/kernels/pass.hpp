// A `Pass` is a type with a `Real`, a constant `shape`, `load` and `store` for its callbacks, and `Input` and `Output`
// for its stages.
#pragma once

#include "kernels/butterfly_task.hpp"
#include "kernels/copy_task.hpp"
#include "kernels/schedule.hpp"

namespace fusefft::kernel {

/// From the next multiple of 16 on.
FUSEFFT_INLINE void prefetch_from(const void* start, unsigned bytes) {
  prefetch(static_cast<const char*>(start) + -reinterpret_cast<unsigned long>(start) % 16, bytes);
}

/// Keeps DRAM busy while this block computes, and lets a later block find its input in the L2 cache. The blocks of a
/// cluster each ask for a piece of a later entry.
template <class Pass, class Real>
FUSEFFT_INLINE void prefetch_later_tile(const Arguments<Real>& arguments) {
  constexpr Port port = Pass::shape.input;
  constexpr Cluster cluster = Pass::shape.cluster;
  constexpr bool clustered = Pass::shape.meeting == Meeting::cluster;
  constexpr Index lines = clustered ? cluster.lines : Pass::shape.lengths[line_axis];
  constexpr Index bytes =
      (is_narrow(port.medium) ? sizeof(Float16) : sizeof(Real)) * (port.values == Values::real ? 1 : 2);
  if (arguments.prefetch_bytes == 0 || thread_index<Pass::shape.threads>() != 0) return;
  const Index first = block_index() / cluster.blocks * lines + arguments.prefetch_lines;
  if (first + lines > arguments.line_count) return;
  const char* start = static_cast<const char*>(arguments.input.address) +
                      find_line<Pass>(arguments, first).input_offset * bytes +
                      block_index() % cluster.blocks * arguments.prefetch_bytes;
  prefetch_from(start, arguments.prefetch_bytes);
}

/// The same for a staged input, of which only single lines are known to be contiguous.
template <class Pass, class Real>
FUSEFFT_INLINE void prefetch_later_rows(const Arguments<Real>& arguments) {
  constexpr Port port = Pass::shape.input;
  const int line = thread_index<Pass::shape.threads>();
  const Index number = line_number<Pass>(line) + arguments.prefetch_lines;
  if (arguments.prefetch_bytes == 0 || line >= Pass::shape.lengths[line_axis] || number >= arguments.line_count) return;
  const auto memory = staged_input<Pass>(arguments);
  const auto row = memory.at(find_line<Pass>(arguments, number).input_offset, {});
  const Spot first = row.in_row(0);
  if (!first.exists || !row.in_row(port.row_elements - 1).exists) return;
  const char* start =
      static_cast<const char*>(arguments.input.address) + (first.element.offset + first.step) * port.element_bytes;
  prefetch_from(start, arguments.prefetch_bytes);
}

/// So that the rows are in the L2 cache by the time that the tile's spectra are ready for them.
template <class Pass, class Real>
FUSEFFT_INLINE void prefetch_filter_rows(const Arguments<Real>& arguments) {
  constexpr int length = Pass::shape.filter_weight(Pass::shape.digit_count);
  constexpr int bytes = (length * static_cast<int>(sizeof(Complex<Real>)) - 8) / 16 * 16;
  const int line = thread_index<Pass::shape.threads>();
  if (bytes < 256 || line >= Pass::shape.lengths[line_axis] || !line_exists<Pass>(arguments, line)) return;
  prefetch_from(arguments.filter + find_line<Pass>(arguments, line_number<Pass>(line)).filter_row * length, bytes);
}

/// Runs the steps from `First` to before `Last` on the block's tile.
template <class Pass, int First = 0, int Last = Pass::shape.step_count>
FUSEFFT_INLINE void run_steps(const Arguments<typename Pass::Real>& arguments) {
  constexpr bool prefetches = Pass::shape.meeting != Meeting::cache && !Pass::shape.input.inner;
  if constexpr (Pass::shape.filter_rows == FilterRows::own) prefetch_filter_rows<Pass>(arguments);
  for_each_constant<Last - First>([&](auto index) {
    constexpr int step = First + index.value;
    // A step writes only the slots that it read, so one barrier between steps is enough.
    if constexpr (step > 0) synchronize_block();
    if constexpr (Pass::shape.steps[step].operation == Operation::copy) {
      run_tasks<Pass, CopyTask<Pass, step>>(arguments);
    } else {
      run_tasks<Pass, ButterflyTask<Pass, step>>(arguments);
    }
    if constexpr (step == 0 && prefetches && Pass::shape.step_count > 1) {
      if constexpr (Pass::shape.input.medium == Medium::staged) {
        prefetch_later_rows<Pass>(arguments);
      } else {
        prefetch_later_tile<Pass>(arguments);
      }
    }
  });
}

/// The kernel for a pass on its own.
template <class Pass, class Launch>
FUSEFFT_INLINE void run_pass(const Launch& launch) {
  wait_for_previous_kernel();
  if constexpr (requires { requires Pass::Output::stages.sums; }) {
    // Each result is the same thread's in every term, so a sum has one order.
    auto arguments = launch.passes[0];
    FUSEFFT_KEEP_LOOP
    for (Index term = 0; term < arguments.terms; ++term) {
      run_steps<Pass>(arguments);
      arguments.input.start += arguments.term_stride;
      arguments.output_stages.adds = true;
      if constexpr (Pass::shape.step_count > 1) synchronize_block();
    }
  } else {
    run_steps<Pass>(launch.passes[0]);
  }
}

}  // namespace fusefft::kernel
