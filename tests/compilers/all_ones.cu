// In-place real transforms of images of ones, on the per-thread stream, before and after a reset of the device.
#include <cmath>
#include <vector>

#include <cufftXt.h>

#include "filter.hpp"

static __global__ void fill(float* row) { row[blockIdx.x * (blockDim.x + 2) + threadIdx.x] = 1; }

static bool gives_only_dc(long long side) {
  const long long bins = side / 2 + 1;
  float* image = nullptr;
  require(cudaMalloc(&image, side * bins * sizeof(cufftComplex)), "allocate");
  fill<<<side, side, 0, cudaStreamPerThread>>>(image);

  long long lengths[] = {side, side};
  cufftHandle plan = 0;
  size_t work_size = 0;
  require(cufftCreate(&plan), "create a handle");
  require(cufftXtMakePlanMany(plan, 2, lengths, nullptr, 1, 1, CUDA_R_32F, nullptr, 1, 1, CUDA_C_32F, 1, &work_size,
                              CUDA_C_32F),
          "plan");
  require(cufftSetStream(plan, cudaStreamPerThread), "set the stream");
  require(cufftXtExec(plan, image, image, CUFFT_FORWARD), "transform");
  std::vector<cufftComplex> row(bins);
  require(cudaMemcpyAsync(row.data(), image, bins * sizeof(cufftComplex), cudaMemcpyDefault, cudaStreamPerThread),
          "copy");
  require(cudaStreamSynchronize(cudaStreamPerThread), "finish");
  require(cufftDestroy(plan), "destroy the plan");
  require(cudaFree(image), "free");

  bool right = row[0].x == static_cast<float>(side * side) && row[0].y == 0;
  float largest = 0;
  for (long long bin = 1; bin < bins; ++bin) {
    largest = std::fmax(largest, std::hypot(row[bin].x, row[bin].y));
    right = right && std::hypot(row[bin].x, row[bin].y) < 1e-6;
  }
  std::printf("%lld: %.1f at DC and at most %g beside it\n", side, row[0].x, largest);
  return right;
}

int main() {
  bool right = true;
  for (const int side : {192, 384, 512, 768}) right = gives_only_dc(side) && right;

  cufftHandle outlives = 0;
  require(cufftPlan1d(&outlives, 192, CUFFT_C2C, 1), "plan");
  require(cudaDeviceReset(), "reset the device");
  require(cufftDestroy(outlives), "destroy a plan after the reset");
  require(cufftPlan1d(&outlives, 192, CUFFT_C2C, 1), "plan after the reset");
  std::puts(gives_only_dc(192) && right ? "all right" : "wrong");
  return right ? 0 : 1;
}
