#include "multiply.hpp"

#include <cufftXt.h>

#include "filter.hpp"

static __device__ cufftComplex load_product(void* spectrum, size_t offset, void* gains, void* /*shared*/) {
  return cuCmulf(static_cast<cufftComplex*>(spectrum)[offset], static_cast<cufftComplex*>(gains)[offset]);
}

static __device__ cufftCallbackLoadC load_product_pointer = load_product;

Multiply multiply_by(cufftComplex* gains) {
  void* function = nullptr;
  require(cudaMemcpyFromSymbol(&function, load_product_pointer, sizeof(function)), "read the callback's address");
  return {function, gains};
}
