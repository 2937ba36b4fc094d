#include "bench/difference.hpp"

#include <cmath>

#include <cuda_fp16.h>

namespace fusefft::bench {
namespace {

__managed__ double difference_squared;
__managed__ double size_squared;

template <class Real>
__global__ void add_squares(Rows actual, Rows expected, std::size_t width, std::size_t count) {
  double difference = 0;
  double size = 0;
  for (std::size_t index = blockIdx.x * blockDim.x + threadIdx.x; index < count;
       index += std::size_t{gridDim.x} * blockDim.x) {
    const auto value_of = [&](Rows rows) -> double {
      return static_cast<double>(static_cast<const Real*>(rows.data)[index / width * rows.pitch + index % width]);
    };
    const double error = value_of(actual) - value_of(expected);
    difference += error * error;
    size += value_of(expected) * value_of(expected);
  }
  atomicAdd(&difference_squared, difference);
  atomicAdd(&size_squared, size);
}

__managed__ bool are_same;

__global__ void compare(const short* first, const short* second, std::size_t count) {
  for (std::size_t index = blockIdx.x * blockDim.x + threadIdx.x; index < count;
       index += std::size_t{gridDim.x} * blockDim.x) {
    if (first[index] != second[index]) are_same = false;
  }
}

}  // namespace

bool have_same_bits(const void* first, const void* second, std::size_t bytes) {
  if (cudaDeviceSynchronize() != cudaSuccess) return false;
  are_same = true;
  compare<<<1024, 256>>>(static_cast<const short*>(first), static_cast<const short*>(second), bytes / sizeof(short));
  return cudaDeviceSynchronize() == cudaSuccess && are_same;
}

double relative_difference(Rows actual, Rows expected, std::size_t width, std::size_t count, std::size_t real_bytes) {
  if (cudaDeviceSynchronize() != cudaSuccess) return NAN;
  difference_squared = size_squared = 0;
  if (real_bytes == sizeof(__half)) add_squares<__half><<<512, 256>>>(actual, expected, width, count);
  if (real_bytes == sizeof(float)) add_squares<float><<<512, 256>>>(actual, expected, width, count);
  if (real_bytes == sizeof(double)) add_squares<double><<<512, 256>>>(actual, expected, width, count);
  return cudaDeviceSynchronize() == cudaSuccess ? std::sqrt(difference_squared / size_squared) : NAN;
}

}  // namespace fusefft::bench
