#include "cufft/pointer_callbacks.hpp"

namespace fusefft::test {
namespace {

template <class Real>
__device__ Real times(Real value, float factor) {
  return value * factor;
}
__device__ float2 times(float2 value, float factor) { return {value.x * factor, value.y * factor}; }
__device__ double2 times(double2 value, float factor) { return {value.x * factor, value.y * factor}; }

template <class Element>
__device__ Element& element_at(void* decoy, size_t offset, void* info, void* shared) {
  const Behind& behind = *static_cast<Behind*>(info);
  if (shared != nullptr) static_cast<volatile char*>(shared)[behind.shared_bytes - 1] = 1;
  atomicAdd(behind.calls + offset, decoy == behind.decoy && (shared != nullptr) == (behind.shared_bytes > 0) ? 1 : 100);
  return static_cast<Element*>(behind.data)[offset];
}

template <class Element>
__device__ Element load(void* decoy, size_t offset, void* info, void* shared) {
  return times(element_at<Element>(decoy, offset, info, shared), 2);
}

template <class Element>
__device__ void store(void* decoy, size_t offset, Element value, void* info, void* shared) {
  element_at<Element>(decoy, offset, info, shared) = times(value, 3);
}

struct Pointers {
  cufftCallbackLoadC load_complex = load<float2>;
  cufftCallbackLoadZ load_double_complex = load<double2>;
  cufftCallbackLoadR load_real = load<float>;
  cufftCallbackLoadD load_double_real = load<double>;
  cufftCallbackStoreC store_complex = store<float2>;
  cufftCallbackStoreZ store_double_complex = store<double2>;
  cufftCallbackStoreR store_real = store<float>;
  cufftCallbackStoreD store_double_real = store<double>;
};

__device__ Pointers pointers{};

}  // namespace

void* pointer_callback(cufftXtCallbackType type) {
  void* function = nullptr;
  cudaMemcpyFromSymbol(&function, pointers, sizeof(function), type * sizeof(function));
  return function;
}

}  // namespace fusefft::test
