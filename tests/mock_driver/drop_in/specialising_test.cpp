// The automatic effort, with the real compiler.
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <thread>

#include <fusefft/fusefft.hpp>

#include "fixture.hpp"
#include "harness/folder.hpp"

namespace fusefft::test {
namespace {

/// Each test has lengths of its own, since a process remembers kernels.
class Automatic : public OnMockDriver {
 protected:
  Automatic() {
    effort = "automatic";
    setenv("FUSEFFT_CACHE_DIR", cache_.path.c_str(), 1);
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }

  /// Each run of it is predicted to take about a millisecond.
  void plan_rows(int length, int more = 0) {
    cufftDestroy(plan);
    EXPECT_CUFFT(cufftPlan1d(&plan, length, CUFFT_C2C, (3 << 26) / length + more));
  }

  bool runs_on_general_kernels() const {
    EXPECT_CUFFT(run_on(first));
    return mock::last_launch_was_general();
  }

  void start_compiling(int length) {
    plan_rows(length);
    for (int turn = 0; turn < 30; ++turn) EXPECT_CUFFT(run_on(first));
  }

  static bool eventually(const std::function<bool()>& holds) {
    for (int turn = 0; turn < 6000; ++turn) {
      if (holds()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return false;
  }

  bool specialises() const {
    return eventually([&] { return !runs_on_general_kernels(); });
  }

  bool has_cached_anything() const { return !std::filesystem::is_empty(cache_.path); }

 private:
  Folder cache_;
};

TEST_F(Automatic, APlanThatSeldomRunsSearchesAndCompilesNothing) {
  plan_rows(60);
  for (int turn = 0; turn < 5; ++turn) EXPECT_TRUE(runs_on_general_kernels());
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  EXPECT_FALSE(has_cached_anything());
}

TEST_F(Automatic, APlanThatRunsOftenIsSpecialisedAndSoAreOtherBatchesAtOnce) {
  const int loads = mock::loads_by_other_threads();
  plan_rows(66);
  EXPECT_TRUE(specialises());
  EXPECT_EQ(mock::loads_by_other_threads(), loads);
  for (int more = 1; more < 60; ++more) {
    plan_rows(66, 1000 * more);
    EXPECT_FALSE(runs_on_general_kernels());
  }
}

TEST_F(Automatic, PlansThatEachRunOnceAddUpToACompile) {
  int more = 0;
  EXPECT_TRUE(eventually([&] {
    plan_rows(70, ++more);
    return !runs_on_general_kernels();
  }));
}

TEST_F(Automatic, ASignalOfAnotherLengthHasItsKernelAtOnce) {
  const std::vector<std::function<Operation(std::int64_t)>> operations{
      [](std::int64_t samples) {
        return Convolution{.signal = {samples / 100}, .filter = {500}, .signal_batch = {900}};
      },
      [](std::int64_t samples) { return Convolution{.signal = {samples}, .filter = {255}, .signal_batch = {8}}; },
      [](std::int64_t samples) {
        return Stft{.samples = samples, .window = std::vector(400, 1.0), .hop = 160, .batch = {8}};
      }};
  void* input = allocate(32 << 20);
  void* output = allocate(32 << 20);
  for (const auto& operation : operations) {
    const Pipeline tuned(operation(100300), {.effort = Effort::tuned});
    for (const std::int64_t samples : {100100, 100237, 100417}) {
      Pipeline other(operation(samples));
      if (std::holds_alternative<Convolution>(operation(samples))) other.set_filter(data);
      other.execute(input, output);
      EXPECT_FALSE(mock::last_launch_was_general()) << other.explain();
    }
  }
}

TEST_F(Automatic, AGraphCapturesSpecialisedKernels) {
  plan_rows(72);
  EXPECT_TRUE(runs_on_general_kernels());
  EXPECT_TRUE(mock::is_intact(captured_run()));
  EXPECT_FALSE(mock::last_launch_was_general());
}

TEST_F(Automatic, ACompileOutlivesItsPlan) {
  start_compiling(78);
  plan_rows(78, 1);
  EXPECT_TRUE(specialises());
}

TEST_F(Automatic, WhatAnotherProcessCompiledIsThereAtOnce) {
  const pid_t child = fork();
  if (child == 0) {
    plan_rows(90);
    _exit(specialises() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  ASSERT_EQ(status, 0);
  plan_rows(90);
  EXPECT_FALSE(runs_on_general_kernels());
}

TEST_F(Automatic, AFailedCompileCostsOnlySpeed) {
  const auto run_without_compiler = [&] {
    setenv("FUSEFFT_NVRTC", "/none", 1);
    setenv("FUSEFFT_LOG", "1", 1);
    start_compiling(80);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    const bool is_whole = runs_on_general_kernels() && mock::is_intact(captured_run());
    std::exit(is_whole && !HasFailure() ? 7 : 1);
  };
  EXPECT_EXIT(run_without_compiler(), testing::ExitedWithCode(7), "stays on general kernels: cannot load NVRTC");
}

TEST_F(Automatic, TheProcessMayExitAtAnyPointOfACompile) {
  const auto leave_after = [&](int milliseconds) {
    start_compiling(84);
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
    std::exit(7);
  };
  for (const int milliseconds : {0, 3, 10, 30, 100, 300})
    EXPECT_EXIT(leave_after(milliseconds), testing::ExitedWithCode(7), "");
}

TEST_F(Automatic, AForkLeavesBothProcessesAbleToCompile) {
  start_compiling(88);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    setenv("FUSEFFT_EFFORT", "tuned", 1);
    plan_rows(88);
    _exit(runs_on_general_kernels() || HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(specialises());
}

}  // namespace
}  // namespace fusefft::test
