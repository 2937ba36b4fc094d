// What is particular to cuFFT's interface. The transform suite takes linked callbacks through every planner rule.
#include <array>
#include <chrono>
#include <thread>

#include <nvrtc.h>

#include "cufft/fixture.hpp"

namespace fusefft::test {
namespace {

using testing::HasSubstr;

/// As a user's program would compile it, with our headers.
std::string lto_ir_of(const std::string& source) {
  nvrtcProgram program = nullptr;
  EXPECT_EQ(nvrtcCreateProgram(&program, ("#include <cufftXt.h>\n" + source).c_str(), "user.cu", 0, nullptr, nullptr),
            NVRTC_SUCCESS);
  const std::array options{"-dlto",
                           "-rdc=true",
                           "-arch=compute_75",
                           "--use_fast_math",
                           "-I" SOURCE_ROOT "/include/fusefft/cufft",
                           "-I" TOOLKIT_INCLUDE_DIR};
  const nvrtcResult result = nvrtcCompileProgram(program, options.size(), options.data());
  std::size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::string text(size, '\0');
  nvrtcGetProgramLog(program, text.data());
  EXPECT_EQ(result, NVRTC_SUCCESS) << text;
  nvrtcGetLTOIRSize(program, &size);
  text.resize(size);
  nvrtcGetLTOIR(program, text.data());
  nvrtcDestroyProgram(&program);
  return text;
}

/// Bytes in, with the default name; out, scaled by a constant and by what `info` points to.
constexpr const char* both_sides = R"(
static_assert(FUSEFFT_CUFFT == 1);
__constant__ float factors[] = {1, 0.5};
__device__ cufftReal cufftJITCallbackLoadReal(void* input, unsigned long long offset, void* info, void* shared) {
  return info == nullptr && shared == nullptr ? static_cast<signed char*>(input)[offset] : 0;
}
__device__ void scale(void* output, unsigned long long offset, cufftComplex value, void* info, void* shared) {
  volatile float* own = static_cast<float*>(shared) + 4095 - threadIdx.x;
  *own = *static_cast<float*>(info) * factors[offset < 1000000];
  static_cast<cufftComplex*>(output)[offset] = cuCmulf(value, make_cuComplex(*own, 0));
})";

TEST(CufftAnywhere, TheHeadersCompileUnderNvrtc) { EXPECT_FALSE(lto_ir_of(both_sides).empty()); }

TEST_F(Cufft, EachPlanStartsWithItsCallbacksVariablesAfresh) {
  const std::string code = lto_ir_of(R"(__device__ int calls;
    __device__ cufftComplex count(void*, unsigned long long, void*, void*) { return {float(atomicAdd(&calls, 1)), 0}; })");
  Buffer<Complex> output(16);
  for (int turn = 0; turn < 3; ++turn) {
    EXPECT_CUFFT(cufftXtSetJITCallback(plan, "count", code.data(), code.size(), CUFFT_CB_LD_COMPLEX, nullptr));
    EXPECT_CUFFT(cufftMakePlan1d(plan, 16, CUFFT_C2C, 1, &work_size));
    for (const float sum : {120.0F, 376.0F}) {  // of 0 to 15, and then of 16 to 31
      EXPECT_CUFFT(cufftExecC2C(plan, nullptr, pointer(output), CUFFT_FORWARD));
      EXPECT_EQ(output.to_vector().front(), Complex(sum));
    }
    EXPECT_CUFFT(cufftDestroy(plan));
    EXPECT_CUFFT(cufftCreate(&plan));
  }
}

TEST_F(Cufft, APlanWithACallbackMayBeDestroyedWhileItsKernelWaits) {
  const std::string code =
      lto_ir_of("__device__ cufftComplex one(void*, unsigned long long, void*, void*) { return {1, 0}; }");
  Buffer<Complex> output(2);
  EXPECT_CUFFT(cufftXtSetJITCallback(plan, "one", code.data(), code.size(), CUFFT_CB_LD_COMPLEX, nullptr));
  EXPECT_CUFFT(cufftMakePlan1d(plan, 2, CUFFT_C2C, 1, &work_size));
  EXPECT_CUDA(
      cudaLaunchHostFunc(nullptr, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(300)); }, nullptr));
  EXPECT_CUFFT(cufftExecC2C(plan, nullptr, pointer(output), CUFFT_FORWARD));
  EXPECT_CUFFT(cufftDestroy(plan));
  EXPECT_EQ(output.to_vector(), (std::vector<Complex>{2, 0}));
}

TEST_F(Cufft, OnePieceOfCodeMayServeBothSides) {
  std::vector<signed char> bytes(std::size_t{3} * 37 * 40);
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    bytes[index] = static_cast<signed char>(index * index % 251);
  }
  const Buffer input(bytes);
  const Buffer factor(std::vector{8.0F});
  Buffer<Complex> output(std::size_t{3} * 37 * 21);
  {
    const std::string code = lto_ir_of(both_sides);
    void* info = factor.address();
    EXPECT_CUFFT(cufftXtSetJITCallback(plan, "replaced", code.data(), code.size(), CUFFT_CB_LD_REAL, &info));
    EXPECT_CUFFT(cufftXtSetJITCallback(plan, nullptr, code.data(), code.size(), CUFFT_CB_LD_REAL, nullptr));
    EXPECT_CUFFT(cufftXtSetJITCallback(plan, "scale", code.data(), code.size(), CUFFT_CB_ST_COMPLEX, &info));
  }
  std::array lengths{37, 40};
  std::size_t expected_size = 0;
  EXPECT_CUFFT(cufftGetSizeMany(plan, 2, lengths.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_R2C, 3, &expected_size));
  EXPECT_CUFFT(cufftMakePlanMany(plan, 2, lengths.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_R2C, 3, &work_size));
  EXPECT_EQ(work_size, expected_size);
  EXPECT_CUFFT(cufftXtSetCallbackSharedSize(plan, CUFFT_CB_ST_COMPLEX, 16 << 10));
  const OwnStream stream;
  EXPECT_CUFFT(cufftSetStream(plan, stream.handle));
  run_as_graph(stream.handle,
               [&] { EXPECT_CUFFT(cufftXtExec(plan, input.address(), output.address(), CUFFT_FORWARD)); });
  EXPECT_TRUE(is_transform_of(output.to_vector(), std::vector<float>(bytes.begin(), bytes.end()), {37, 40},
                              Direction::forward, 4));
  EXPECT_EQ(cufftXtClearCallback(plan, CUFFT_CB_LD_REAL), CUFFT_NOT_SUPPORTED);
}

TEST_F(Cufft, ACallbackThatCannotBeLinkedSaysWhyAndLeavesTheHandleUsable) {
  const std::string code = lto_ir_of(both_sides);
  const auto plan_with = [&](const char* name, cufftType type) {
    EXPECT_CUFFT(cufftXtSetJITCallback(plan, name, code.data(), code.size(), CUFFT_CB_LD_REAL, nullptr));
    return cufftMakePlan1d(plan, 8, type, 1, &work_size);
  };
  EXPECT_EQ(cufftXtSetJITCallback(plan, "scale", code.data(), 0, CUFFT_CB_ST_COMPLEX, nullptr), CUFFT_INVALID_VALUE);
  EXPECT_EQ(cufftXtSetJITCallback(plan, "scale", code.data(), code.size(), CUFFT_CB_UNDEFINED, nullptr),
            CUFFT_INVALID_TYPE);
  EXPECT_EQ(plan_with("absent", CUFFT_R2C), CUFFT_NVJITLINK_FAILURE);
  EXPECT_THAT(fusefft_last_error(), HasSubstr("float absent(void*, unsigned long long, void*, void*)"));
  EXPECT_EQ(plan_with("f(); int g", CUFFT_R2C), CUFFT_INVALID_VALUE);
  EXPECT_EQ(plan_with(nullptr, CUFFT_C2C), CUFFT_INVALID_TYPE);
  EXPECT_CUFFT(plan_with(nullptr, CUFFT_R2C));
  EXPECT_EQ(cufftXtSetJITCallback(plan, "scale", code.data(), code.size(), CUFFT_CB_ST_COMPLEX, nullptr),
            CUFFT_INVALID_PLAN);
}

}  // namespace
}  // namespace fusefft::test
