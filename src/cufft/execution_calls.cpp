#include "cufft/handle_table.hpp"
#include "cufft/status.hpp"

using namespace fusefft::cufft;

namespace {

cufftResult execute(const char* function, cufftHandle plan, std::optional<Types> types, void* input, void* output,
                    int direction = 0) {
  return status_of(function, [&] { find_handle(plan)->execute(types, input, output, direction); }, CUFFT_EXEC_FAILED);
}

}  // namespace

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output, int direction) {
  return execute(__func__, plan, types_of(CUFFT_C2C), input, output, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output) {
  return execute(__func__, plan, types_of(CUFFT_R2C), input, output);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output) {
  return execute(__func__, plan, types_of(CUFFT_C2R), input, output);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleComplex* output, int direction) {
  return execute(__func__, plan, types_of(CUFFT_Z2Z), input, output, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* input, cufftDoubleComplex* output) {
  return execute(__func__, plan, types_of(CUFFT_D2Z), input, output);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleReal* output) {
  return execute(__func__, plan, types_of(CUFFT_Z2D), input, output);
}

cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction) {
  return execute(__func__, plan, std::nullopt, input, output, direction);
}
