// The CUDA driver, loaded on first use.
#pragma once

#include <string_view>

#include <cuda.h>

#include "support/library.hpp"

namespace fusefft::cuda {

struct Driver {
  Library library;

  FUSEFFT_IMPORT(cuInit);
  FUSEFFT_IMPORT(cuDriverGetVersion);
  FUSEFFT_IMPORT(cuGetErrorName);
  FUSEFFT_IMPORT(cuGetErrorString);
  FUSEFFT_IMPORT(cuDeviceGet);
  FUSEFFT_IMPORT(cuDeviceGetAttribute);
  FUSEFFT_IMPORT(cuDeviceGetName);
  FUSEFFT_IMPORT(cuDevicePrimaryCtxRetain);
  FUSEFFT_IMPORT(cuDevicePrimaryCtxRelease);
  FUSEFFT_IMPORT(cuDevicePrimaryCtxGetState);
  FUSEFFT_IMPORT(cuCtxGetCurrent);
  FUSEFFT_IMPORT(cuCtxGetDevice);
  FUSEFFT_IMPORT(cuCtxGetId);
  FUSEFFT_IMPORT(cuCtxPushCurrent);
  FUSEFFT_IMPORT(cuCtxPopCurrent);
  FUSEFFT_IMPORT(cuThreadExchangeStreamCaptureMode);
  FUSEFFT_IMPORT(cuMemAlloc);
  FUSEFFT_IMPORT(cuMemFree);
  FUSEFFT_IMPORT(cuMemcpyAsync);
  FUSEFFT_IMPORT(cuMemsetD32Async);
  FUSEFFT_IMPORT(cuPointerGetAttributes);
  FUSEFFT_IMPORT(cuStreamCreate);
  FUSEFFT_IMPORT(cuStreamGetCaptureInfo);
  FUSEFFT_IMPORT(cuStreamGetCtx);
  FUSEFFT_IMPORT(cuStreamGetCtx_v2);
  FUSEFFT_IMPORT(cuStreamSynchronize);
  FUSEFFT_IMPORT(cuStreamWaitEvent);
  FUSEFFT_IMPORT(cuEventCreate);
  FUSEFFT_IMPORT(cuEventQuery);
  FUSEFFT_IMPORT(cuEventDestroy);
  FUSEFFT_IMPORT(cuEventRecord);
  FUSEFFT_IMPORT(cuUserObjectCreate);
  FUSEFFT_IMPORT(cuGraphRetainUserObject);
  FUSEFFT_IMPORT(cuModuleLoadData);
  FUSEFFT_IMPORT(cuModuleGetFunction);
  FUSEFFT_IMPORT(cuModuleUnload);
  FUSEFFT_IMPORT(cuFuncSetAttribute);
  FUSEFFT_IMPORT(cuOccupancyMaxPotentialClusterSize);
  FUSEFFT_IMPORT(cuLaunchKernelEx);

  // For plans that span several GPUs:
  FUSEFFT_IMPORT(cuDeviceCanAccessPeer);
  FUSEFFT_IMPORT(cuCtxEnablePeerAccess);
  FUSEFFT_IMPORT(cuMemAllocHost);
  FUSEFFT_IMPORT(cuMemFreeHost);
  FUSEFFT_IMPORT(cuMemcpy2DAsync);
  FUSEFFT_IMPORT(cuStreamDestroy);
};

/// @throws Error  If there is no driver or no GPU.
const Driver& driver();

/// @param action  Completes "cannot ...".
/// @throws Error  Unless `result` is success.
void check(CUresult result, std::string_view action);

}  // namespace fusefft::cuda
