#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <thread>
#include <vector>

#include "support/exit_guard.hpp"

namespace fusefft {

/// Runs the jobs on this thread and on helpers, and returns their results, or throws the first job's error.
///
/// A static constructor under dlopen holds the loader's lock, which NVRTC needs. So a helper takes no job until it has
/// had that lock itself, and nobody waits for a helper that has no job.
template <class Result>
std::vector<Result> in_parallel(const std::vector<std::function<Result()>>& jobs) {
  if (jobs.size() == 1) return {jobs.front()()};
  struct Queue {
    std::vector<std::packaged_task<Result()>> tasks;
    std::atomic<std::size_t> next = 0;

    void work() {
      for (std::size_t index = next++; index < tasks.size(); index = next++) tasks[index]();
    }
  };
  const auto queue = std::make_shared<Queue>();
  std::vector<std::future<Result>> futures(jobs.size());
  std::ranges::transform(jobs, futures.begin(),
                         [&](const auto& job) { return queue->tasks.emplace_back(job).get_future(); });
  // Once the process is exiting, only the thread that ends it may compile.
  const bool may_have_helpers = ExitGuard::exiting_thread == std::thread::id();
  const std::size_t threads = may_have_helpers ? std::thread::hardware_concurrency() : 1;
  try {
    for (std::size_t count = 1; count < std::min(jobs.size(), threads); ++count) {
      std::thread([queue] {
        Dl_info unused;
        dladdr(queue.get(), &unused);
        queue->work();
      }).detach();
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer helpers cost only time
  }
  queue->work();
  for (const std::future<Result>& future : futures) future.wait();
  std::vector<Result> results(jobs.size());
  std::ranges::transform(futures, results.begin(), &std::future<Result>::get);
  return results;
}

}  // namespace fusefft
