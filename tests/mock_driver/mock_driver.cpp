// A libcuda.so.1 of one H100 whose memory is the host's and whose kernels do nothing.
#include <bit>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

namespace {

char primary = 0;
thread_local std::vector<CUcontext> stack;

template <class Value>
CUresult answer(Value* place, std::type_identity_t<Value> value) {
  *place = value;
  return CUDA_SUCCESS;
}

template <class Handle>
CUresult create(Handle* place, std::size_t bytes = 1) {
  return answer(place, std::bit_cast<Handle>(std::malloc(bytes)));
}

CUresult destroy(auto handle) {
  std::free(std::bit_cast<void*>(handle));
  return CUDA_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int* version) { return answer(version, CUDA_VERSION); }
CUresult cuGetErrorName(CUresult, const char** name) { return answer(name, "mock"); }
CUresult cuGetErrorString(CUresult, const char** text) { return answer(text, "mock"); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return ordinal == 0 ? answer(device, 0) : CUDA_ERROR_INVALID_DEVICE;
}
CUresult cuDeviceGetName(char* name, int, CUdevice) { return answer(name, '\0'); }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice) {
  static const std::map<CUdevice_attribute, int> limits{
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 132},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 227 << 10},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 228 << 10},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 2048},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 32},
      {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 2},
      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1980000},
      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 2619000},
      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 5120},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 50 << 20},
      {CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, 1}};
  return answer(value, limits.contains(which) ? limits.at(which) : 0);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) {
  return answer(context, reinterpret_cast<CUcontext>(&primary));
}
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxGetState(CUdevice, unsigned*, int* active) { return answer(active, 1); }
CUresult cuCtxGetCurrent(CUcontext* context) { return answer(context, stack.empty() ? nullptr : stack.back()); }
CUresult cuCtxGetDevice(CUdevice* device) { return answer(device, 0); }
CUresult cuCtxGetId(CUcontext, unsigned long long* id) { return answer(id, 1); }

CUresult cuCtxPushCurrent(CUcontext context) {
  stack.push_back(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext*) {
  stack.pop_back();
  return CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
  std::memcpy(std::bit_cast<void*>(to), std::bit_cast<void*>(from), bytes);
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode*) { return CUDA_SUCCESS; }
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) { return create(address, bytes); }
CUresult cuMemFree(CUdeviceptr address) { return destroy(address); }
CUresult cuMemsetD32Async(CUdeviceptr address, unsigned value, size_t, CUstream) {
  return answer(std::bit_cast<unsigned*>(address), value);
}
CUresult cuPointerGetAttributes(unsigned, CUpointer_attribute*, void** results, CUdeviceptr) {
  return answer(static_cast<unsigned*>(*results), CU_MEMORYTYPE_DEVICE);
}
CUresult cuStreamCreate(CUstream* stream, unsigned) { return create(stream); }
CUresult cuStreamIsCapturing(CUstream, CUstreamCaptureStatus* status) {
  return answer(status, CU_STREAM_CAPTURE_STATUS_NONE);
}
CUresult cuStreamSynchronize(CUstream) { return CUDA_SUCCESS; }
CUresult cuStreamWaitEvent(CUstream, CUevent, unsigned) { return CUDA_SUCCESS; }
CUresult cuEventCreate(CUevent* event, unsigned) { return create(event); }
CUresult cuEventSynchronize(CUevent) { return CUDA_SUCCESS; }
CUresult cuEventDestroy(CUevent event) { return destroy(event); }
CUresult cuEventRecord(CUevent event, CUstream) { return answer(reinterpret_cast<char*>(event), 1); }
CUresult cuModuleLoadData(CUmodule* module, const void*) { return create(module); }
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char*) {
  return answer(function, reinterpret_cast<CUfunction>(module));
}
CUresult cuModuleUnload(CUmodule module) { return destroy(module); }
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) { return CUDA_SUCCESS; }
CUresult cuOccupancyMaxPotentialClusterSize(int* blocks, CUfunction, const CUlaunchConfig*) {
  return answer(blocks, 16);
}
CUresult cuLaunchKernelEx(const CUlaunchConfig*, CUfunction, void**, void**) { return CUDA_SUCCESS; }
CUresult cuDeviceCanAccessPeer(int*, CUdevice, CUdevice) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuCtxEnablePeerAccess(CUcontext, unsigned) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuMemAllocHost(void** address, size_t bytes) { return create(address, bytes); }
CUresult cuMemFreeHost(void* address) { return destroy(address); }
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D*, CUstream) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuStreamDestroy(CUstream stream) { return destroy(stream); }
CUresult cuStreamGetCtx(CUstream, CUcontext* context) { return cuDevicePrimaryCtxRetain(context, 0); }
// NOLINTEND(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
