// A delayed impulse has a spectrum of known phases. Exits with 77 where there is no GPU.
#include <cmath>
#include <cstdio>

#include <cuda_runtime_api.h>
#include <cufftXt.h>

#ifndef FUSEFFT_CUFFT
#error "the package must put its own headers before the toolkit's"
#endif

int main() {
  std::printf("C++ %ld\n", __cplusplus);
  constexpr int length = 100;
  cufftHandle plan = 0;
  void* memory = nullptr;
  if (cufftPlan1d(&plan, length, CUFFT_C2C, 1) != CUFFT_SUCCESS) {
    std::puts(fusefft_last_error());
    return 77;
  }
  if (cudaMallocManaged(&memory, length * sizeof(cufftComplex), cudaMemAttachGlobal) != cudaSuccess) return 1;
  auto* data = static_cast<cufftComplex*>(memory);
  for (int index = 0; index < length; ++index) data[index] = {index == 1 ? 1.0F : 0.0F, 0};
  if (cufftExecC2C(plan, data, data, CUFFT_FORWARD) != CUFFT_SUCCESS || cudaDeviceSynchronize() != cudaSuccess) {
    return 1;
  }
  for (int bin = 0; bin < length; ++bin) {
    const double angle = -2 * std::acos(-1.0) * bin / length;
    if (!(std::hypot(data[bin].x - std::cos(angle), data[bin].y - std::sin(angle)) < 1e-6)) return 1;
  }
  return 0;
}
