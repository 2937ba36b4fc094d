// The product is a load callback that is linked into the inverse transform's own kernel, which is the fastest way.
//
//   nvcc -dc -fatbin -gencode arch=compute_75,code=lto_75 multiply_lto.cu -o multiply.fatbin
//   filter_with_lto_callback multiply.fatbin
#include <fstream>
#include <iterator>
#include <string>

#include <cufftXt.h>

#include "filter.hpp"

int main(int count, char** words) {
  std::ifstream file(count > 1 ? words[1] : "multiply.fatbin", std::ios::binary);
  const std::string code(std::istreambuf_iterator<char>(file), {});
  Signals& signals = make_signals();
  void* gains = signals.gains;
  cufftHandle plan = 0;
  std::size_t work_size = 0;
  require(cufftCreate(&plan), "create a handle");
  require(cufftXtSetJITCallback(plan, "load_product", code.data(), code.size(), CUFFT_CB_LD_COMPLEX, &gains),
          "set the callback");
  require(cufftMakePlan1d(plan, padded, CUFFT_C2C, 1, &work_size), "plan");
  return invert_and_check(plan, signals);
}
