// The rules of execution: streams, graphs, threads and contexts.
#include <array>
#include <future>
#include <latch>
#include <optional>
#include <thread>

#include <fusefft/fusefft.hpp>

#include "cuda/cuda_backend.hpp"
#include "cuda/cuda_device.hpp"
#include "gpu/recipe_executor.hpp"
#include "harness/expectations.hpp"
#include "harness/on_gpu.hpp"
#include "harness/trial.hpp"
#include "planner/banks.hpp"
#include "planner/tile_shape.hpp"

namespace fusefft::test {
namespace {

using Complex = std::complex<float>;
using Execute = NeedsGpu;

void expect_right_at(std::int64_t length) {
  const auto values = random_values<Complex>(length);
  Buffer data(values);
  Plan<Complex>({length}).forward(data, data);  // the plan is gone while its kernels are queued
  EXPECT_TRUE(is_transform_of(data.to_vector(), values, {length}));
}

TEST_F(Execute, TheDefaultDeviceIsTheGpu) {
  EXPECT_EQ(Plan<Complex>({8}).device(), Device::cuda);
  expect_right_at(1 << 18);
}

TEST_F(Execute, PlanningAndAFirstRunMayBeCaptured) {
  using Wide = std::complex<double>;
  for (const int length : {131, 100003}) {
    const auto values = random_values<Wide>(length);
    const Buffer input(values);
    Buffer<Wide> output(length);
    const OwnStream stream;
    std::optional<Plan<Wide>> plan;
    run_as_graph(stream.handle,
                 [&] { plan.emplace(Lengths{length}).forward(input, output, {.stream = stream.handle}); });
    EXPECT_TRUE(is_transform_of(output.to_vector(), values, {length}));
  }
}

TEST_F(Execute, OnePlanOnManyThreadsAndStreamsGivesTheSerialResults) {
  for (const int length : {1024, 1 << 22}) {
    const Plan<Complex> plan({length});
    const auto result_of = [&](unsigned seed) {
      const OwnStream stream;
      Buffer data(random_values<Complex>(length, seed));
      for (int repeat = 0; repeat < 50; ++repeat) {
        plan.forward(data, data, {.scale = Scale::one_over_root_n(), .stream = stream.handle});
      }
      return data.to_vector(stream.handle);
    };
    std::array<std::future<std::vector<Complex>>, 8> results;
    for (unsigned seed = 0; seed < results.size(); ++seed) {
      results.at(seed) = std::async(std::launch::async, result_of, seed);
    }
    for (const auto& result : results) result.wait();
    for (unsigned seed = 0; seed < results.size(); ++seed) EXPECT_TRUE(results.at(seed).get() == result_of(seed));
  }
}

/// Each launch has only a part of the GPU, at times next to none, so one that counted on having it all would hang.
TEST_F(Execute, PassesThatMeetRunBesideOtherStreams) {
  std::latch ready(6);
  const auto result_of = [&](const Lengths& lengths) {
    constexpr int batch = 48;
    const OwnStream stream;
    const Plan<Complex> plan(lengths, batch);
    const auto values = random_values<Complex>(batch << 18);
    Buffer data(values);
    ready.arrive_and_wait();
    const Execution execution{.scale = Scale::one_over_root_n(), .stream = stream.handle};
    // Four forward transforms give the input back.
    for (int repeat = 0; repeat < 40; ++repeat) plan.forward(data, data, execution);
    const std::vector<Complex> result = data.to_vector(stream.handle);
    float worst = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
      const float error = std::abs(result[index] - values[index]);
      if (!(error <= worst)) worst = error;
    }
    return worst;
  };
  std::vector<std::future<float>> errors;
  for (int turn = 0; turn < 2; ++turn) {
    for (const Lengths& lengths : {Lengths{1 << 18}, Lengths{512, 512}, Lengths{64, 64, 64}}) {
      errors.push_back(std::async(std::launch::async, result_of, lengths));
    }
  }
  for (std::future<float>& error : errors) EXPECT_LT(error.get(), 1e-4);
}

TEST_F(Execute, PassesThatMeetMayBeCapturedAndReplayed) {
  for (const auto& [length, batch] : {std::pair{1 << 16, 300}, {1 << 19, 40}}) {
    const auto values = random_values<Complex>(std::int64_t{length} * batch);
    const Buffer input(values);
    Buffer<Complex> output(values.size());
    const Plan<Complex> plan({length}, batch);
    const OwnStream stream;
    run_as_graph(stream.handle, [&] {
      // The second replay must not find the first one's counters.
      EXPECT_CUDA(cudaMemsetAsync(output.data(), 0, values.size() * sizeof(Complex), stream.handle));
      plan.forward(input, output, {.stream = stream.handle});
    });
    const std::vector<Complex> result = output.to_vector();
    EXPECT_TRUE(is_transform_of(std::vector(result.end() - length, result.end()),
                                std::vector(values.end() - length, values.end()), {length}));
  }
}

TEST_F(Execute, AThreadWithNoContextMayRunAPlan) {
  const auto values = random_values<Complex>(360);
  Buffer data(values);
  const Plan<Complex> plan({360});
  std::async(std::launch::async, [&] { plan.forward(data, data); }).get();
  EXPECT_TRUE(is_transform_of(data.to_vector(), values, {360}));
}

TEST_F(Execute, NewPlansWorkAfterADeviceResetAndOldOnesSayWhyNot) {
  EXPECT_CUDA(cudaSetDevice(0));
  const Plan<Complex> old({100});
  EXPECT_CUDA(cudaDeviceReset());
  expect_right_at(100);
  Buffer<Complex> data(100);
  EXPECT_THAT([&] { old.forward(data, data); }, fails_with(ErrorCode::wrong_device, "Plan it again"));
}

TEST_F(Execute, APlanBesideAnotherHasItsContextWhateverIsCurrent) {
  const Plan<Complex> primary({8});
  EXPECT_CUDA(cudaSetDevice(0));
  CUcontext own = nullptr;
  ASSERT_EQ(cuda::driver().library.function<decltype(&cuCtxCreate)>("cuCtxCreate_v4")(&own, nullptr, 0, 0),
            CUDA_SUCCESS);
  {
    const Problem problem = Problem::packed(c2c, f32, {8});
    const AnyPlan first(problem);
    const auto values = random_values<Complex>(8);
    Buffer data(values);
    std::async(std::launch::async, [&] { return AnyPlan(problem, {.beside = &first}); })
        .get()
        .execute(data, data, Direction::forward);
    EXPECT_TRUE(is_transform_of(data.to_vector(), values, {8}));
    EXPECT_THAT([&] { primary.forward(data, data); }, fails_with(ErrorCode::wrong_device, "another CUDA context"));
  }
  EXPECT_EQ(cuda::driver().library.function<decltype(&cuCtxDestroy)>("cuCtxDestroy_v2")(own), CUDA_SUCCESS);
}

TEST_F(Execute, RefusesDataOnTheWrongDevice) {
  Buffer<Complex> host(8, Device::cpu);
  EXPECT_THAT([&] { Plan<Complex>({8}).forward(host, host); },
              fails_with(ErrorCode::invalid_argument, "the plan is on the GPU"));
}

TEST_F(Execute, APlanPastTheGpusMemoryFailsAtOnce) {
  EXPECT_THAT([] { Plan<Complex>({(std::int64_t{1} << 36) + 1}); },
              fails_with(ErrorCode::out_of_memory, "out of memory"));
  expect_right_at(100);
}

TEST_F(Execute, ALoopOverRowsWhoseDigitsAreQuotientsIsCompiledRight) {
  const Trial trial = packed(r2c, f32, {64, 64}, 5);
  planner::Pass pass{.job = planner::job_of(transform_of(trial)), .shape = {}};
  pass.job.radices = {{64}, {8, 8}};
  pass.shape = planner::shape_tile(pass.job, true, false);
  planner::set_lines(pass.shape, 2);
  pass.shape.threads = 64;  // one for each column, so that the row is the loop's counter
  pass.shape.points_in_flight = 32;
  planner::lay_out_slots(pass.job, pass.shape, planner::bare_slots(pass.shape));
  const std::unique_ptr<gpu::Device> device = cuda::make_device(cuda::Context::for_planning());
  gpu::TableStore tables(*device);
  const auto executor = gpu::make_executor({.sweeps = {{.trips = {{.passes = {pass}}}}}}, {}, {}, *device, tables);
  const auto execute = [&](const void* input, void* output, const Execution& /*execution*/) {
    executor->run({.input = input, .output = output});
  };
  EXPECT_TRUE(run_trial(*cuda::current_backend(), {execute}, trial, 256));
}

TEST_F(Execute, APlanMayBeDestroyedWhileItsKernelsWaitAndDuringACapture) {
  constexpr int length = 3000017;  // its tables are too large to be retained
  const auto values = random_values<Complex>(length);
  const Buffer input(values);
  Buffer<Complex> output(length);
  const OwnStream stream;
  std::optional<Plan<Complex>> plan(Lengths{length});
  EXPECT_CUDA(cudaLaunchHostFunc(
      stream.handle, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(300)); }, nullptr));
  plan->forward(input, output, {.stream = stream.handle});
  plan.reset();
  const Buffer ballast(std::vector<Complex>(4 * length));
  EXPECT_TRUE(is_transform_of(output.to_vector(stream.handle), values, {length}));

  plan.emplace(Lengths{length});
  const Plan<Complex> other({64});
  run_as_graph(stream.handle, [&] {
    plan.reset();
    other.forward(input, output, {.stream = stream.handle});
  });
}

TEST_F(Execute, AProgramMayExitWithLivePlansAndQueuedKernels) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave = [] {
    static Buffer<Complex> data(1 << 22);
    static const Plan<Complex> destroyed_at_exit({1 << 22});
    static const auto* const never_destroyed = new Plan<Complex>({100003});
    for (int turn = 0; turn < 100; ++turn) {
      for (const Plan<Complex>* plan : {&destroyed_at_exit, never_destroyed}) plan->forward(data, data);
    }
    std::exit(7);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(7), "");
}

TEST_F(Execute, AScopeSelectsAGpuOrSaysThatThereIsNone) {
  const GpuScope scope(0);
  expect_right_at(100);
  EXPECT_THAT([] { GpuScope(1000); }, fails_with(ErrorCode::no_device, "GPU 1000"));
}

}  // namespace
}  // namespace fusefft::test
