// How the tasks of a step are dealt out to the threads of a block.
#pragma once

#include "kernels/arguments.hpp"
#include "kernels/intrinsics.hpp"

namespace fusefft::kernel {

/// Runs `Task` for every number below `Task::count`. A thread fetches for several tasks before it finishes any, so
/// that their reads overlap.
template <class Pass, class Task>
FUSEFFT_INLINE void run_tasks(const Arguments<typename Pass::Real>& arguments) {
  constexpr unsigned threads = Pass::shape.threads;
  constexpr int rounds = (Task::count + threads - 1) / threads;
  constexpr int most_together = Task::size < Pass::shape.points_in_flight ? Pass::shape.points_in_flight / Task::size : 1;
  constexpr int groups = (rounds + most_together - 1) / most_together;
  constexpr int together = (rounds + groups - 1) / groups;
  constexpr bool exact = groups * together * threads == Task::count;

  FUSEFFT_KEEP_LOOP
  for (int group = 0; group < groups; ++group) {
    Complex<typename Pass::Real> values[together][Task::size];
    const auto for_each_task = [&](const auto& body) {
      FUSEFFT_UNROLL
      for (int round = 0; round < together; ++round) {
        const unsigned number = thread_index() + (group * together + round) * threads;
        if (!exact && number >= Task::count) continue;
        const Task task(arguments, number);
        if (task.is_needed()) body(task, values[round]);
      }
    };
    for_each_task([](const Task& task, auto& held) { task.fetch(held); });
    for_each_task([](const Task& task, auto& held) { task.finish(held); });
  }
}

}  // namespace fusefft::kernel
