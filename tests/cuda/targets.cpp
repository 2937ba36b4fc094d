#include "harness/targets.hpp"

#include "cuda/cuda_device.hpp"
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

INSTANTIATE_TEST_SUITE_P(Gpu, OnTarget,
                         testing::Values(Target{"whole", on_gpu<whole_model>}, Target{"busy", on_gpu<busy_model>},
                                         Target{"cramped", on_gpu<cramped_model>}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace fusefft::test
