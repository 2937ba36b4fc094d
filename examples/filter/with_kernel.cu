// The product is a kernel of its own. This program is built for NVIDIA's library; to run it on FuseFFT:
//
//   FUSEFFT_LOG=1 build/bin/fusefft run -- build/bin/filter_with_kernel
#include "filter.hpp"

__global__ void multiply(cufftComplex* spectrum, const cufftComplex* gains) {
  spectrum[threadIdx.x] = cuCmulf(spectrum[threadIdx.x], gains[threadIdx.x]);
}

int main() {
  Signals& signals = make_signals();
  multiply<<<1, padded>>>(signals.spectrum, signals.gains);
  cufftHandle plan = 0;
  require(cufftPlan1d(&plan, padded, CUFFT_C2C, 1), "plan");
  return invert_and_check(plan, signals);
}
