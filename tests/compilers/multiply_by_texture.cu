// Stands in for multiply.cu, and reads the gains through a texture object.
#include <cufftXt.h>

#include "filter.hpp"
#include "multiply.hpp"

static __device__ cufftComplex load_product(void* spectrum, size_t offset, void* texture, void* /*shared*/) {
  const auto gain = tex1Dfetch<float2>(*static_cast<cudaTextureObject_t*>(texture), static_cast<int>(offset));
  return cuCmulf(static_cast<cufftComplex*>(spectrum)[offset], gain);
}

static __device__ cufftCallbackLoadC load_product_pointer = load_product;

Multiply multiply_by(cufftComplex* gains) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.desc = cudaCreateChannelDesc<float2>();
  resource.res.linear.sizeInBytes = padded * sizeof(float2);
  require(cudaMalloc(&resource.res.linear.devPtr, resource.res.linear.sizeInBytes), "allocate");
  require(cudaMemcpy(resource.res.linear.devPtr, gains, resource.res.linear.sizeInBytes, cudaMemcpyDefault), "copy");
  const cudaTextureDesc sampling{};
  cudaTextureObject_t* texture = nullptr;
  require(cudaMallocManaged(&texture, sizeof(*texture)), "allocate");
  require(cudaCreateTextureObject(texture, &resource, &sampling, nullptr), "make a texture");
  void* function = nullptr;
  require(cudaMemcpyFromSymbol(&function, load_product_pointer, sizeof(function)), "read the callback's address");
  return {function, texture};
}
