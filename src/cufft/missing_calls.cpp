// Exported so that no call ever reaches NVIDIA's library with one of our handles.
#include "cufft/status.hpp"

using namespace fusefft::cufft;

namespace {

cufftResult missing(const char* function) {
  return status_of(function, [] { refuse(CUFFT_NOT_IMPLEMENTED, "FuseFFT does not have this function."); });
}

}  // namespace

cufftResult cufftXtSetCallback(cufftHandle, void**, cufftXtCallbackType, void**) { return missing(__func__); }
cufftResult cufftXtClearCallback(cufftHandle, cufftXtCallbackType) { return missing(__func__); }
cufftResult cufftXtSetCallbackSharedSize(cufftHandle, cufftXtCallbackType, size_t) { return missing(__func__); }
cufftResult cufftXtSetJITCallback(cufftHandle, const char*, const void*, size_t, cufftXtCallbackType, void**) { return missing(__func__); }

cufftResult cufftSetPlanPropertyInt64(cufftHandle, cufftProperty, long long) { return missing(__func__); }
cufftResult cufftGetPlanPropertyInt64(cufftHandle, cufftProperty, long long*) { return missing(__func__); }
cufftResult cufftResetPlanProperty(cufftHandle, cufftProperty) { return missing(__func__); }
cufftResult cufftXtSetWorkAreaPolicy(cufftHandle, cufftXtWorkAreaPolicy, size_t*) { return missing(__func__); }

cufftResult cufftXtSetGPUs(cufftHandle, int, int*) { return missing(__func__); }
cufftResult cufftXtMalloc(cufftHandle, cudaLibXtDesc**, cufftXtSubFormat) { return missing(__func__); }
cufftResult cufftXtMemcpy(cufftHandle, void*, void*, cufftXtCopyType) { return missing(__func__); }
cufftResult cufftXtFree(cudaLibXtDesc*) { return missing(__func__); }
cufftResult cufftXtSetWorkArea(cufftHandle, void**) { return missing(__func__); }
cufftResult cufftXtQueryPlan(cufftHandle, void*, cufftXtQueryType) { return missing(__func__); }
cufftResult cufftXtExecDescriptor(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int) { return missing(__func__); }
cufftResult cufftXtExecDescriptorC2C(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int) { return missing(__func__); }
cufftResult cufftXtExecDescriptorR2C(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*) { return missing(__func__); }
cufftResult cufftXtExecDescriptorC2R(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*) { return missing(__func__); }
cufftResult cufftXtExecDescriptorZ2Z(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*, int) { return missing(__func__); }
cufftResult cufftXtExecDescriptorD2Z(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*) { return missing(__func__); }
cufftResult cufftXtExecDescriptorZ2D(cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*) { return missing(__func__); }

cufftResult cufftDebug() { return missing(__func__); }
cufftResult cufftXtMakePlanGuru64() { return missing(__func__); }
