// How cuFFT's interface describes an array that is spread over several GPUs.
// NOLINTBEGIN(modernize-*,readability-identifier-naming,bugprone-reserved-identifier): C
#ifndef _CUDA_LIB_XT_H_
#define _CUDA_LIB_XT_H_

#include <cuda_runtime.h>

#define CUDA_XT_DESCRIPTOR_VERSION 0x01000000
#define MAX_CUDA_DESCRIPTOR_GPUS 64

typedef enum cudaXtCopyType_t {
  LIB_XT_COPY_HOST_TO_DEVICE = 0,
  LIB_XT_COPY_DEVICE_TO_HOST = 1,
  LIB_XT_COPY_DEVICE_TO_DEVICE = 2
} cudaLibXtCopyType;

typedef enum libFormat_t { LIB_FORMAT_CUFFT = 0, LIB_FORMAT_UNDEFINED = 1 } libFormat;

/// Piece i has `size[i]` bytes at `data[i]` on device `GPUs[i]`.
typedef struct cudaXtDesc_t {
  int version;
  int nGPUs;
  int GPUs[MAX_CUDA_DESCRIPTOR_GPUS];
  void* data[MAX_CUDA_DESCRIPTOR_GPUS];
  size_t size[MAX_CUDA_DESCRIPTOR_GPUS];
  void* cudaXtState;
} cudaXtDesc;

/// The pieces, and in `subFormat` the cufftXtSubFormat that says how the array is cut.
typedef struct cudaLibXtDesc_t {
  int version;
  cudaXtDesc* descriptor;
  libFormat library;
  int subFormat;
  void* libDescriptor;
} cudaLibXtDesc;

#endif
// NOLINTEND(modernize-*,readability-identifier-naming,bugprone-reserved-identifier)
