#include "cuda/limits.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "cuda/built_in.hpp"
#include "gpu/kernel_source.hpp"

namespace fusefft::cuda {

// The driver tells it only for a kernel. So it is asked about one whose blocks each fill a multiprocessor.
int most_cluster_blocks(CUdevice device) {
  if (attribute(device, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) == 0) return 1;
  constexpr std::string_view action = "find the GPU's largest cluster";
  CUmodule loaded = nullptr;
  const gpu::KernelSource small = gpu::chirp_source();
  check(driver().cuModuleLoadData(&loaded, built_in_image(small.name)), action);
  const std::unique_ptr<CUmod_st, decltype(driver().cuModuleUnload)> owner(loaded, driver().cuModuleUnload);
  CUfunction probe = nullptr;
  check(driver().cuModuleGetFunction(&probe, loaded, small.name.c_str()), action);
  const int bytes = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  check(driver().cuFuncSetAttribute(probe, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes), action);
  check(driver().cuFuncSetAttribute(probe, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1), action);
  CUlaunchConfig config{};
  config.gridDimX = 1024;
  config.blockDimX = small.threads;
  config.gridDimY = config.gridDimZ = config.blockDimY = config.blockDimZ = 1;
  config.sharedMemBytes = bytes;
  int blocks = 0;
  check(driver().cuOccupancyMaxPotentialClusterSize(&blocks, probe, &config), action);
  return std::clamp(blocks, 1, 16);
}

CUdevice current_device() {
  CUdevice device = 0;
  check(driver().cuCtxGetDevice(&device), "find the context's GPU");
  return device;
}

int attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  check(driver().cuDeviceGetAttribute(&value, which, device), "read the GPU's limits");
  return value;
}

planner::GpuModel model_of(CUdevice device) {
  std::array<char, 256> name{};
  check(driver().cuDeviceGetName(name.data(), name.size(), device), "read the GPU's name");
  // Two transfers a cycle; the clock is in kilohertz and the bus in bits.
  const long peak = 2L * attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                    attribute(device, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
  const int architecture = 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                           attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  return {
      .name = name.data(),
      .architecture = architecture,
      .multiprocessors = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .shared_bytes_per_block = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .shared_bytes_per_multiprocessor = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
      .threads_per_multiprocessor = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
      .blocks_per_multiprocessor = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
      .double_slowdown = attribute(device, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO),
      .megahertz = std::max(1, attribute(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000),
      .gigabytes_per_second = std::max(1, static_cast<int>(peak / 1000000)),
      .l2_bytes = attribute(device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
      .cluster_blocks = most_cluster_blocks(device)};
}

}  // namespace fusefft::cuda
