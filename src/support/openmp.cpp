#include "support/openmp.hpp"

#include <dlfcn.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <vector>

#include <fusefft/device.hpp>

#include "support/environment.hpp"
#include "support/library.hpp"

namespace fusefft {
namespace {

struct OpenMp {
  void* library;

  template <class Result, class... Parameters>
  auto find(const char* name) const -> Result (*)(Parameters...) {
    return reinterpret_cast<Result (*)(Parameters...)>(dlsym(library, name));
  }

  int (*max_threads)() = find<int>("omp_get_max_threads");
  int (*in_parallel)() = find<int>("omp_in_parallel");
  // These are null before OpenMP 4.5.
  int (*places)() = find<int>("omp_get_num_places");
  int (*place_size)(int) = find<int, int>("omp_get_place_num_procs");
  void (*place_processors)(int, int*) = find<void, int, int*>("omp_get_place_proc_ids");
};

/// Null while the process has none. It may load one at any time, as `import torch` does.
const OpenMp* openmp() {
  static std::atomic<const OpenMp*> found;
  static std::atomic<unsigned long long> searched;
  if (found != nullptr || searched == loader_changes()) return found;
  const unsigned long long loaded = loader_changes();
  void* gnu = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (const OpenMp api{gnu != nullptr ? gnu : RTLD_DEFAULT}; api.max_threads != nullptr) found = new OpenMp(api);
  searched = loaded;
  return found;
}

using Processors = std::array<cpu_set_t, 8>;  ///< Of 1024 each.

int threads_at_start() {
  const std::string text = environment("OMP_NUM_THREADS");
  int asked = 0;
  std::from_chars(text.data(), text.data() + text.size(), asked);
  if (asked > 0) return asked;
  Processors usable{};
  sched_getaffinity(0, sizeof(usable), usable.data());
  return std::max(1, CPU_COUNT_S(sizeof(usable), usable.data()));
}

}  // namespace

int default_threads() {
  if (const OpenMp* api = openmp()) return api->max_threads();
  static const int threads = threads_at_start();
  return threads;
}

bool is_in_openmp_region() { return openmp() != nullptr && openmp()->in_parallel() != 0; }

void leave_openmp_place() {
  const OpenMp* api = openmp();
  if (api == nullptr || api->places == nullptr || api->places() == 0) return;
  Processors all{};
  for (int place = 0; place < api->places(); ++place) {
    std::vector<int> processors(api->place_size(place));
    api->place_processors(place, processors.data());
    for (const int processor : processors) CPU_SET_S(processor, sizeof(all), all.data());
  }
  sched_setaffinity(0, sizeof(all), all.data());
}

}  // namespace fusefft
