// Passes that share a launch. The targets for them make every one of these small transforms meet their way.
#include <array>
#include <functional>
#include <numeric>

#include <gmock/gmock.h>

#include "harness/targets.hpp"

namespace fusefft::test {
namespace {

#define TEST_MEETING(name)                                                                 \
  void name(const Target& target, const std::function<void(const Trial&)>& check);         \
  TEST_P(OnTarget, name) {                                                                 \
    if (GetParam().meeting.empty()) GTEST_SKIP() << "it leaves the choice to the planner"; \
    name(GetParam(), [&](const Trial& trial) {                                             \
      EXPECT_THAT(description_of(trial), testing::HasSubstr(GetParam().meeting)) << trial; \
      EXPECT_TRUE(is_right(trial));                                                        \
    });                                                                                    \
  }                                                                                        \
  void name([[maybe_unused]] const Target& target, const std::function<void(const Trial&)>& check)

/// More than a ring holds, and a prime, so that the last slab is short.
constexpr std::int64_t batch = 23;

void check_each_kind_and_placement(const Lengths& lengths, Precision precision,
                                   const std::function<void(const Trial&)>& check) {
  for (const Kind kind : {c2c, r2c, c2r}) {
    for (const bool in_place : {false, true}) {
      Trial trial = packed(kind, precision, lengths, batch, in_place);
      trial.direction = in_place ? Direction::inverse : Direction::forward;
      trial.scale = 0.5;
      check(trial);
    }
  }
}

TEST_MEETING(PlanesMeet) { check_each_kind_and_placement({32, 48}, f32, check); }
TEST_MEETING(OddPlanesMeetWithSpareLines) { check_each_kind_and_placement({35, 27}, f64, check); }
TEST_MEETING(VolumesMeet) { check_each_kind_and_placement({9, 10, 14}, f32, check); }
TEST_MEETING(TheFactorsOfALongAxisMeet) { check_each_kind_and_placement({1680}, f32, check); }
TEST_MEETING(TheFactorsOfAnOddAxisMeet) { check_each_kind_and_placement({1225}, f32, check); }

TEST_MEETING(PaddedAndReversedEntriesMeet) {
  for (const Kind kind : {c2c, r2c, c2r}) {
    check({.kind = kind,
           .layout = {.axes = {{40, 33, -70}, {30, -1, 2}}, .batch = {{5, -7000, 3000}, {5, 1400, 15001}}}});
  }
}

TEST_MEETING(ColumnsMeetSideBySide) {
  if (target.meeting == "L2 cache") GTEST_SKIP() << "a chain takes entries that lie apart";
  for (const Kind kind : {c2c, r2c, c2r}) {
    check({.kind = kind,
           .precision = f64,
           .layout = {.axes = {{kind == c2c ? 176 : 264, 23, 21}}, .batch = {{2, 12000, 11000}, {21, 1, 1}}}});
  }
  check({.layout = {.axes = {{512, 32, 32}}, .batch = {{32, 1, 1}}}, .in_place = true});
}

TEST_MEETING(SixteenBitsMeetAsFloats) {
  for (const Kind kind : {c2c, r2c, c2r}) {
    Trial trial = packed(kind, f32, kind == c2c ? Lengths{1024} : Lengths{32, 64}, batch);
    trial.storage = kind == r2c ? Storage::bfloat16 : Storage::float16;
    check(trial);
  }
}

TEST_MEETING(PassesWithCallbacksMeet) {
  for (const Kind kind : {c2c, r2c, c2r}) {
    Trial trial = packed(kind, f32, kind == c2c ? Lengths{30, 30} : Lengths{1680}, batch);
    trial.load = trial.store = [&](const Trial& own, Side side) { return linked_callback(target, own, side); };
    check(trial);
  }
}

TEST_MEETING(ConvolutionsAndThreeFactorsMeetInTheCache) {
  if (target.meeting != "L2 cache") GTEST_SKIP() << "a cluster takes two plain passes";
  for (const Kind kind : {c2c, r2c, c2r}) {
    check(packed(kind, f32, {37, 47}, batch));  // Rader and Bluestein
    check(packed(kind, f32, {509}, batch, kind == c2c));
    check(packed(kind, f64, {4096}, 5, kind == r2c));
    check(packed(kind, f64, {10000}, 3, kind == r2c));
  }
}

/// Entries of real sizes, in batches that the GPU's own planner has meet in a cluster or in its cache.
TEST_P(OnTarget, LargeBatchesMeetAsThePlannerLikes) {
  if (GetParam().name != "whole" && GetParam().name != "as_a100") GTEST_SKIP() << "it takes a whole GPU";
  int turn = 0;
  for (const Lengths& lengths : std::vector<Lengths>{{44100}, {65536}, {20011}, {320, 320}, {270, 720}, {48, 48, 48}}) {
    const std::int64_t points = std::accumulate(lengths.begin(), lengths.end(), 1L, std::multiplies{});
    const Kind kind = std::array{c2c, r2c, c2r, c2c}.at(turn % 4);
    const Trial trial = packed(kind, f32, lengths, ((kind == c2c ? 5 : 10) << 20) / points, turn++ % 2 == 1);
    EXPECT_THAT(description_of(trial), testing::HasSubstr("trips to memory: 1")) << trial;
    EXPECT_TRUE(is_right(trial));
  }
}

}  // namespace
}  // namespace fusefft::test
