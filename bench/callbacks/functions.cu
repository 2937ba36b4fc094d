// Complex samples of two bytes in, and their spectrum's power out.
#include <cufftXt.h>

#ifdef BY_POINTER
using Offset = size_t;
#else
using Offset = unsigned long long;
#endif

// cuFFT cannot take both from one fatbin, so each can be left out.
#ifndef WITHOUT_LOAD
__device__ cufftComplex load_sample(void* samples, Offset offset, void* /*info*/, void* /*shared*/) {
  const char2 sample = static_cast<char2*>(samples)[offset];
  return {static_cast<float>(sample.x), static_cast<float>(sample.y)};
}
#endif

#ifndef WITHOUT_STORE
__device__ void store_power(void* /*output*/, Offset offset, cufftComplex bin, void* powers, void* /*shared*/) {
  static_cast<float*>(powers)[offset] = bin.x * bin.x + bin.y * bin.y;
}
#endif
