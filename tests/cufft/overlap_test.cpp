// What is safe on cuFFT for a plan that has no work area there: streams, graphs, their memory, and green contexts.
#include <array>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <thread>

#include <cuda.h>

#include "cufft/fixture.hpp"

// NOLINTNEXTLINE(bugprone-macro-parentheses): a name
#define DRIVER(name) driver_function<decltype(&name)>(#name)

namespace fusefft::test {
namespace {

template <class Function>
Function driver_function(const char* name) {
  void* function = nullptr;
  EXPECT_CUDA(cudaGetDriverEntryPointByVersion(name, &function, CUDA_VERSION, cudaEnableDefault));
  return reinterpret_cast<Function>(function);
}

class Images : public Cufft {
 protected:
  // Only specialised kernels have counters and clusters.
  Images() { setenv("FUSEFFT_EFFORT", "tuned", 1); }
  ~Images() override { unsetenv("FUSEFFT_EFFORT"); }

  /// With one work area of the caller's for all executions, as CuPy has.
  void plan_for(int side, int batch) {
    std::array lengths{side, side};
    EXPECT_CUFFT(cufftSetAutoAllocation(plan, 0));
    EXPECT_CUFFT(
        cufftMakePlanMany(plan, 2, lengths.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, batch, &work_size));
    EXPECT_CUFFT(cufftSetWorkArea(plan, work_area_.emplace(work_size).address()));
    for (int turn = 0; turn < 2; ++turn) {
      const auto values = random_values<Complex>(std::size_t{1} * side * side * batch, turn + 1);
      inputs.emplace_back(values);
      outputs.emplace_back(values.size());
      run(turn, nullptr);
      const std::vector<Complex>& result = expected_.emplace_back(outputs[turn].to_vector());
      EXPECT_TRUE(is_transform_of(std::vector(result.end() - side * side, result.end()),
                                  std::vector(values.end() - side * side, values.end()), {side, side}));
    }
    clear();
  }

  void run(int turn, cudaStream_t stream) {
    EXPECT_CUFFT(cufftSetStream(plan, stream));
    EXPECT_CUFFT(cufftExecC2C(plan, pointer(inputs[turn]), pointer(outputs[turn]), CUFFT_FORWARD));
  }

  static cudaGraph_t capture(cudaStream_t stream, const std::function<void()>& enqueue) {
    cudaGraph_t graph = nullptr;
    EXPECT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue();
    EXPECT_CUDA(cudaStreamEndCapture(stream, &graph));
    return graph;
  }

  /// The graph itself is destroyed, as programs usually do.
  static cudaGraphExec_t instantiate(cudaGraph_t graph) {
    cudaGraphExec_t instance = nullptr;
    EXPECT_CUDA(cudaGraphInstantiate(&instance, graph));
    EXPECT_CUDA(cudaGraphDestroy(graph));
    return instance;
  }

  /// As the first execution was, to within rounding.
  void expect_right(int turn) {
    EXPECT_CUDA(cudaDeviceSynchronize());
    const std::vector<Complex> result = outputs[turn].to_vector();
    std::size_t wrong = 0;
    for (std::size_t index = 0; index < result.size(); ++index)
      wrong += std::norm(result[index] - expected_[turn][index]) < 1e-5 ? 0 : 1;
    EXPECT_EQ(wrong, 0);
  }

  void expect_both_right_after(const std::function<void()>& enqueue) {
    for (int round = 0; round < 3; ++round) {
      for (int repeat = 0; repeat < 5; ++repeat) enqueue();
      for (const int turn : {0, 1}) expect_right(turn);
      clear();
    }
  }

  void clear() {
    for (Buffer<Complex>& output : outputs) EXPECT_CUDA(cudaMemset(output.address(), 0, output.bytes()));
    EXPECT_CUDA(cudaDeviceSynchronize());
  }

  std::vector<Buffer<Complex>> inputs;
  std::vector<Buffer<Complex>> outputs;

 private:
  std::optional<Buffer<char>> work_area_;
  std::vector<std::vector<Complex>> expected_;
};

TEST_F(Images, OnTwoStreams) {
  plan_for(512, 32);
  const std::array<OwnStream, 2> streams;
  expect_both_right_after([&] {
    for (const int turn : {0, 1}) run(turn, streams.at(turn).handle);
  });
}

TEST_F(Images, InTwoGraphsThatOutliveThePlan) {
  plan_for(512, 32);
  const std::array<OwnStream, 2> streams;
  std::array<cudaGraphExec_t, 2> graphs{};
  for (const int turn : {0, 1})
    graphs.at(turn) = instantiate(capture(streams[0].handle, [&] { run(turn, streams[0].handle); }));
  EXPECT_CUFFT(cufftDestroy(plan));
  long long huge = (1LL << 36) + 1;  // failing to plan it frees all that can be freed
  EXPECT_CUFFT(cufftCreate(&plan));
  EXPECT_EQ(cufftMakePlanMany64(plan, 1, &huge, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1, &work_size),
            CUFFT_ALLOC_FAILED);
  expect_both_right_after([&] {
    for (const int turn : {0, 1}) EXPECT_CUDA(cudaGraphLaunch(graphs.at(turn), streams.at(turn).handle));
  });
  for (cudaGraphExec_t graph : graphs) EXPECT_CUDA(cudaGraphExecDestroy(graph));
}

TEST_F(Images, InTwoBranchesOfAGraph) {
  plan_for(512, 32);
  const OwnStream stream;
  cudaGraphExec_t graph = instantiate(capture(stream.handle, [&] {
    run(0, stream.handle);
    EXPECT_CUDA(
        cudaStreamUpdateCaptureDependencies(stream.handle, nullptr, nullptr, 0, cudaStreamSetCaptureDependencies));
    run(1, stream.handle);
  }));
  expect_both_right_after([&] { EXPECT_CUDA(cudaGraphLaunch(graph, stream.handle)); });
  EXPECT_CUDA(cudaGraphExecDestroy(graph));
}

TEST_F(Images, InAGraphThatWasUpdatedFromAnother) {
  plan_for(512, 32);
  const std::array<OwnStream, 2> streams;
  cudaStream_t stream = streams[0].handle;
  cudaGraphExec_t updated = instantiate(capture(stream, [&] { run(1, stream); }));
  cudaGraph_t update = capture(stream, [&] { run(0, stream); });
  cudaGraphExecUpdateResultInfo outcome{};
  EXPECT_CUDA(cudaGraphExecUpdate(updated, update, &outcome));
  EXPECT_CUDA(cudaGraphDestroy(update));
  std::this_thread::sleep_for(std::chrono::milliseconds(100));  // CUDA lets go of what a graph owns in its own time
  std::array<cudaGraphExec_t, 2> others{};
  for (cudaGraphExec_t& other : others) other = instantiate(capture(stream, [&] { run(1, stream); }));
  for (cudaGraphExec_t other : others) {
    expect_both_right_after([&] {
      EXPECT_CUDA(cudaGraphLaunch(updated, streams[0].handle));
      EXPECT_CUDA(cudaGraphLaunch(other, streams[1].handle));
    });
  }
  for (cudaGraphExec_t graph : {updated, others[0], others[1]}) EXPECT_CUDA(cudaGraphExecDestroy(graph));
}

TEST_F(Images, InTheBodyOfAConditionalNode) {
  plan_for(512, 32);
  const OwnStream stream;
  cudaGraph_t graph = nullptr;
  EXPECT_CUDA(cudaGraphCreate(&graph, 0));
  cudaGraphNodeParams node{};
  node.type = cudaGraphNodeTypeConditional;
  node.conditional.type = cudaGraphCondTypeIf;
  node.conditional.size = 1;
  EXPECT_CUDA(cudaGraphConditionalHandleCreate(&node.conditional.handle, graph, 1, cudaGraphCondAssignDefault));
  cudaGraphNode_t added = nullptr;
  ASSERT_EQ(cudaGraphAddNode(&added, graph, nullptr, nullptr, 0, &node), cudaSuccess);
  EXPECT_CUDA(cudaStreamBeginCaptureToGraph(stream.handle, node.conditional.phGraph_out[0], nullptr, nullptr, 0,
                                            cudaStreamCaptureModeGlobal));
  run(0, stream.handle);
  EXPECT_CUDA(cudaStreamEndCapture(stream.handle, nullptr));
  cudaGraphExec_t instance = instantiate(graph);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  const OwnStream beside;
  cudaGraphExec_t other = instantiate(capture(stream.handle, [&] { run(1, stream.handle); }));
  expect_both_right_after([&] {
    EXPECT_CUDA(cudaGraphLaunch(instance, stream.handle));
    EXPECT_CUDA(cudaGraphLaunch(other, beside.handle));
  });
  for (cudaGraphExec_t each : {instance, other}) EXPECT_CUDA(cudaGraphExecDestroy(each));
}

TEST_F(Images, InMemoryThatTheGraphAllocates) {
  plan_for(64, 4);
  const OwnStream stream;
  run_as_graph(stream.handle, [&] {
    cufftComplex* result = nullptr;
    EXPECT_CUDA(cudaMallocAsync(reinterpret_cast<void**>(&result), outputs[0].bytes(), stream.handle));
    EXPECT_CUFFT(cufftSetStream(plan, stream.handle));
    EXPECT_CUFFT(cufftExecC2C(plan, pointer(inputs[0]), result, CUFFT_FORWARD));
    EXPECT_CUDA(cudaMemcpyAsync(outputs[0].address(), result, outputs[0].bytes(), cudaMemcpyDefault, stream.handle));
    EXPECT_CUDA(cudaFreeAsync(result, stream.handle));
  });
  expect_right(0);
}

struct Partition {
  int side;
  unsigned multiprocessors;
  unsigned flags;
};

class ImagesInAPartition : public Images, public testing::WithParamInterface<Partition> {};

TEST_P(ImagesInAPartition, WhileItIsCurrentAndOnItsStream) {
  plan_for(GetParam().side, 32);
  CUdevResource whole{};
  CUdevResource part{};
  unsigned parts = 1;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  CUcontext context = nullptr;
  CUstream stream = nullptr;
  ASSERT_EQ(DRIVER(cuDeviceGetDevResource)(0, &whole, CU_DEV_RESOURCE_TYPE_SM), CUDA_SUCCESS);
  ASSERT_EQ(
      DRIVER(cuDevSmResourceSplitByCount)(&part, &parts, &whole, nullptr, GetParam().flags, GetParam().multiprocessors),
      CUDA_SUCCESS);
  ASSERT_EQ(DRIVER(cuDevResourceGenerateDesc)(&description, &part, 1), CUDA_SUCCESS);
  ASSERT_EQ(DRIVER(cuGreenCtxCreate)(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM), CUDA_SUCCESS);
  ASSERT_EQ(DRIVER(cuCtxFromGreenCtx)(&context, green), CUDA_SUCCESS);
  ASSERT_EQ(DRIVER(cuGreenCtxStreamCreate)(&stream, green, CU_STREAM_NON_BLOCKING, 0), CUDA_SUCCESS);

  run(0, stream);
  EXPECT_CUDA(cudaStreamSynchronize(stream));
  expect_right(0);
  clear();
  run_as_graph(stream, [&] { run(0, stream); });
  expect_right(0);

  EXPECT_EQ(DRIVER(cuCtxPushCurrent)(context), CUDA_SUCCESS);
  run(1, nullptr);
  expect_right(1);
  EXPECT_EQ(DRIVER(cuCtxPopCurrent)(&context), CUDA_SUCCESS);

  EXPECT_CUDA(cudaStreamDestroy(stream));
  EXPECT_EQ(DRIVER(cuGreenCtxDestroy)(green), CUDA_SUCCESS);
  clear();
  run(0, nullptr);
  expect_right(0);
}

constexpr unsigned scattered = CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING;
INSTANTIATE_TEST_SUITE_P(GreenContexts, ImagesInAPartition,
                         testing::Values(Partition{256, 16, scattered}, Partition{256, 8, 0}, Partition{256, 64, 0},
                                         Partition{128, 2, scattered}, Partition{512, 16, scattered}));

}  // namespace
}  // namespace fusefft::test
