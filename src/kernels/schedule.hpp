// How the tasks of a step are dealt out to the threads of a block.
#pragma once

#include "kernels/arguments.hpp"
#include "kernels/intrinsics.hpp"

namespace fusefft::kernel {

/// Runs `Task` for every number below `Task::count`, in groups that are unrolled. A thread that reads global memory
/// fetches for a whole group before it finishes any of it, so that the reads overlap.
template <class Pass, class Task>
FUSEFFT_INLINE void run_tasks(const Arguments<typename Pass::Real>& arguments) {
  using Held = Complex<typename Pass::Real>[Task::size];
  constexpr unsigned threads = Pass::shape.threads;
  constexpr int rounds = (Task::count + threads - 1) / threads;
  constexpr int most_together =
      Task::size < Pass::shape.points_in_flight ? Pass::shape.points_in_flight / Task::size : 1;
  constexpr int groups = (rounds + most_together - 1) / most_together;
  constexpr int together = (rounds + groups - 1) / groups;
  // These rounds have a task for every thread in every group. A test in them would keep their reads apart.
  constexpr int full_rounds = Task::count / static_cast<int>(threads) - (groups - 1) * together;
  const unsigned thread = thread_index<threads>();

  FUSEFFT_KEEP_LOOP
  for (unsigned counter = 0; counter < groups; ++counter) {
    // NVRTC 13.0 can get quotients of a loop's counter wrong when it turns them into running sums.
    const unsigned group = opaque<groups>(counter);
    const auto for_each_task = [&](const auto& body) {
      FUSEFFT_UNROLL
      for (int round = 0; round < together; ++round) {
        const unsigned number = thread + (group * together + round) * threads;
        if (round >= full_rounds && number >= Task::count) continue;
        const Task task(arguments, number);
        if (task.is_needed()) body(task, round);
      }
    };
    if constexpr (Task::reads_global_memory && together > 1) {
      // Left undefined for a skipped task, these would take up registers from the start of the kernel.
      Held held[together] = {};
      for_each_task([&](const Task& task, int round) { task.fetch(held[round]); });
      for_each_task([&](const Task& task, int round) { task.finish(held[round]); });
    } else {
      for_each_task([](const Task& task, int /*round*/) {
        Held held;
        task.fetch(held);
        task.finish(held);
      });
    }
  }
}

/// For a step that writes where others read. Each thread holds all its values at once, and calls `have_read` when it
/// has them and `may_write` before it gives them up.
template <class Pass, class Task, class Signal, class Wait>
FUSEFFT_INLINE void run_tasks_at_once(const Arguments<typename Pass::Real>& arguments, const Signal& have_read,
                                      const Wait& may_write) {
  constexpr int threads = Pass::shape.threads;
  constexpr int rounds = (Task::count + threads - 1) / threads;
  Complex<typename Pass::Real> held[rounds][Task::size] = {};
  const auto for_each_task = [&](const auto& body) {
    const unsigned thread = thread_index<threads>();
    FUSEFFT_UNROLL
    for (int round = 0; round < rounds; ++round) {
      const unsigned number = thread + round * threads;
      if (round >= Task::count / threads && number >= Task::count) continue;
      const Task task(arguments, number);
      if (task.is_needed()) body(task, held[round]);
    }
  };
  for_each_task([](const Task& task, auto& values) { task.fetch(values); });
  have_read();
  for_each_task([](const Task& task, auto& values) { task.compute(values); });
  may_write();
  for_each_task([](const Task& task, auto& values) { task.put(values); });
}

}  // namespace fusefft::kernel
