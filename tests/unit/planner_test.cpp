#include "planner/planner.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include <gmock/gmock.h>

#include "cli/shapes.hpp"
#include "gpu/drafts.hpp"
#include "gpu/gpu_backend.hpp"
#include "harness/targets.hpp"
#include "harness/trial_maker.hpp"
#include "planner/describe.hpp"
#include "problem/factors.hpp"
#include "problem/footprint.hpp"
#include "problem/validate.hpp"

namespace fusefft::test {
namespace {

using planner::GpuModel;
using planner::Method;
using planner::Recipe;

Recipe recipe_for(const Trial& trial, std::string_view gpu = "H100") {
  return planner::choose_recipe(transform_of(trial), planner::model_named(gpu));
}

Method method_of(const Recipe& recipe) { return recipe.sweeps.front().trips.front().passes.front().job.method; }

const kernel::Shape& first_shape(const Recipe& recipe) { return recipe.sweeps.front().trips.front().first_shape(); }

std::vector<cli::ShapeRow> benchmark_shapes() { return cli::read_shapes(SOURCE_ROOT "/bench/shapes.tsv"); }

testing::AssertionResult fits(const Recipe& recipe, const GpuModel& gpu) {
  for (const planner::Sweep& sweep : recipe.sweeps) {
    for (const planner::Trip& trip : sweep.trips) {
      const kernel::Shape& shape = trip.first_shape();
      if (shape.threads > 1024 || shape.threads * shape.resident_blocks > gpu.threads_per_multiprocessor ||
          shape.resident_blocks > gpu.blocks_per_multiprocessor || trip.shared_bytes() > gpu.shared_bytes_per_block ||
          trip.blocks() > INT_MAX || shape.cluster.blocks > gpu.cluster_blocks) {
        return testing::AssertionFailure() << "past the limits of " << gpu.name << ":\n" << describe(recipe);
      }
    }
  }
  return testing::AssertionSuccess();
}

TEST(Planner, SmoothLengthsThatFitABlockTakeOneTrip) {
  for (const Kind kind : {c2c, r2c, c2r}) {
    for (const int length : {2, 56, 1001, 2431, 4096, 15625}) {
      EXPECT_EQ(recipe_for(packed(kind, f32, {length}, 10000)).trips(), 1) << length;
    }
  }
}

TEST(Planner, PrimeWithSmoothPredecessorIsOneRaderPass) {
  const Recipe recipe = recipe_for(packed(c2c, f32, {4801}, 10000));
  EXPECT_EQ(method_of(recipe), Method::rader);
  EXPECT_EQ(recipe.trips(), 1);
}

TEST(Planner, OtherAwkwardLengthsAreOneBluesteinPass) {
  for (const int length : {74, 509, 10007}) {
    const Recipe recipe = recipe_for(packed(c2c, f32, {length}, 10000));
    EXPECT_EQ(method_of(recipe), Method::bluestein) << length;
    EXPECT_EQ(recipe.trips(), 1) << length;
  }
}

TEST(Planner, LengthsThatNeedBluesteinShareKernels) {
  std::vector<Transform> transforms;
  for (std::int64_t length = 1400; length < 2048; ++length) {
    if (is_smooth(length) || is_smooth(length - 1)) continue;
    transforms.push_back(
        validate(Problem::packed(Kind::complex_to_complex, Precision::float32, {length}, 10000), {}).front());
  }
  EXPECT_GT(transforms.size(), 200);
  EXPECT_LE(gpu::sources_for(transforms, planner::model_named("H100")).size(), 7);
}

TEST(Planner, LargeBatchesOfOneLengthShareAKernel) {
  std::vector<Transform> transforms;
  for (std::int64_t batch = 20000; batch < 3000000; batch += batch / 3) {
    transforms.push_back(
        validate(Problem::packed(Kind::complex_to_complex, Precision::float32, {1024}, batch), {}).front());
  }
  EXPECT_EQ(gpu::sources_for(transforms, planner::model_named("H100")).size(), 1);
}

TEST(Planner, RowsThatBecomeColumnsTakeOneTrip) {
  for (const Kind kind : {c2c, r2c}) {
    EXPECT_EQ(recipe_for({.kind = kind, .layout = {.axes = {{4096, 1, 4096}}, .batch = {{4096, 4096, 1}}}}).trips(), 1);
  }
}

TEST(Planner, SmallAxesShareABlock) {
  for (const Trial& trial : {packed(c2c, f32, {64, 64}, 10000), packed(r2c, f32, {16, 16, 16}, 10000)}) {
    const Recipe recipe = recipe_for(trial);
    EXPECT_EQ(recipe.trips(), 1) << trial;
    EXPECT_EQ(first_shape(recipe).cluster.blocks, 1) << trial;
  }
}

TEST(Planner, WhatFitsAClusterTakesOneTripAndNoWorkArea) {
  for (const Trial& trial : {packed(c2c, f32, {256, 256}, 1000), packed(c2c, f32, {65536}, 1000, true),
                             packed(c2c, f64, {16384}, 1000), packed(c2c, f32, {32, 32, 32}, 1000)}) {
    const Recipe recipe = recipe_for(trial);
    EXPECT_EQ(recipe.trips(), 1) << trial;
    EXPECT_GT(first_shape(recipe).cluster.blocks, 1) << trial;
    EXPECT_EQ(recipe.work_bytes(), 0) << trial;
  }
}

TEST(Planner, WithoutClustersPassesMeetInTheCache) {
  for (const Trial& trial : {packed(c2c, f32, {256, 256}, 1000), packed(r2c, f32, {131072}, 1000)}) {
    const Recipe recipe = recipe_for(trial, "A100");
    EXPECT_EQ(recipe.trips(), 1) << trial;
    EXPECT_EQ(first_shape(recipe).meeting, kernel::Meeting::cache) << trial;
  }
}

TEST(Planner, AFewMegabytesTakeOneTripAndTheirWorkAreaHardlyGrowsWithTheBatch) {
  for (const Kind kind : {c2c, r2c, c2r}) {
    const Recipe few = recipe_for(packed(kind, f32, {1 << 19}, 100, true));
    const Recipe many = recipe_for(packed(kind, f32, {1 << 19}, 10000, true));
    EXPECT_EQ(many.trips(), 1);
    EXPECT_LT(many.work_bytes(), few.work_bytes() + (1 << 20));
  }
}

TEST(Planner, LargeVolumesAndLongAxesTakeTwoTrips) {
  for (const Kind kind : {c2c, r2c, c2r}) {
    for (const Lengths& lengths : {Lengths{256, 256, 256}, Lengths{512, 512, 512}, Lengths{1 << 24}}) {
      Trial trial = packed(kind, f32, lengths, 4);
      trial.may_overwrite_input = true;
      EXPECT_EQ(recipe_for(trial).trips(), 2) << trial;
    }
  }
}

TEST(Planner, ASmallCacheTakesMoreTrips) {
  const Trial trial = packed(c2c, f32, {1024, 1024}, 64);
  EXPECT_EQ(recipe_for(trial, "H100").trips(), 1);
  EXPECT_EQ(recipe_for(trial, "T4").trips(), 2);
}

TEST(Planner, BatchesPastTheGridLimitGoInParts) {
  const GpuModel& gpu = planner::model_named("H100");
  EXPECT_TRUE(fits(recipe_for(packed(c2c, f32, {2}, std::int64_t{1} << 39)), gpu));
}

TEST(Planner, WorkAreaIsNoLargerThanTheDataAndAtMost32MiBWhereCufftNeedsNone) {
  for (const cli::ShapeRow& shape : benchmark_shapes()) {
    for (const Transform& transform : validate(shape.problem(), {.may_overwrite_input = true})) {
      const auto bytes = static_cast<std::int64_t>(gpu::outline(transform, planner::model_named("H100")).work_bytes);
      const std::int64_t data = std::max(footprint(transform, Side::input).end, footprint(transform, Side::output).end);
      if (std::ranges::all_of(shape.lengths, is_smooth)) {
        EXPECT_LE(bytes, data) << shape.text();
      }
      if (std::ranges::max(shape.lengths) <= 32768) {
        EXPECT_LE(bytes, 32 << 20) << shape.text();
      }
    }
  }
}

TEST(Planner, CountersAndPaddingNeverTakeTheWorkAreaPastTheData) {
  for (const std::int64_t length : {44100, 1000000, 1 << 24}) {
    for (std::int64_t batch = 1; batch * length < 20000000; batch += 1 + batch / 4) {
      EXPECT_LE(recipe_for(packed(c2c, f32, {length}, batch, true), "A100").work_bytes(), 8 * length * batch) << length;
    }
  }
}

TEST(Planner, TheWorkAreaOfGeneralKernelsHasRoomForTheBestSchedule) {
  const GpuModel& gpu = planner::model_named("H100");
  for (const cli::ShapeRow& shape : benchmark_shapes()) {
    for (const Transform& transform : validate(shape.problem(), {.may_overwrite_input = true})) {
      const gpu::Draft draft = gpu::draft_of(transform, gpu);
      EXPECT_LE(draft.draw({gpu}).value_or(Blueprint{}).work_bytes,
                gpu::outline(transform, gpu, Effort::quick).work_bytes)
          << shape.text();
    }
  }
}

TEST(Planner, TheLeastWorkAreaIsNoneUpToLength4096) {
  for (const int length : {2039, 4093, 4096}) {
    Transform transform = transform_of(packed(c2c, f64, {length}, 1, true));
    transform.least_work_area = true;
    EXPECT_EQ(planner::choose_recipe(transform, planner::model_named("H100")).work_bytes(), 0) << length;
  }
}

/// Each pass that is more than a copy, in the order that they run.
std::vector<std::vector<planner::Radices>> radices_of(const Recipe& recipe) {
  std::vector<std::vector<planner::Radices>> passes;
  int trips = -1;
  for (const planner::Sweep& sweep : recipe.sweeps) {
    if (std::exchange(trips, sweep.earlier_trips) == sweep.earlier_trips) continue;  // another part of the batch
    for (const planner::Trip& trip : sweep.trips) {
      for (const planner::Pass& pass : trip.passes) {
        if (point_count(pass.job.axes) > 1) passes.push_back(pass.job.radices);
      }
    }
  }
  return passes;
}

TEST(Planner, EveryScheduleHasTheSamePassesInTheSameOrder) {
  const GpuModel& whole = planner::model_named("H100");
  for (const GpuModel& gpu :
       {whole, planner::model_named("T4"), cramped_model(whole), clustered_model(whole), chained_model(whole)}) {
    planner::Resources general = gpu;
    general.has_only_general_kernels = true;
    TrialMaker maker(gpu.shared_bytes_per_block + gpu.cluster_blocks, 30000000);
    for (int count = 0; count < 1000; ++count) {
      const Trial trial = maker.next();
      const Recipe recipe = planner::choose_recipe(transform_of(trial), general);
      EXPECT_TRUE(fits(recipe, gpu)) << trial;
      EXPECT_EQ(radices_of(planner::choose_recipe(transform_of(trial), gpu)), radices_of(recipe)) << trial;
    }
  }
}

class EveryGpu : public testing::TestWithParam<GpuModel> {};

TEST_P(EveryGpu, BenchmarkShapesKeepWithinItsLimits) {
  for (const cli::ShapeRow& shape : benchmark_shapes()) {
    for (const Transform& transform : validate(shape.problem(), {})) {
      EXPECT_TRUE(fits(planner::choose_recipe(transform, GetParam()), GetParam())) << shape.text();
    }
  }
}

TEST_P(EveryGpu, LengthsOfEverySizeKeepWithinItsLimits) {
  int turn = 0;
  for (std::int64_t length = 1; length < std::int64_t{1} << 32; length += length / 5 + 1, ++turn) {
    const Trial trial = packed(std::array{c2c, r2c, c2r}.at(turn % 3), turn % 2 == 0 ? f32 : f64, {length}, 3);
    EXPECT_TRUE(fits(planner::choose_recipe(transform_of(trial), GetParam()), GetParam())) << trial;
  }
}

INSTANTIATE_TEST_SUITE_P(Planner, EveryGpu,
                         testing::ValuesIn(planner::known_models().begin(), planner::known_models().end()),
                         [](const auto& each) { return each.param.name; });

TEST(Planner, CountsOnceTheTablesThatThePartsOfABatchShare) {
  constexpr std::int64_t chirp_and_filter = (1000003 + (1 << 21)) * sizeof(std::complex<float>);
  for (const std::int64_t batch : {1, 67}) {
    const Problem problem = Problem::packed(Kind::complex_to_complex, Precision::float32, {1000003}, batch);
    const std::int64_t bytes = gpu::outline(validate(problem, {}).front(), planner::model_named("H100")).table_bytes;
    EXPECT_GE(bytes, chirp_and_filter);
    EXPECT_LT(bytes, chirp_and_filter + (1 << 20));
  }
}

}  // namespace
}  // namespace fusefft::test
