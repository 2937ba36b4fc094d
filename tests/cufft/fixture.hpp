#pragma once

#include <complex>
#include <vector>

#include <fusefft/buffer.hpp>

#include <cufftXt.h>
#include "harness/expectations.hpp"
#include "harness/on_gpu.hpp"

#define EXPECT_CUFFT(call) EXPECT_EQ(call, CUFFT_SUCCESS) << fusefft_last_error()

namespace fusefft::test {

using Complex = std::complex<float>;
using Wide = std::complex<double>;

inline cufftComplex* pointer(Buffer<Complex>& buffer) { return static_cast<cufftComplex*>(buffer.address()); }
inline cufftDoubleComplex* pointer(Buffer<Wide>& buffer) { return static_cast<cufftDoubleComplex*>(buffer.address()); }

/// Starts with a handle that is created and not planned.
class Cufft : public NeedsGpu {
 protected:
  void SetUp() override {
    NeedsGpu::SetUp();
    if (!IsSkipped()) {
      EXPECT_CUFFT(cufftCreate(&plan));
    }
  }
  void TearDown() override { cufftDestroy(plan); }

  cufftHandle plan = CUFFT_PLAN_NULL;
  std::size_t work_size = 0;
};

}  // namespace fusefft::test
