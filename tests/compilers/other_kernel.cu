// Runs a kernel of its own on the gains before multiply.cu's function gets them. Link with --wrap for that function.
#include <cuda_runtime.h>

struct Multiply {
  void* function;
  void* info;
};

/// Doubles and halves them, so the filter is right only if both launches ran or neither; the status tells which.
static __global__ void scale(float2* gains, float factor) {
  gains[threadIdx.x].x *= factor;
  gains[threadIdx.x].y *= factor;
}

Multiply wrapped(float2* gains) asm("__real__Z11multiply_byP6float2");
Multiply wrapper(float2* gains) asm("__wrap__Z11multiply_byP6float2");

Multiply wrapper(float2* gains) {
  constexpr int padded = 56;
  scale<<<1, padded>>>(gains, 2);
  scale<<<1, padded>>>(gains, 0.5);
  return cudaGetLastError() == cudaSuccess ? wrapped(gains) : Multiply{};
}
