// An ordinary cuFFT program, which knows nothing of FuseFFT. It filters signals by multiplying their spectra, and
// checks the result against direct convolution. To run it on FuseFFT:
//
//   LD_PRELOAD=build/lib/fusefft/libcufft.so.12 FUSEFFT_LOG=1 build/bin/cufft_filter
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

#include <cuda_runtime.h>
#include <cufft.h>

namespace {

constexpr int signals = 64;
constexpr int samples = 900;
constexpr int taps = 101;
constexpr int padded = samples + taps - 1;  // so that the circular convolution does not wrap
constexpr int bins = padded / 2 + 1;

template <class Status>
void require(Status status, const char* action) {
  if (status == Status{}) return;
  std::fprintf(stderr, "cannot %s: status %d\n", action, static_cast<int>(status));
  std::exit(1);
}

template <class Value>
Value* allocate(int count) {
  Value* values = nullptr;
  require(cudaMallocManaged(&values, count * sizeof(Value)), "allocate");
  return values;
}

/// The filter's spectrum is the row after those of the signals.
__global__ void apply_filter(cufftComplex* spectra) {
  const cufftComplex gain = spectra[signals * bins + threadIdx.x];
  cufftComplex& bin = spectra[blockIdx.x * bins + threadIdx.x];
  bin = cuCmulf(bin, {gain.x / padded, gain.y / padded});
}

double error_against_direct_convolution(const float* rows, const float* filtered) {
  const float* filter = rows + signals * padded;
  double error = 0;
  double size = 0;
  for (int index = 0; index < signals * padded; ++index) {
    double expected = 0;
    for (int tap = 0; tap < taps && tap <= index % padded; ++tap) expected += double{filter[tap]} * rows[index - tap];
    error += std::pow(filtered[index] - expected, 2);
    size += std::pow(expected, 2);
  }
  return std::sqrt(error / size);
}

}  // namespace

int main() {
  auto* rows = allocate<float>((signals + 1) * padded);
  auto* spectra = allocate<cufftComplex>((signals + 1) * bins);
  auto* filtered = allocate<float>(signals * padded);
  std::mt19937 random(1);
  std::normal_distribution<float> noise;
  for (int index = 0; index < (signals + 1) * padded; ++index) {
    rows[index] = index % padded < (index / padded < signals ? samples : taps) ? noise(random) : 0;
  }

  cufftHandle forward = 0;
  cufftHandle inverse = 0;
  require(cufftPlan1d(&forward, padded, CUFFT_R2C, signals + 1), "plan the forward transform");
  require(cufftPlan1d(&inverse, padded, CUFFT_C2R, signals), "plan the inverse transform");
  require(cufftExecR2C(forward, rows, spectra), "transform");
  apply_filter<<<signals, bins>>>(spectra);
  require(cufftExecC2R(inverse, spectra, filtered), "transform back");
  require(cudaDeviceSynchronize(), "finish");
  require(cufftDestroy(forward), "destroy a plan");
  require(cufftDestroy(inverse), "destroy a plan");

  const double error = error_against_direct_convolution(rows, filtered);
  std::printf("relative error against direct convolution: %.1e\n", error);
  return error < 1e-6 ? 0 : 1;
}
