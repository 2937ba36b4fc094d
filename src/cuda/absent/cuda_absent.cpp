#include "cuda/cuda_backend.hpp"
#include "support/fail.hpp"

namespace fusefft::cuda {
namespace {

[[noreturn]] void refuse() {
  fail(ErrorCode::no_device,
       "cannot use the GPU: this FuseFFT was built without CUDA. Build it where a CUDA 13 toolkit is installed, or use "
       "the CPU.");
}

}  // namespace

std::shared_ptr<Backend> current_backend() { refuse(); }
planner::GpuModel current_model() { refuse(); }
void cache_kernel(const gpu::KernelSource& /*source*/, int /*architecture*/) { refuse(); }
void enter_gpu(int /*ordinal*/) { refuse(); }
void leave_gpu() noexcept {}
Graph graph_on(Stream /*stream*/) { return nullptr; }
std::unique_ptr<Queue> current_queue() { refuse(); }
void open_way_to(int /*ordinal*/) { refuse(); }
std::string describe_driver() { refuse(); }
std::string describe_gpu() { refuse(); }
std::string describe_compiler() { refuse(); }
std::string describe_linker() { refuse(); }

}  // namespace fusefft::cuda
