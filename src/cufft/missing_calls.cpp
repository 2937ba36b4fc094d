// The calls for several GPUs. They are exported so that no call ever reaches NVIDIA's library with one of our handles.
#include "cufft/status.hpp"

using namespace fusefft::cufft;

namespace {

cufftResult missing(const char* function) {
  return status_of(function, [] { refuse(CUFFT_NOT_IMPLEMENTED, "FuseFFT does not have this function."); });
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter)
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
// NOLINTEND(readability-named-parameter)

// NVIDIA's library exports these two, but no header declares them.
extern "C" cufftResult CUFFTAPI cufftDebug() { return missing(__func__); }
extern "C" cufftResult CUFFTAPI cufftXtMakePlanGuru64() { return missing(__func__); }
