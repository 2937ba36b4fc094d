#include "cuda/cuda_backend.hpp"

#include <map>
#include <mutex>

#include "cuda/cuda_device.hpp"
#include "cuda/nvjitlink.hpp"
#include "cuda/nvrtc.hpp"
#include "gpu/gpu_backend.hpp"

namespace fusefft::cuda {

std::shared_ptr<Backend> current_backend() {
  struct Entry {
    Context context;
    std::shared_ptr<Backend> backend;
  };
  struct Registry {
    std::mutex mutex;
    std::map<unsigned long long, Entry> entries;
  };
  static auto* const registry = new Registry;  // never destroyed: CUDA may have shut down by then

  const Context context = Context::for_planning();
  const std::scoped_lock lock(registry->mutex);
  auto found = registry->entries.find(context.id());
  if (found == registry->entries.end()) {
    std::erase_if(registry->entries, [](const auto& item) { return !item.second.context.is_alive(); });
    found = registry->entries.emplace(context.id(), Entry{context, gpu::make_backend(make_device(context))}).first;
  }
  return found->second.backend;
}

std::string describe_driver() {
  int version = 0;
  check(driver().cuDriverGetVersion(&version), "read the driver's version");
  return fmt::format("for CUDA {}.{}", version / 1000, version % 1000 / 10);
}

std::string describe_gpu() { return current_backend()->name(); }

std::string describe_compiler() { return describe_nvrtc(); }

std::string describe_linker() { return describe_nvjitlink(); }

}  // namespace fusefft::cuda
