#include "cuda/driver.hpp"

namespace fusefft::cuda {
namespace {

std::string describe(const Driver& api, CUresult result) {
  const char* name = nullptr;
  const char* text = nullptr;
  if (api.cuGetErrorName(result, &name) != CUDA_SUCCESS || api.cuGetErrorString(result, &text) != CUDA_SUCCESS) {
    return formatted("CUDA error {}", static_cast<int>(result));
  }
  return formatted("{} ({})", text, name);
}

const Driver* load() {
  constexpr int major = CUDA_VERSION / 1000;
  const std::string advice = formatted("Install an NVIDIA driver for CUDA {} or newer, or use the CPU.", major);
  Driver api{Library({"libcuda.so.1"}, ErrorCode::no_device, advice)};
  if (const CUresult result = api.cuInit(0); result != CUDA_SUCCESS) {
    fail(ErrorCode::no_device, "cannot use the GPU: {}. Check nvidia-smi and CUDA_VISIBLE_DEVICES, or use the CPU.",
         describe(api, result));
  }
  int version = 0;
  api.cuDriverGetVersion(&version);
  if (version / 1000 < major) {
    fail(ErrorCode::no_device, "cannot use the GPU: the driver is for CUDA {}.{}. {}", version / 1000,
         version % 1000 / 10, advice);
  }
  return new Driver(std::move(api));
}

}  // namespace

const Driver& driver() {
  static const Driver* const api = load();  // never destroyed: plans may be destroyed at exit
  return *api;
}

void check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) return;
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    fail(ErrorCode::out_of_memory, "cannot {}: the GPU is out of memory. Free some, or transform less at a time.",
         action);
  }
  fail(ErrorCode::device_failed, "cannot {}: {}.", action, describe(driver(), result));
}

}  // namespace fusefft::cuda
