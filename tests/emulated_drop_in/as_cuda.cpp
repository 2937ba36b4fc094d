// It defines all that cuda/cuda_backend.cpp does, so the linker leaves that out.
#include "emulated_drop_in/as_cuda.hpp"

#include "cpu/host_queue.hpp"
#include "cuda/cuda_backend.hpp"
#include "emulator/emulator.hpp"
#include "gpu/gpu_backend.hpp"
#include "harness/targets.hpp"
#include "support/fail.hpp"

namespace fusefft {
namespace {

std::weak_ptr<Backend> installed;

}  // namespace

std::shared_ptr<void> emulator::install(std::unique_ptr<gpu::Device> device) {
  const std::shared_ptr<Backend> backend = gpu::make_backend(std::move(device));
  installed = backend;
  return backend;
}

std::shared_ptr<Backend> cuda::current_backend() {
  static const std::shared_ptr<Backend> usual = gpu::make_backend(emulator::make_device(current_model()));
  const std::shared_ptr<Backend> chosen = installed.lock();
  return chosen ? chosen : usual;
}

planner::GpuModel cuda::current_model() { return test::busy_model(planner::model_named("H100")); }
void cuda::cache_kernel(const gpu::KernelSource& source, int /*architecture*/) {
  emulator::make_device(current_model())->load(source);
}

void cuda::enter_gpu(int ordinal) {
  if (ordinal < 0 || ordinal >= emulator::gpu_count)
    fail(ErrorCode::no_device, "cannot use GPU {}: there is none.", ordinal);
}

void cuda::leave_gpu() noexcept {}
Graph cuda::graph_on(Stream /*stream*/) { return nullptr; }
std::unique_ptr<Queue> cuda::current_queue() { return std::make_unique<cpu::HostQueue>(); }
void cuda::open_way_to(int /*ordinal*/) {}
std::string cuda::describe_driver() { return "the emulator"; }
std::string cuda::describe_gpu() { return describe_driver(); }
std::string cuda::describe_compiler() { return describe_driver(); }
std::string cuda::describe_linker() { return describe_driver(); }

}  // namespace fusefft
