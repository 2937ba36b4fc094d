#include <dlfcn.h>
#include <link.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <charconv>

#include <fusefft/device.hpp>

#include "support/environment.hpp"

namespace fusefft {
namespace {

using ThreadCount = int (*)();

unsigned long long libraries_ever_loaded() {
  unsigned long long count = 0;
  const auto read = [](dl_phdr_info* object, std::size_t /*size*/, void* result) {
    *static_cast<unsigned long long*>(result) = object->dlpi_adds;
    return 1;
  };
  dl_iterate_phdr(read, &count);
  return count;
}

/// Null while the process has no OpenMP. It may load one at any time, as `import torch` does.
ThreadCount openmp_thread_count() {
  static std::atomic<ThreadCount> found;
  static std::atomic<unsigned long long> searched;
  if (found != nullptr || searched == libraries_ever_loaded()) return found;
  const unsigned long long loaded = libraries_ever_loaded();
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
