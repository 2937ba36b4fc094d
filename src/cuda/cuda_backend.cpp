#include "cuda/cuda_backend.hpp"

#include <map>
#include <mutex>

#include "cuda/cuda_device.hpp"
#include "cuda/cuda_queue.hpp"
#include "cuda/graphs.hpp"
#include "cuda/images.hpp"
#include "cuda/limits.hpp"
#include "cuda/nvjitlink.hpp"
#include "cuda/nvrtc.hpp"
#include "gpu/gpu_backend.hpp"

namespace fusefft::cuda {

std::shared_ptr<Backend> current_backend() {
  struct Entry {
    unsigned long long id = 0;
    std::shared_ptr<Backend> backend;
  };
  struct Registry {
    std::mutex mutex;
    std::map<CUcontext, Entry> entries;
  };
  static auto* const registry = new Registry;  // never destroyed: CUDA may have shut down by then

  const Context context = Context::for_planning();
  const std::scoped_lock lock(registry->mutex);
  Entry& entry = registry->entries[context.handle()];
  // A new id at a known address means that the old context is gone.
  if (!entry.backend || entry.id != context.id()) {
    entry = {context.id(),
             gpu::make_backend(make_device(context), {}, gpu::DiskCache(gpu::DiskCache::default_folder()))};
  }
  return entry.backend;
}

planner::GpuModel current_model() {
  planner::GpuModel model;
  Context::for_planning().prepare([&] { model = model_of(current_device()); });
  return model;
}

void cache_kernel(const gpu::KernelSource& source, int architecture) { keep_image(source, architecture); }

void enter_gpu(int ordinal) { check(driver().cuCtxPushCurrent(way_into(primary_context(ordinal))), "select a GPU"); }

void leave_gpu() noexcept {  // NOLINT(bugprone-exception-escape): the driver is loaded by now
  CUcontext popped = nullptr;
  driver().cuCtxPopCurrent(&popped);
}

Graph graph_on(Stream stream) { return captured_graph(stream); }

std::unique_ptr<Queue> current_queue() { return make_queue(Context::for_planning()); }

void open_way_to(int ordinal) { open_peer(ordinal); }

std::string describe_driver() {
  int version = 0;
  check(driver().cuDriverGetVersion(&version), "read the driver's version");
  return formatted("for CUDA {}.{}", version / 1000, version % 1000 / 10);
}

std::string describe_gpu() { return current_backend()->name(); }

std::string describe_compiler() { return describe_nvrtc(); }

std::string describe_linker() { return describe_nvjitlink(); }

}  // namespace fusefft::cuda
