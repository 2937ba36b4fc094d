// What the three programs in this folder share. Each filters a signal by multiplying spectra, in its own way, and
// checks the result against direct convolution. They are ordinary cuFFT programs.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>

#include <cuda_runtime_api.h>
#include <cufft.h>

constexpr int samples = 50;
constexpr int taps = 11;
constexpr int padded = 56;  // with the filter centred, half of it is all that can wrap around

template <class Status>
void require(Status status, const char* action) {
  if (status == Status{}) return;
  std::fprintf(stderr, "cannot %s: status %d\n", action, static_cast<int>(status));
#ifdef FUSEFFT_CUFFT
  std::fprintf(stderr, "%s\n", fusefft_last_error());
#endif
  std::exit(1);
}

/// In memory that both the host and the GPU can use.
struct Signals {
  cufftComplex signal[padded];
  cufftComplex filter[padded];  ///< Tap 0 is the centre, and the taps before it are at the end.
  cufftComplex spectrum[padded];
  cufftComplex gains[padded];  ///< The filter's spectrum, over the length.
  cufftComplex filtered[padded];
};

/// Makes a random signal and filter, and their spectra.
inline Signals& make_signals() {
  void* memory = nullptr;
  require(cudaMallocManaged(&memory, sizeof(Signals), cudaMemAttachGlobal), "allocate");
  Signals& signals = *static_cast<Signals*>(memory) = Signals{};
  std::mt19937 random(1);
  std::normal_distribution<float> noise;
  for (int index = 0; index < samples; ++index) signals.signal[index] = {noise(random), noise(random)};
  for (int tap = -taps / 2; tap <= taps / 2; ++tap) signals.filter[(tap + padded) % padded] = {noise(random), 0};

  cufftHandle plan = 0;
  require(cufftPlan1d(&plan, padded, CUFFT_C2C, 1), "plan");
  require(cufftExecC2C(plan, signals.signal, signals.spectrum, CUFFT_FORWARD), "transform the signal");
  require(cufftExecC2C(plan, signals.filter, signals.gains, CUFFT_FORWARD), "transform the filter");
  require(cudaDeviceSynchronize(), "finish");
  require(cufftDestroy(plan), "destroy the plan");
  for (cufftComplex& gain : signals.gains) gain = {gain.x / padded, gain.y / padded};
  return signals;
}

/// Runs the inverse transform, and returns the program's exit status.
inline int invert_and_check(cufftHandle plan, Signals& signals) {
  require(cufftExecC2C(plan, signals.spectrum, signals.filtered, CUFFT_INVERSE), "transform back");
  require(cudaDeviceSynchronize(), "finish");
  require(cufftDestroy(plan), "destroy the plan");
  double error = 0;
  double size = 0;
  for (int index = 0; index < samples; ++index) {
    double real = 0;
    double imaginary = 0;
    for (int tap = -taps / 2; tap <= taps / 2; ++tap) {
      if (index - tap < 0 || index - tap >= samples) continue;
      const double weight = signals.filter[(tap + padded) % padded].x;
      real += weight * signals.signal[index - tap].x;
      imaginary += weight * signals.signal[index - tap].y;
    }
    error += std::pow(signals.filtered[index].x - real, 2) + std::pow(signals.filtered[index].y - imaginary, 2);
    size += real * real + imaginary * imaginary;
  }
  std::printf("relative error against direct convolution: %.1e\n", std::sqrt(error / size));
  return std::sqrt(error / size) < 1e-6 ? 0 : 1;
}
