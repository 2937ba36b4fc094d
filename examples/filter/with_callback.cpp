// The product is a load callback of the inverse transform, given by pointer. It needs no flag and no device link:
//
//   nvcc with_callback.cpp multiply.cu $(pkg-config --cflags --libs fusefft-cufft)
#include <cufftXt.h>

#include "filter.hpp"
#include "multiply.hpp"

int main() {
  Signals& signals = make_signals();
  Multiply multiply = multiply_by(signals.gains);
  cufftHandle plan = 0;
  require(cufftPlan1d(&plan, padded, CUFFT_C2C, 1), "plan");
  require(cufftXtSetCallback(plan, &multiply.function, CUFFT_CB_LD_COMPLEX, &multiply.info), "set the callback");
  return invert_and_check(plan, signals);
}
