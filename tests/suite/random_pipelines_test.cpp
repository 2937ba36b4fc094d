// Seeded random operations, with random stages on both sides.
#include <algorithm>
#include <numeric>
#include <random>

#include "harness/pipeline_trial.hpp"
#include "harness/targets.hpp"
#include "pipeline/design.hpp"

namespace fusefft::test {
namespace {

class OperationMaker {
 public:
  OperationMaker(unsigned seed, std::int64_t most_points, Backend& backend, bool takes_code)
      : random_(seed), most_points_(most_points), backend_(backend), takes_code_(takes_code) {}

  Fft fft() {
    Fft fft{.kind = pick({c2c, r2c, c2r}),
            .precision = precision(),
            .direction = direction(),
            .lengths = lengths(most_points_ / 4),
            .batch = batch()};
    if (pick({true, true, false})) fft.input_parts = parts(fft.lengths, fft.kind == c2r);
    if (pick({true, true, false})) fft.output_parts = parts(fft.lengths, fft.kind == r2c);
    if (pick({true, false, false})) {
      const std::int64_t terms = between(1, std::clamp<std::int64_t>(most_points_ / product(fft.lengths), 2, 300));
      fft.summed = static_cast<int>(between(0, std::ssize(fft.batch)));
      fft.batch.insert(fft.batch.begin() + *fft.summed, terms);
      fft.store.form = Form::power;
    }
    return fft;
  }

  Convolution convolution() {
    Convolution made{.is_complex = pick({false, true}),
                     .precision = precision(),
                     .signal = lengths(most_points_ / 8),
                     .mode = pick({Mode::full, Mode::same, Mode::valid, Mode::circular}),
                     .correlates = pick({false, true})};
    const std::int64_t longest = made.signal.size() == 1 ? pick({5, 60, 400}) : pick({3, 7});
    for (const std::int64_t length : made.signal) made.filter.push_back(between(1, std::min(length, longest)));
    if (made.mode != Mode::circular && pick({true, false, false, false})) std::swap(made.signal, made.filter);
    for (const std::int64_t length : batch()) {
      const int shared = pick({0, 1, 2});
      if (shared != 1 || !made.signal_batch.empty()) made.signal_batch.push_back(shared == 1 ? 1 : length);
      if (shared != 2 || !made.filter_batch.empty()) made.filter_batch.push_back(shared == 2 ? 1 : length);
    }
    if (pick({true, true, false})) return made;
    const Shape whole = pipeline::design(made, backend_).main.output.shape;
    made.output_parts = parts({whole.end() - std::ssize(made.signal), whole.end()}, false);
    for (Part& part : made.output_parts) part.centred = false;
    return made;
  }

  Stft stft() {
    Stft made{.is_complex = pick({false, true}),
              .precision = precision(),
              .direction = direction(),
              .centred = pick({false, true}),
              .batch = batch()};
    made.window.resize(between(2, pick({12, 100, 700})));
    std::ranges::generate(made.window, [&] { return static_cast<double>(between(32, 96)) / 64; });
    const std::int64_t window = std::ssize(made.window);
    made.hop = between(window / 5 + 1, window + 2);
    made.fft_length = pick<std::int64_t>({0, window + between(0, window)});
    made.samples = between(window, 4 * window) + 20;
    return made;
  }

  Dct dct() {
    Dct made{.type = pick({1, 2, 3, 4}),
             .is_sine = pick({false, true}),
             .precision = precision(),
             .direction = direction(),
             .norm = pick({Norm::backward, Norm::ortho, Norm::forward}),
             .lengths = lengths(std::min<std::int64_t>(most_points_, 900)),
             .batch = batch()};
    for (std::int64_t& length : made.lengths) length += made.type == 1 && !made.is_sine ? 1 : 0;
    return made;
  }

  /// Also adds to the batch until there are enough results for their error to be typical.
  template <class Each>
  Each with_stages(Each each) {
    pipeline::Design bare = pipeline::design(each, backend_);
    if (product(bare.main.output.shape) < 100) {
      if constexpr (std::is_same_v<Each, Convolution>) {
        each.signal_batch = {100};
        each.filter_batch = {100};
      } else {
        each.batch.push_back(100);
      }
      bare = pipeline::design(each, backend_);
    }
    add_stages(each.load, bare.main.input, each.precision);
    add_stages(each.store, bare.main.output, each.precision);
    if constexpr (std::is_same_v<Each, Convolution>) add_stages(each.filter_load, bare.filter.input, each.precision);
    return each;
  }

 private:
  template <class Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[random_() % values.size()];
  }

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(random_() % (most - least + 1));
  }
  Precision precision() { return pick({f32, f32, f64}); }
  Direction direction() { return pick({Direction::forward, Direction::inverse}); }
  Shape batch() { return pick<Shape>({{}, {3}, {5}, {2, 3}}); }

  Shape lengths(std::int64_t room) {
    Shape made(pick({1, 1, 1, 2, 2, 3}));
    for (std::int64_t& length : made) {
      length = between(1, std::min<std::int64_t>(room, pick({8, 40, 130, made.size() == 1 ? 3000 : 60})));
      room /= length;
    }
    return made;
  }

  std::vector<Part> parts(const Shape& lengths, bool is_half) {
    std::vector<Part> made;
    for (const std::int64_t& length : lengths) {
      const bool is_halved = is_half && &length == &lengths.back();
      const std::int64_t points = is_halved ? length / 2 + 1 : length;
      const auto start = pick<std::int64_t>({0, between(0, points / 3)});
      made.push_back({pick<std::int64_t>({0, between((points - start + 1) / 2, points - start)}), start,
                      !is_halved && pick({false, true})});
    }
    return made;
  }

  /// Nested in a random order, with random gaps and signs.
  Shape strides_for(const Shape& shape) {
    std::vector<std::size_t> order(shape.size());
    std::ranges::iota(order, 0);
    std::ranges::shuffle(order, random_);
    Shape strides(shape.size());
    std::int64_t next = pick({1, 1, 2});
    for (const std::size_t axis : order) {
      strides[axis] = next * pick({1, 1, -1});
      next = next * shape[axis] + pick({0, 0, 3});
    }
    return strides;
  }

  void add_common_stages(auto& stages, const pipeline::Operand& array) {
    if (pick({true, false, false})) stages.strides = strides_for(array.shape);
    if (pick({true, true, false})) return;
    stages.factors = {{array.shape.begin() + between(0, std::ssize(array.shape) - 1), array.shape.end()},
                      !array.staging.stages.has_real_values && pick({false, true})};
    for (std::int64_t& length : stages.factors.shape) length = pick<std::int64_t>({length, length, 1});
  }

  void add_stages(Load& load, const pipeline::Operand& array, Precision precision) {
    add_common_stages(load, array);
    if (pick({takes_code_, false, false, false})) return add_code(load, array.is_real(), precision);
    if (pick({true, false})) load.storage = pick({Storage::float16, Storage::bfloat16, Storage::int8, Storage::int16});
  }

  void add_stages(Store& store, const pipeline::Operand& array, Precision precision) {
    add_common_stages(store, array);
    if (store.form == Form::value && pick({true, false}))
      store.form = pick({Form::magnitude, Form::power, Form::decibels});
    if (pick({takes_code_, false, false, false})) {
      return add_code(store, array.is_real() || store.form != Form::value, precision);
    }
    if (store.form != Form::decibels && pick({true, false, false}))
      store.storage = pick({Storage::float16, Storage::bfloat16});
  }

  std::mt19937 random_;
  std::int64_t most_points_;
  Backend& backend_;
  bool takes_code_;
};

/// Fewer where each one has kernels to compile.
int draws_for(const Target& target) {
  if (target.compile_callback != nullptr) return target.emulated ? 5 : 12;
  return target.emulated ? 15 : 150;
}

// Each target draws its own.
#define TEST_RANDOM_PIPELINES(title, operation)                                                                   \
  TEST_P(OnTarget, title) {                                                                                       \
    const std::string& target = GetParam().name;                                                                  \
    OperationMaker maker(std::accumulate(target.begin(), target.end(), 0U), emulated() ? 6000 : 30000, backend(), \
                         !GetParam().is_quick());                                                                 \
    for (int count = draws_for(GetParam()); count > 0; --count) {                                                 \
      EXPECT_TRUE(is_right(maker.with_stages(maker.operation()))) << "with " << count << " to go";                \
    }                                                                                                             \
  }

TEST_RANDOM_PIPELINES(RandomStagedTransforms, fft)
TEST_RANDOM_PIPELINES(RandomConvolutions, convolution)
TEST_RANDOM_PIPELINES(RandomShortTimeTransforms, stft)
TEST_RANDOM_PIPELINES(RandomCosineAndSineTransforms, dct)

}  // namespace
}  // namespace fusefft::test
