// Stands in for multiply.cu, and includes none of our headers.
#include <cuda_runtime.h>

struct Multiply {
  void* function;
  void* info;
};

using Load = float2 (*)(void*, size_t, void*, void*);

static __device__ float2 load_product(void* spectrum, size_t offset, void* gains, void* /*shared*/) {
  const float2 value = static_cast<float2*>(spectrum)[offset];
  const float2 gain = static_cast<float2*>(gains)[offset];
  return {value.x * gain.x - value.y * gain.y, value.x * gain.y + value.y * gain.x};
}

__device__ Load load_product_pointer = load_product;

/// Without a kernel that calls through pointers, the function is not compiled at all.
__global__ void call(float2* values) { *values = load_product_pointer(values, 0, values, nullptr); }

Multiply multiply_by(float2* gains) {
  void* function = nullptr;
  cudaMemcpyFromSymbol(&function, load_product_pointer, sizeof(function));
  return {function, gains};
}
