// The call in a CUDA file of its own, with a callback of its own that a pointer from another file must never reach.
#include "with_callback.cpp"  // NOLINT(bugprone-suspicious-include)

static __device__ cufftComplex load_zero(void* /*data*/, size_t /*offset*/, void* /*info*/, void* /*shared*/) {
  return {};
}

__device__ cufftCallbackLoadC load_zero_pointer = load_zero;
