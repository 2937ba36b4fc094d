#include "bench/timing.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>
#include <vector>

#include <cuda_fp16.h>

namespace fusefft::bench {
namespace {

double burst_microseconds(const std::function<void()>& enqueue, int calls) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  check(cudaEventRecord(start));
  for (int call = 0; call < calls; ++call) enqueue();
  check(cudaEventRecord(stop));
  check(cudaEventSynchronize(stop));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return 1000.0 * milliseconds / calls;
}

/// Repeats a block of a prime length, so that no two rows are alike and the host need not make gigabytes.
template <class Real>
void fill(Real* device, std::size_t bytes) {
  const std::size_t count = bytes / sizeof(Real);
  static const std::vector<Real> block = [] {
    std::vector<Real> values(4194319);
    std::mt19937 random(1);
    std::ranges::generate(values,
                          [&] { return static_cast<Real>(std::uniform_real_distribution<double>(-1, 1)(random)); });
    return values;
  }();
  check(cudaMemcpy(device, block.data(), std::min(count, block.size()) * sizeof(Real), cudaMemcpyDefault));
  for (std::size_t done = block.size(); done < count; done *= 2) {
    check(cudaMemcpy(device + done, device, std::min(done, count - done) * sizeof(Real), cudaMemcpyDefault));
  }
}

}  // namespace

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

double median_microseconds(const std::function<void()>& enqueue, int bursts, const std::function<void()>& refresh) {
  enqueue();
  const int calls = std::clamp(static_cast<int>(1000 / burst_microseconds(enqueue, 1)), 3, 200);
  std::vector<double> times(bursts);
  std::ranges::generate(times, [&] {
    refresh();
    return burst_microseconds(enqueue, calls);
  });
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void fill_random(void* device, std::size_t bytes, std::size_t real_bytes) {
  if (real_bytes == sizeof(__half)) fill(static_cast<__half*>(device), bytes);
  if (real_bytes == sizeof(float)) fill(static_cast<float*>(device), bytes);
  if (real_bytes == sizeof(double)) fill(static_cast<double*>(device), bytes);
}

}  // namespace fusefft::bench
