// Two passes that meet in shared memory. A cluster of blocks takes one batch entry, and each block runs one tile of
// each pass. The inbox takes the place of the first tile and gives way to the second, so the steps on either side of it
// hold their values in registers until everyone has read.
#pragma once

#include "kernels/pass.hpp"

namespace fusefft::kernel {

template <class First, class Second, class Launch>
FUSEFFT_INLINE void run_cluster(const Launch& launch) {
  constexpr int sending = First::shape.step_count - 1;
  const auto nothing = [] {};
  const auto wait_for_block = [] { synchronize_block(); };

  wait_for_previous_kernel();
  run_steps<First, 0, sending>(launch.passes[0]);
  if constexpr (sending > 0) synchronize_block();
  if constexpr (First::shape.cluster.blocks > 1) {
    run_tasks_at_once<First, ButterflyTask<First, sending>>(
        launch.passes[0], [] { arrive_after_reading(); }, [] { wait_for_cluster(); });
    arrive_after_writing();
    wait_for_cluster();
  } else {
    run_tasks_at_once<First, ButterflyTask<First, sending>>(launch.passes[0], nothing, wait_for_block);
    synchronize_block();
  }
  if constexpr (sending == 0) prefetch_later_tile<First>(launch.passes[0]);

  if constexpr (Second::shape.step_count > 1) {
    run_tasks_at_once<Second, ButterflyTask<Second, 0>>(launch.passes[1], nothing, wait_for_block);
    run_steps<Second, 1>(launch.passes[1]);
  } else {
    run_steps<Second>(launch.passes[1]);
  }
}

}  // namespace fusefft::kernel
