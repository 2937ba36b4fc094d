// Executions that may run at once. The passes of 512x512 meet in the L2 cache, through counters in the work area.
#include "fixture.hpp"

namespace fusefft::test {
namespace {

/// The parameter says whether the caller brings the work area, as CuPy does: one for the plan.
class Overlapping : public OnMockDriver, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    OnMockDriver::SetUp();
    EXPECT_CUFFT(cufftSetAutoAllocation(plan, GetParam() ? 0 : 1));
    const std::size_t bytes = plan_images(512);
    if (GetParam()) {
      EXPECT_CUFFT(cufftSetWorkArea(plan, allocate(bytes)));
    }
  }

  void TearDown() override {
    EXPECT_EQ(mock::races(), races_before_);
    OnMockDriver::TearDown();
  }

 private:
  int races_before_ = mock::races();
};

INSTANTIATE_TEST_SUITE_P(WorkAreas, Overlapping, testing::Bool());

TEST_P(Overlapping, StreamsDoNotRaceAndTakeBoundedMemory) {
  const std::size_t before = mock::allocated_bytes();
  for (int turn = 0; turn < 500; ++turn) EXPECT_CUFFT(run_on(turn % 2 == 0 ? first : new_stream()));
  EXPECT_LE(mock::allocated_bytes() - before, 512 << 20);
}

TEST_P(Overlapping, StreamsTakeTurnsIfMemoryIsShort) {
  mock::set_free_bytes(0);
  for (CUstream stream : {first, second, first}) EXPECT_CUFFT(run_on(stream));
  mock::set_free_bytes(std::size_t{80} << 30);
}

TEST_P(Overlapping, GraphsRaceNeitherWithEachOtherNorWithStreams) {
  EXPECT_CUFFT(run_on(first));
  captured_run();
  captured_run();
  EXPECT_CUFFT(run_on(first));
}

TEST_P(Overlapping, BranchesOfAGraphDoNotRace) {
  capture(first, [&] {
    CUevent fork = nullptr;
    cuEventCreate(&fork, 0);
    cuEventRecord(fork, first);
    cuStreamWaitEvent(second, fork, 0);
    for (CUstream stream : {first, second, first, second}) EXPECT_CUFFT(run_on(stream));
  });
}

TEST_P(Overlapping, CapturingAgainAndAgainTakesNoMoreMemory) {
  cuGraphDestroy(captured_run());
  const std::size_t before = mock::allocated_bytes();
  for (int turn = 0; turn < 20; ++turn) cuGraphDestroy(captured_run());
  EXPECT_EQ(mock::allocated_bytes(), before);
}

TEST_P(Overlapping, WhatAGraphUsesLivesAsLongAsItDoes) {
  CUgraph graph = captured_run();
  EXPECT_CUFFT(cufftDestroy(plan));
  // A plan that cannot be made frees all that can be freed.
  const auto free_the_rest = [&] {
    mock::set_free_bytes(0);
    EXPECT_EQ(cufftPlan1d(&plan, (1 << 24) + 3, CUFFT_Z2Z, 1), CUFFT_ALLOC_FAILED);
    mock::set_free_bytes(std::size_t{80} << 30);
  };
  free_the_rest();
  EXPECT_TRUE(mock::is_intact(graph));
  const std::size_t held = mock::allocated_bytes();
  cuGraphDestroy(graph);
  free_the_rest();
  EXPECT_LT(mock::allocated_bytes(), held);
}

}  // namespace
}  // namespace fusefft::test
