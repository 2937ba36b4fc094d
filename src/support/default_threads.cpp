#include <dlfcn.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <charconv>

#include <fusefft/device.hpp>

#include "support/environment.hpp"
#include "support/library.hpp"

namespace fusefft {
namespace {

using ThreadCount = int (*)();

/// Null while the process has no OpenMP. It may load one at any time, as `import torch` does.
ThreadCount openmp_thread_count() {
  static std::atomic<ThreadCount> found;
  static std::atomic<unsigned long long> searched;
  if (found != nullptr || searched == loader_changes()) return found;
  const unsigned long long loaded = loader_changes();
  void* gnu = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  found = reinterpret_cast<ThreadCount>(dlsym(gnu != nullptr ? gnu : RTLD_DEFAULT, "omp_get_max_threads"));
  searched = loaded;
  return found;
}

int threads_at_start() {
  const std::string text = environment("OMP_NUM_THREADS");
  int asked = 0;
  std::from_chars(text.data(), text.data() + text.size(), asked);
  if (asked > 0) return asked;
  cpu_set_t usable[8]{};  // of 1024 processors each
  sched_getaffinity(0, sizeof(usable), usable);
  return std::max(1, CPU_COUNT_S(sizeof(usable), usable));
}

}  // namespace

int default_threads() {
  if (const ThreadCount count = openmp_thread_count()) return count();
  static const int threads = threads_at_start();
  return threads;
}

}  // namespace fusefft
