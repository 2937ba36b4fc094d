// Memory, modules, contexts and the end of the process.
#include <array>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "cuda/nvrtc.hpp"
#include "fixture.hpp"

namespace fusefft::test {
namespace {

TEST_F(OnMockDriver, TheExecutionTypeMayBeReal) {
  const auto status_of = [&](cudaDataType input, cudaDataType output, cudaDataType execution) {
    long long length = 16;
    std::size_t bytes = 0;
    return cufftXtGetSizeMany(plan, 1, &length, nullptr, 1, 0, input, nullptr, 1, 0, output, 1, &bytes, execution);
  };
  for (const auto& [real, complex] : {std::pair{CUDA_R_16F, CUDA_C_16F},
                                      {CUDA_R_16BF, CUDA_C_16BF},
                                      {CUDA_R_32F, CUDA_C_32F},
                                      {CUDA_R_64F, CUDA_C_64F}}) {
    EXPECT_CUFFT(status_of(real, complex, real));
    EXPECT_CUFFT(status_of(complex, real, real));
    EXPECT_CUFFT(status_of(complex, complex, real));
    EXPECT_EQ(status_of(real, real, real), CUFFT_INVALID_TYPE);
  }
  EXPECT_EQ(status_of(CUDA_R_32F, CUDA_C_32F, CUDA_R_64F), CUFFT_INVALID_TYPE);
}

TEST_F(OnMockDriver, MemoryThatCudaDoesNotKnowYetIsTakenOnlyInACapture) {
  EXPECT_CUFFT(cufftMakePlan1d(plan, 16, CUFFT_C2C, 1, nullptr));
  std::array<cufftComplex, 16> unknown{};
  data = unknown.data();
  EXPECT_EQ(run_on(first), CUFFT_INVALID_VALUE);
  EXPECT_TRUE(mock::is_intact(captured_run()));
}

TEST_F(OnMockDriver, APlanRunsInEveryPartitionOfItsContext) {
  plan_images(256);  // in clusters of 16
  for (const int cluster_blocks : {16, 2}) {
    cuCtxPushCurrent(mock::make_partition(cluster_blocks));
    CUstream inside = new_stream();
    EXPECT_CUFFT(run_on(nullptr));
    cuCtxPopCurrent(nullptr);
    EXPECT_CUFFT(run_on(inside));
  }
  EXPECT_CUFFT(run_on(first));
}

TEST_F(OnMockDriver, APartitionsStreamRunsAPlanWithoutClusters) {
  plan_images(256);
  cuCtxPushCurrent(mock::make_partition(2));
  first = new_stream();
  cuCtxPopCurrent(nullptr);
  EXPECT_TRUE(mock::is_intact(captured_run()));
}

TEST_F(OnMockDriver, APlanMadeInAPartitionRunsOutsideIt) {
  cuCtxPushCurrent(mock::make_partition(2));
  plan_images(256);
  cuCtxPopCurrent(nullptr);
  EXPECT_CUFFT(run_on(first));
}

TEST_F(OnMockDriver, TheTablesOfDestroyedPlansMakeRoomForNewOnes) {
  setenv("FUSEFFT_EFFORT", "quick", 1);
  mock::set_free_bytes(24 << 20);
  for (int length = 100003; length < 100043; length += 2) {
    cufftHandle each = CUFFT_PLAN_NULL;
    EXPECT_CUFFT(cufftPlan1d(&each, length, CUFFT_C2C, 1));
    cufftDestroy(each);
  }
  mock::set_free_bytes(std::size_t{80} << 30);
}

TEST_F(OnMockDriver, EachPlanHasItsOwnCopyOfACallback) {
  const std::string source = R"(__device__ int calls;
    float2 load(void*, unsigned long long, void*, void*) { return {float(atomicAdd(&calls, 1)), 0}; })";
  const std::string code = cuda::compile({.name = "load", .text = source}, 75, cuda::Product::linkable).image;
  const int before = mock::loaded_modules();
  std::array<cufftHandle, 2> plans{};
  for (cufftHandle& each : plans) {
    EXPECT_CUFFT(cufftCreate(&each));
    EXPECT_CUFFT(cufftXtSetJITCallback(each, "load", code.data(), code.size(), CUFFT_CB_LD_COMPLEX, nullptr));
    EXPECT_CUFFT(cufftMakePlan1d(each, 16, CUFFT_C2C, 1, nullptr));
  }
  EXPECT_EQ(mock::loaded_modules(), before + 2);
  for (const cufftHandle each : plans) EXPECT_CUFFT(cufftDestroy(each));
  EXPECT_EQ(mock::loaded_modules(), before);
}

TEST(Exit, IsCleanWhileAnotherThreadCompiles) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave_after = [&](int milliseconds) {
    setenv("FUSEFFT_EFFORT", "tuned", 1);
    setenv("FUSEFFT_CACHE_DIR", "/proc/none", 1);
    std::thread([] {
      cufftHandle plan = CUFFT_PLAN_NULL;
      for (int length = 60;; length += 6) cufftPlan1d(&plan, length, CUFFT_C2C, 100);
    }).detach();
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
    std::exit(7);
  };
  for (const int milliseconds : {5, 10, 30, 100, 150, 200, 700}) {
    EXPECT_EXIT(
        {
          // This runs last, and gives the thread time to fail.
          std::atexit([] { std::this_thread::sleep_for(std::chrono::milliseconds(200)); });
          leave_after(milliseconds);
        },
        testing::ExitedWithCode(7), "");
  }
}

}  // namespace
}  // namespace fusefft::test
