#include "cuda/cuda_kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "cuda/built_in.hpp"
#include "cuda/images.hpp"

namespace fusefft::cuda {
namespace {

class CudaKernel final : public gpu::Kernel {
 public:
  CudaKernel(const Context& context, const gpu::KernelSource& source, const planner::GpuModel& gpu)
      : cluster_blocks_(source.cluster_blocks),
        multiprocessors_(gpu.multiprocessors),
        can_start_early_(gpu.architecture >= 90 && !source.may_read_early && !source.is_built_in) {
    const std::shared_ptr<const std::string> compiled =
        source.is_built_in ? nullptr : image_of(source, gpu.architecture);
    const char* const image = compiled ? compiled->data() : built_in_image(source.name);
    const int wanted = source.resident_blocks * (source.shared_bytes + planner::reserved_shared_bytes);
    const int percent = std::min(100, 100 * wanted / gpu.shared_bytes_per_multiprocessor);
    context.prepare([&] {
      CUmodule loaded = nullptr;
      check(driver().cuModuleLoadData(&loaded, image), "load a kernel");
      module_ = {loaded, [context](CUmodule unused) { context.release([&] { driver().cuModuleUnload(unused); }); }};
      check(driver().cuModuleGetFunction(&function_, loaded, source.name.c_str()), "load a kernel");
      check(driver().cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                        source.shared_bytes + source.callback_shared_bytes),
            "give a kernel its shared memory");
      // The driver rounds this up to a size that the GPU has. The rest stays L1 cache, as the planner assumed. For a
      // built-in kernel, it chooses anew for each launch.
      if (!source.is_built_in) {
        check(driver().cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, percent),
              "give a kernel its shared memory");
      }
      if (cluster_blocks_ > 1) {
        check(driver().cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1),
              "allow a kernel its clusters");
      }
    });
  }

  void launch(const gpu::Launch& launch, const void* argument) const override {
    std::array<CUlaunchAttribute, 3> attributes{};
    unsigned count = 0;
    const auto add = [&](CUlaunchAttributeID id) -> CUlaunchAttributeValue& {
      attributes.at(count).id = id;
      return attributes.at(count++).value;
    };
    if (!launch.counters.empty()) {
      check(driver().cuMemsetD32Async(std::bit_cast<CUdeviceptr>(launch.counters.data()), 0, launch.counters.size(),
                                      launch.stream),
            "clear a kernel's counters");
    } else if (can_start_early_) {
      add(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION).programmaticStreamSerializationAllowed = 1;
    }
    if (cluster_blocks_ > 1) {
      add(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim = {cluster_blocks_, 1, 1};
      // Balancing lets the blocks of a cluster share a multiprocessor, so that more fit.
      add(CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE).clusterSchedulingPolicyPreference =
          launch.blocks > multiprocessors_ ? CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING
                                           : CU_CLUSTER_SCHEDULING_POLICY_SPREAD;
    }
    const CUlaunchConfig config{.gridDimX = launch.blocks,
                                .gridDimY = 1,
                                .gridDimZ = 1,
                                .blockDimX = launch.threads,
                                .blockDimY = 1,
                                .blockDimZ = 1,
                                .sharedMemBytes = static_cast<unsigned>(launch.shared_bytes),
                                .hStream = launch.stream,
                                .attrs = attributes.data(),
                                .numAttrs = count};
    void* arguments = const_cast<void*>(argument);
    check(driver().cuLaunchKernelEx(&config, function_, &arguments, nullptr), "launch a kernel");
  }

 private:
  unsigned cluster_blocks_;
  unsigned multiprocessors_;
  bool can_start_early_;  ///< See `wait_for_previous_kernel`.
  std::shared_ptr<CUmod_st> module_;
  CUfunction function_ = nullptr;
};

}  // namespace

std::shared_ptr<const gpu::Kernel> load_kernel(const Context& context, const gpu::KernelSource& source,
                                               const planner::GpuModel& gpu) {
  return std::make_shared<CudaKernel>(context, source, gpu);
}

}  // namespace fusefft::cuda
