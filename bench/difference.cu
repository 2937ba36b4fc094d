#include "bench/difference.hpp"

#include <cmath>

namespace fusefft::bench {
namespace {

__managed__ double difference_squared;
__managed__ double size_squared;

template <class Real>
__global__ void add_squares(Rows actual, Rows expected, std::size_t width, std::size_t count) {
  double difference = 0;
  double size = 0;
  for (std::size_t index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += std::size_t{gridDim.x} * blockDim.x) {
    const auto value_of = [&](Rows rows) -> double {
      return static_cast<const Real*>(rows.data)[index / width * rows.pitch + index % width];
    };
    const double error = value_of(actual) - value_of(expected);
    difference += error * error;
    size += value_of(expected) * value_of(expected);
  }
  atomicAdd(&difference_squared, difference);
  atomicAdd(&size_squared, size);
}

}  // namespace

template <class Real>
double relative_difference(Rows actual, Rows expected, std::size_t width, std::size_t count) {
  if (cudaDeviceSynchronize() != cudaSuccess) return NAN;
  difference_squared = size_squared = 0;
  add_squares<Real><<<512, 256>>>(actual, expected, width, count);
  return cudaDeviceSynchronize() == cudaSuccess ? std::sqrt(difference_squared / size_squared) : NAN;
}

template double relative_difference<float>(Rows, Rows, std::size_t, std::size_t);
template double relative_difference<double>(Rows, Rows, std::size_t, std::size_t);

}  // namespace fusefft::bench
