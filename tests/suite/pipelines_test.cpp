// The ways through a pipeline that random draws seldom take.
#include <array>

#include <gmock/gmock.h>

#include "harness/pipeline_trial.hpp"
#include "harness/targets.hpp"

namespace fusefft::test {
namespace {

using testing::HasSubstr;

TEST_P(OnTarget, EveryCosineAndSineTransformMatchesItsDefinition) {
  int turn = 0;
  for (const int type : {1, 2, 3, 4}) {
    for (const bool is_sine : {false, true}) {
      // The inverse of types 2 and 3 is the other one, and that of the rest is the same.
      const Norm norm = std::array{Norm::ortho, Norm::backward, Norm::ortho, Norm::forward}.at(turn++ % 4);
      EXPECT_TRUE(is_right(Dct{.type = type, .is_sine = is_sine, .norm = norm, .lengths = {15, 24}, .batch = {2}}));
    }
  }
}

TEST_P(OnTarget, ThePlanesOfACosineTransformMeetInTheCache) {
  for (Dct dct : {Dct{.lengths = {32, 40}, .batch = {23}}, Dct{.type = 4, .is_sine = true, .lengths = {24, 32, 32}},
                  Dct{.direction = Direction::inverse, .lengths = {23, 32, 40}, .batch = {2}}}) {
    if (dct.direction == Direction::inverse && !GetParam().is_quick()) add_code(dct.store, true, f32);
    if (GetParam().name == "chained") {
      EXPECT_THAT(Pipeline(dct, options()).explain(), HasSubstr("L2 cache"));
    }
    EXPECT_TRUE(is_right(dct));
  }
}

TEST_P(OnTarget, LongColumnsAreFilteredWithOneImageForSeveralFilters) {
  EXPECT_TRUE(
      is_right(Convolution{.signal = {1024, 14}, .filter = {300, 2}, .mode = Mode::circular, .filter_batch = {3}}));
}

TEST_P(OnTarget, LongFiltersTakeSeveralPassesWhereTheyMust) {
  for (const bool is_complex : {false, true}) {
    const Convolution convolution{.is_complex = is_complex,
                                  .signal = {1024},
                                  .filter = {600},
                                  .mode = Mode::circular,
                                  .signal_batch = {11, 2},
                                  .filter_batch = {11, 1}};
    if (GetParam().name == "cramped" || GetParam().name == "chained") {
      EXPECT_THAT(Pipeline(convolution, options()).explain(),
                  HasSubstr(GetParam().name == "chained" ? "L2 cache" : "pass 3"));
    }
    EXPECT_TRUE(is_right(convolution));
  }
}

TEST_P(OnTarget, ACorrelationWithALongFilterIsRight) {
  EXPECT_TRUE(is_right(Convolution{.precision = f64, .signal = {3000}, .filter = {2500}, .correlates = true}));
}

TEST_P(OnTarget, AFilterOfThreeFactorsIsRight) {
  const Convolution convolution{
      .precision = f64, .signal = {17L * 17 * 17}, .filter = {2500}, .mode = Mode::circular, .correlates = true};
  if (GetParam().name == "cramped") {
    EXPECT_THAT(Pipeline(convolution, options()).explain(), HasSubstr("trips to memory: 5"));
  }
  EXPECT_TRUE(is_right(convolution));
}

TEST_P(OnTarget, ALongSignalSlidesPastAShortFilter) {
  for (const Mode mode : {Mode::full, Mode::same, Mode::valid, Mode::circular}) {
    const Convolution convolution{
        .signal = {20011}, .filter = {12}, .mode = mode, .correlates = mode == Mode::circular, .filter_batch = {2}};
    EXPECT_THAT(Pipeline(convolution, options()).explain(),
                testing::ContainsRegex("filter of (length )?(128|256|512) as"));
    EXPECT_TRUE(is_right(convolution));
  }
}

TEST_P(OnTarget, ImagesGoAFewAtATimeEachWithItsFilter) {
  const Convolution convolution{
      .signal = {40, 50}, .filter = {9, 20}, .mode = Mode::same, .signal_batch = {7}, .filter_batch = {7}};
  if (GetParam().name == "cramped") {
    EXPECT_THAT(Pipeline(convolution, options()).explain(), HasSubstr("of 7 batch entries at a time"));
  }
  EXPECT_TRUE(is_right(convolution));
}

TEST_P(OnTarget, RowsOfZerosAreSkipped) {
  for (const Kind kind : {c2c, r2c, c2r}) {
    Fft fft{.kind = kind, .lengths = {128, 96}, .batch = {3}};
    (kind == c2r ? fft.output_parts : fft.input_parts) = {{.length = 10, .start = 3, .centred = true}, {.length = 40}};
    if (GetParam().name == "cramped" || GetParam().name == "portable") {
      EXPECT_THAT(Pipeline(fft, options()).explain(), HasSubstr("step 2"));
    }
    EXPECT_TRUE(is_right(fft));
  }
}

TEST_P(OnTarget, SubnormalPowersAddUp) {
  // The spectrum of an impulse is flat, so each term is 2^-128.
  std::vector<std::complex<float>> impulses(std::size_t{128} * 16);
  for (std::size_t index = 0; index < impulses.size(); index += 16) impulses[index] = 0x1p-64F;
  Options chosen = options();
  chosen.own_work_area = true;
  const Pipeline plan(Fft{.lengths = {16}, .batch = {128}, .summed = 0, .store = {.form = Form::power}}, chosen);
  Buffer<float> sums(16, chosen.device);
  plan.execute(Buffer(impulses, chosen.device), sums);
  EXPECT_THAT(sums.to_vector(), testing::Each(0x1p-121F));
}

TEST_P(OnTarget, ALongSumIsAsAccurateAsAShortOne) {
  EXPECT_TRUE(is_right(Fft{.kind = r2c,
                           .lengths = {32},
                           .batch = {5003},
                           .summed = 0,
                           .load = {.storage = Storage::int8},
                           .store = {.form = Form::power}}));
}

TEST_P(OnTarget, OverlappingWindowedFramesAreSummed) {
  EXPECT_TRUE(is_right(Fft{.kind = r2c,
                           .lengths = {400},
                           .batch = {3, 9},
                           .summed = 1,
                           .load = {.strides = {2000, 160, 1}, .factors = {.shape = {400}}},
                           .store = {.form = Form::power}}));
}

TEST_P(OnTarget, LaterRowsArePrefetchedWithinTheArray) {
  EXPECT_TRUE(is_right(
      Fft{.lengths = {256}, .batch = {150}, .input_parts = {{.length = 131}}, .load = {.storage = Storage::int16}}));
  EXPECT_TRUE(is_right(Stft{.samples = 9001, .window = std::vector(256, 1.0), .hop = 50}));
}

TEST_P(OnTarget, LinkedCodeServesAPipelineAsSourceDoes) {
  if (GetParam().compile_callback == nullptr) GTEST_SKIP() << "it links no code";
  // What `add_code` stands for, at the indices 0 to 299 of an array of one dimension.
  Dct dct{.lengths = {300}};
  add_code(dct.load, true, f32);
  dct.load.code = {
      .linked = std::make_shared<LinkedCallback>(LinkedCallback{.name = "load", .code = GetParam().compile_callback(R"(
float load(void* data, unsigned long long offset, void*, void*) {
  return static_cast<float*>(data)[offset] * 0.75F * (1 + offset % 5);
}
)")})};
  EXPECT_TRUE(is_right(dct));
}

}  // namespace
}  // namespace fusefft::test
