#include <cufftXt.h>

__device__ cufftComplex load_product(void* spectrum, unsigned long long offset, void* gains, void* /*shared*/) {
  return cuCmulf(static_cast<cufftComplex*>(spectrum)[offset], static_cast<cufftComplex*>(gains)[offset]);
}
