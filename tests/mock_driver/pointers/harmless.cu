// Kernels and a function, as any program has beside its callbacks.
static __attribute__((noinline)) __device__ float ratio(const float* values) { return values[1] / values[2]; }

__global__ void divide(float* values) { *values = ratio(values); }
