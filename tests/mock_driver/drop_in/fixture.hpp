// Tests of the shared drop-in on the mock driver: what it asks of CUDA, rather than what its kernels compute.
#pragma once

#include <bit>
#include <cstdlib>
#include <functional>

#include <cufftXt.h>
#include <gmock/gmock.h>

#include "mock_driver/mock_driver.hpp"

#define EXPECT_CUFFT(call) EXPECT_EQ(call, CUFFT_SUCCESS) << fusefft_last_error()

namespace fusefft::test {

class OnMockDriver : public testing::Test {
 protected:
  void SetUp() override {
    setenv("FUSEFFT_EFFORT", effort, 1);
    mock::watch();
    CUcontext primary = nullptr;
    cuDevicePrimaryCtxRetain(&primary, 0);
    cuCtxPushCurrent(primary);
    first = new_stream();
    second = new_stream();
    data = allocate(8);
    EXPECT_CUFFT(cufftCreate(&plan));
  }

  void TearDown() override {
    cufftDestroy(plan);
    cuCtxPopCurrent(nullptr);
  }

  static CUstream new_stream() {
    CUstream stream = nullptr;
    cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);
    return stream;
  }

  static void* allocate(std::size_t bytes) {
    CUdeviceptr address = 0;
    EXPECT_EQ(cuMemAlloc(&address, bytes + 1), CUDA_SUCCESS);
    return std::bit_cast<void*>(address);
  }

  /// Plans 64 square images, and returns the work size.
  std::size_t plan_images(int side) const {
    int lengths[] = {side, side};
    std::size_t bytes = 0;
    EXPECT_CUFFT(cufftMakePlanMany(plan, 2, lengths, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 64, &bytes));
    return bytes;
  }

  cufftResult run_on(CUstream stream) const {
    cufftSetStream(plan, stream);
    return cufftXtExec(plan, data, data, CUFFT_FORWARD);
  }

  static CUgraph capture(CUstream stream, const std::function<void()>& enqueue) {
    CUgraph graph = nullptr;
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    enqueue();
    cuStreamEndCapture(stream, &graph);
    return graph;
  }

  CUgraph captured_run() const {
    return capture(first, [&] { EXPECT_CUFFT(run_on(first)); });
  }

  const char* effort = "tuned";
  cufftHandle plan = CUFFT_PLAN_NULL;
  CUstream first = nullptr;
  CUstream second = nullptr;
  void* data = nullptr;
};

}  // namespace fusefft::test
