#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "cufft/fixture.hpp"

namespace fusefft::test {
namespace {

TEST_F(Cufft, KeepsProperties) {
  constexpr cufftProperty patient = NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT;
  constexpr cufftProperty threads = NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS;
  const auto value_of = [&](cufftProperty property) {
    long long value = -1;
    EXPECT_CUFFT(cufftGetPlanPropertyInt64(plan, property, &value));
    return value;
  };
  EXPECT_CUFFT(cufftSetPlanPropertyInt64(plan, patient, 1));
  EXPECT_EQ(value_of(patient), 1);
  EXPECT_CUFFT(cufftResetPlanProperty(plan, patient));
  EXPECT_EQ(value_of(patient), 0);
  EXPECT_EQ(cufftSetPlanPropertyInt64(plan, threads, 0), CUFFT_INVALID_VALUE);
  EXPECT_EQ(cufftSetPlanPropertyInt64(plan, cufftProperty{}, 1), CUFFT_INVALID_VALUE);
  EXPECT_EQ(cufftGetPlanPropertyInt64(plan, threads, nullptr), CUFFT_INVALID_VALUE);
  EXPECT_CUFFT(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &work_size));
  EXPECT_EQ(cufftSetPlanPropertyInt64(plan, patient, 1), CUFFT_NOT_SUPPORTED);
  EXPECT_CUFFT(cufftSetPlanPropertyInt64(plan, threads, 3));
  EXPECT_EQ(value_of(threads), 3);
}

TEST_F(Cufft, TheMinimalPolicyLeavesNoWorkAreaOrSaysThatItCannot) {
  const auto values = random_values<Wide>(4093);
  Buffer data(values);
  EXPECT_CUFFT(cufftMakePlan1d(plan, 4093, CUFFT_Z2Z, 1, &work_size));
  EXPECT_EQ(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_USER, &work_size), CUFFT_NOT_SUPPORTED);
  EXPECT_CUFFT(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, &work_size));
  EXPECT_EQ(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, &work_size), CUFFT_INVALID_PLAN);
  EXPECT_CUFFT(cufftGetSize(plan, &work_size));
  EXPECT_EQ(work_size, 0);
  EXPECT_CUFFT(cufftExecZ2Z(plan, pointer(data), pointer(data), CUFFT_FORWARD));
  EXPECT_TRUE(is_transform_of(data.to_vector(), values, {4093}));

  EXPECT_CUFFT(cufftDestroy(plan));
  EXPECT_CUFFT(cufftPlan1d(&plan, 1 << 18, CUFFT_C2C, 1));
  EXPECT_EQ(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, nullptr), CUFFT_INVALID_SIZE);
}

/// The spectrum of 3, 0, 0, 1, 0, 0 is 4, 2, 4, 2 exactly.
template <class Narrow>
void expect_narrow_right(cufftHandle plan, cudaDataType real, cudaDataType complex) {
  long long length = 6;
  const Buffer input(std::vector<Narrow>{3.0F, 9.0F, 0.0F, 9.0F, 0.0F, 9.0F, 1.0F, 9.0F, 0.0F, 9.0F, 0.0F});
  Buffer<Narrow> output(8);
  EXPECT_CUFFT(cufftXtMakePlanMany(plan, 1, &length, &length, 2, 1, real, &length, 1, 1, complex, 1, nullptr, complex));
  EXPECT_EQ(cufftExecR2C(plan, static_cast<float*>(input.address()), static_cast<cufftComplex*>(output.address())),
            CUFFT_INVALID_VALUE);
  EXPECT_CUFFT(cufftXtExec(plan, input.address(), output.address(), CUFFT_FORWARD));
  const std::vector<Narrow> result = output.to_vector();
  EXPECT_THAT(std::vector<float>(result.begin(), result.end()),
              testing::Pointwise(testing::FloatNear(1e-6F), {4, 0, 2, 0, 4, 0, 2, 0}));
}

TEST_F(Cufft, HalfTakesAnyLengthAndStride) { expect_narrow_right<__half>(plan, CUDA_R_16F, CUDA_C_16F); }

TEST_F(Cufft, BfloatTakesAnyLengthAndStride) { expect_narrow_right<__nv_bfloat16>(plan, CUDA_R_16BF, CUDA_C_16BF); }

}  // namespace
}  // namespace fusefft::test
