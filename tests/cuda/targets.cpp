#include "harness/targets.hpp"

#include "cuda/cuda_device.hpp"
#include "cuda/nvrtc.hpp"
#include "gpu/gpu_backend.hpp"

namespace fusefft::test {
namespace {

planner::GpuModel whole_model(planner::GpuModel model) { return model; }

template <planner::GpuModel (*Limit)(planner::GpuModel)>
std::shared_ptr<Backend> on_gpu() {
  std::unique_ptr<gpu::Device> device = cuda::make_device(cuda::Context::for_planning());
  planner::GpuModel model = Limit(device->model());
  return gpu::make_backend(std::move(device), std::move(model));
}

std::string compile_callback(const std::string& source) {
  return cuda::compile({.name = "callback", .text = "#define count_call(calls) atomicAdd(calls, 1)\n" + source}, 75,
                       cuda::Product::linkable)
      .image;
}

INSTANTIATE_TEST_SUITE_P(Gpu, OnTarget,
                         testing::Values(Target{"whole", on_gpu<whole_model>, false, compile_callback},
                                         Target{"busy", on_gpu<busy_model>, false, compile_callback},
                                         Target{"cramped", on_gpu<cramped_model>, false, compile_callback}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace fusefft::test
