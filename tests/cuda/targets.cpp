#include "harness/targets.hpp"

#include <algorithm>

#include "cuda/cuda_device.hpp"
#include "cuda/nvrtc.hpp"
#include "gpu/gpu_backend.hpp"

namespace fusefft::test {
namespace {

planner::GpuModel whole_model(planner::GpuModel model) { return model; }

/// The limits of a GPU without clusters, as far as this one has them too.
planner::GpuModel a100_model(const planner::GpuModel& own) {
  planner::GpuModel model = planner::model_named("A100");
  model.shared_bytes_per_block = std::min(model.shared_bytes_per_block, own.shared_bytes_per_block);
  return model;
}

template <auto Limit>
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

INSTANTIATE_TEST_SUITE_P(
    Gpu, OnTarget,
    testing::Values(Target{"whole", on_gpu<whole_model>, false, compile_callback},
                    Target{"busy", on_gpu<busy_model>, false, compile_callback},
                    Target{"cramped", on_gpu<cramped_model>, false, compile_callback},
                    Target{"clustered", on_gpu<clustered_model>, false, compile_callback, "in clusters of"},
                    Target{"chained", on_gpu<chained_model>, false, compile_callback, "L2 cache"},
                    Target{"as_a100", on_gpu<a100_model>, false, compile_callback},
                    Target{"quick", on_gpu<whole_model>}, Target{"quick_and_cramped", on_gpu<cramped_model>}),
    testing::PrintToStringParamName());

}  // namespace
}  // namespace fusefft::test
