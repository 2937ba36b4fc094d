// Strides, placement and awkward values.
#include <limits>

#include "harness/targets.hpp"

namespace fusefft::test {
namespace {

Trial strided(Kind kind, std::vector<Axis> axes, std::vector<Axis> batch, bool in_place = false) {
  return {.kind = kind, .layout = {.axes = std::move(axes), .batch = std::move(batch)}, .in_place = in_place};
}

TEST_P(OnTarget, ColumnsLeaveTheGapsBetweenRows) {
  const std::int64_t length = emulated() ? 256 : 4096;
  const std::int64_t columns = emulated() ? 20 : 1024;
  EXPECT_TRUE(is_right(strided(c2c, {{length, columns + 4, columns + 4}}, {{columns, 1, 1}})));
  EXPECT_TRUE(is_right(strided(c2c, {{length, columns + 4, columns + 4}}, {{columns, 1, 1}}, true)));
}

TEST_P(OnTarget, TransformsAlongEachAxisOfAVolume) {
  const std::int64_t side = emulated() ? 12 : 128;
  const std::vector<Axis> volume{{side, side * side, side * side}, {side, side, side}, {side, 1, 1}};
  for (int along = 0; along < 3; ++along) {
    std::vector<Axis> others = volume;
    others.erase(others.begin() + along);
    EXPECT_TRUE(is_right(strided(c2c, {volume[along]}, others)));
  }
}

TEST_P(OnTarget, TransposesWhileItTransforms) {
  for (const bool in_place : {false, true}) {
    EXPECT_TRUE(is_right(strided(c2c, {{360, 50, 1}}, {{50, 1, 360}}, in_place)));
    EXPECT_TRUE(is_right(strided(r2c, {{360, 50, 1}}, {{50, 1, 181}}, in_place)));
  }
}

TEST_P(OnTarget, TakesReversedViews) {
  for (const Kind kind : {c2c, r2c, c2r}) EXPECT_TRUE(is_right(strided(kind, {{600, -1, -1}}, {{7, -600, 600}})));
}

TEST_P(OnTarget, TakesOverlappingAndRepeatedInput) {
  EXPECT_TRUE(is_right(strided(r2c, {{400, 1, 1}}, {{9, 160, 201}})));
  EXPECT_TRUE(is_right(strided(c2c, {{16, 1, 1}}, {{9, 0, 16}}, true)));
  Trial windows = strided(c2r, {{37, 3, 10}, {10, 1, 1}}, {{4, 2, 370}});
  windows.may_overwrite_input = true;
  EXPECT_TRUE(is_right(windows));
}

TEST_P(OnTarget, TakesAnOddRealPitch) {
  EXPECT_TRUE(is_right(strided(r2c, {{8, 1, 1}}, {{33, 9, 5}})));
  EXPECT_TRUE(is_right(strided(c2r, {{8, 1, 1}}, {{33, 5, 9}})));
}

TEST_P(OnTarget, TransformsUnpaddedRealRowsInPlace) {
  EXPECT_TRUE(is_right(strided(r2c, {{64, 1, 1}}, {{100, 64, 33}}, true)));
  EXPECT_TRUE(is_right(strided(c2r, {{64, 1, 1}}, {{100, 33, 64}}, true)));
}

TEST_P(OnTarget, TakesManyAxes) {
  std::vector<Axis> axes;
  for (std::int64_t input = 1, output = 1; axes.size() < 9; input = 2 * input + 1, output *= 2) {
    axes.push_back({2, input, output});
  }
  EXPECT_TRUE(is_right(strided(c2c, axes, {})));
  EXPECT_TRUE(is_right(strided(c2c, {axes.front()}, {axes.begin() + 1, axes.end()})));
}

TEST_P(OnTarget, ScalesOnce) {
  for (const Kind kind : {c2c, r2c, c2r}) {
    Trial trial = packed(kind, f32, {37, 10}, 5);
    trial.scale = -0.37;
    EXPECT_TRUE(is_right(trial));
  }
}

TEST_P(OnTarget, ComplexToRealMayUseItsInputWhenAllowed) {
  Trial trial = packed(c2r, f32, {37, 10}, 5);
  trial.may_overwrite_input = true;
  EXPECT_TRUE(is_right(trial));
}

TEST_P(OnTarget, ComplexToRealIgnoresTheImaginaryPartsOfTheEndBins) {
  for (const int length : {8, 74, 127, 400, 1001, 4096}) {
    Trial trial = packed(c2r, f32, {length}, 11);
    trial.edit = [&](std::int64_t entry, std::vector<Exact>& input) {
      const long double junk = entry % 2 == 0 ? 1e30L : std::numeric_limits<long double>::quiet_NaN();
      input.front().imag(junk);
      if (length % 2 == 0) input.back().imag(junk);
    };
    EXPECT_TRUE(is_right(trial));
  }
}

TEST_P(OnTarget, RowsDoNotAffectEachOther) {
  for (const Kind kind : {r2c, c2r}) {
    for (const int length : {400, 1001}) {
      Trial trial = packed(kind, f32, {length}, 11);
      trial.ignored_entry = 2;
      trial.edit = [](std::int64_t entry, std::vector<Exact>& input) {
        if (entry == 2) input[1] = std::numeric_limits<long double>::quiet_NaN();
        for (Exact& value : input) value *= entry == 5 ? 1e20L : 1;
      };
      EXPECT_TRUE(is_right(trial));
    }
  }
}

}  // namespace
}  // namespace fusefft::test
