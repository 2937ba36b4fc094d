// For tests that call the CUDA runtime as a user's program would.
#pragma once

#include <functional>

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include "harness/gpu_switch.hpp"

#define EXPECT_CUDA(call) EXPECT_EQ(call, cudaSuccess)

namespace fusefft::test {

inline bool has_gpu() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess && count > 0) return true;
  check_gpu_is_optional();
  return false;
}

class NeedsGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << "there is no GPU";
  }
};

/// A stream that does not wait for the default one.
struct OwnStream {
  OwnStream() { EXPECT_CUDA(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking)); }
  OwnStream(const OwnStream&) = delete;
  ~OwnStream() { cudaStreamDestroy(handle); }

  cudaStream_t handle = nullptr;
};

/// Captures `enqueue` in the strictest mode, which any allocation or synchronisation breaks, and replays it twice.
inline void run_as_graph(cudaStream_t stream, const std::function<void()>& enqueue) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  EXPECT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue();
  EXPECT_CUDA(cudaStreamEndCapture(stream, &graph));
  EXPECT_CUDA(cudaGraphInstantiate(&instance, graph));
  EXPECT_CUDA(cudaGraphLaunch(instance, stream));
  EXPECT_CUDA(cudaGraphLaunch(instance, stream));
  EXPECT_CUDA(cudaStreamSynchronize(stream));
  EXPECT_CUDA(cudaGraphExecDestroy(instance));
  EXPECT_CUDA(cudaGraphDestroy(graph));
}

}  // namespace fusefft::test
