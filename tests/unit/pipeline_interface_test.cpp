// The interface of docs/pipelines.md, on the CPU.
#include <cmath>

#include <fusefft/fusefft.hpp>

#include "harness/expectations.hpp"

namespace fusefft::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

constexpr Precision f64 = Precision::float64;

std::vector<double> result_of(const Operation& operation, const std::vector<double>& input,
                              const std::vector<double>& filter = {}) {
  Pipeline plan(operation, on_cpu);
  if (!filter.empty()) plan.set_filter(filter.data());
  std::vector<double> output(plan.output_size());
  plan.execute(input.data(), output.data());
  return output;
}

auto is_near(const std::vector<double>& expected) { return Pointwise(DoubleNear(1e-7), expected); }

TEST(Pipelines, CosineAndSineTransformsGiveScipysNumbers) {
  const std::vector<double> input{1, 2, -3, 5};
  // Types 1 to 4; then the same with norm="ortho"; then both again for dst.
  // NOLINTBEGIN(modernize-use-std-numbers): as SciPy printed them
  const std::vector<std::vector<double>> expected{{4, 1, 7, -14},
                                                  {10, -3.56420194, 9.89949494, -12.3002628},
                                                  {4.27971177, -2.46542091, 12.9507023, -10.7649931},
                                                  {3.90493083, 1.21158729, 4.33215354, -16.6287708},
                                                  {1.87213947, -0.268159624, 3.87234991, -4.51974451},
                                                  {2.5, -1.26013568, 3.5, -4.34879961},
                                                  {1.65955322, -0.725211312, 4.72521131, -3.65955322},
                                                  {1.38060154, 0.428360794, 1.53164757, -5.87915829},
                                                  {5.15130999, -1.73059961, 12.5882487, -14.2128472},
                                                  {2.74444212, 1.41421356, 11.8519213, -18},
                                                  {3.05051679, 1.97228678, 6.31543253, -12.6063375},
                                                  {7.43149671, -4.45095647, 13.8837145, -6.64863251},
                                                  {1.62898725, -0.547263648, 3.98075376, -4.49449691},
                                                  {0.970306818, 0.5, 4.19028694, -4.5},
                                                  {1.8107536, -0.0349243673, 2.96507563, -5.1892464},
                                                  {2.62743086, -1.57365075, 4.90863434, -2.35064657}};
  // NOLINTEND(modernize-use-std-numbers)
  for (int turn = 0; turn < 16; ++turn) {
    Dct dct{.type = turn % 4 + 1,
            .is_sine = turn >= 8,
            .precision = f64,
            .norm = turn / 4 % 2 == 1 ? Norm::ortho : Norm::backward,
            .lengths = {4}};
    EXPECT_THAT(result_of(dct, input), is_near(expected[turn])) << turn;
    dct.direction = Direction::inverse;
    EXPECT_THAT(result_of(dct, expected[turn]), is_near(input)) << turn;
  }
}

TEST(Pipelines, ConvolutionsGiveScipysNumbers) {
  const auto with = [](Mode mode, bool correlates) {
    return result_of(
        Convolution{.precision = f64, .signal = {5}, .filter = {2}, .mode = mode, .correlates = correlates},
        {1, 2, 3, 4, 5}, {1, 10});
  };
  EXPECT_THAT(with(Mode::full, false), is_near({1, 12, 23, 34, 45, 50}));
  EXPECT_THAT(with(Mode::same, false), is_near({1, 12, 23, 34, 45}));
  EXPECT_THAT(with(Mode::same, true), is_near({10, 21, 32, 43, 54}));
  EXPECT_THAT(with(Mode::valid, true), is_near({21, 32, 43, 54}));
  EXPECT_THAT(with(Mode::circular, false), is_near({51, 12, 23, 34, 45}));
  EXPECT_THAT(with(Mode::circular, true), is_near({21, 32, 43, 54, 15}));
}

TEST(Pipelines, AFilterCanBeReplaced) {
  Pipeline plan(Convolution{.precision = f64, .signal = {2}, .filter = {1}}, on_cpu);
  const Buffer input(std::vector{1.0, 2.0}, Device::cpu);
  Buffer<double> output(2, Device::cpu);
  EXPECT_THAT([&] { plan.execute(input, output); }, fails_with(ErrorCode::invalid_argument, "set_filter"));
  for (const double tap : {3.0, -1.0}) {
    plan.set_filter(Buffer(std::vector{tap}, Device::cpu));
    plan.execute(input, output);
    EXPECT_THAT(output.to_vector(), is_near({tap, 2 * tap}));
  }
}

TEST(Pipelines, TheInverseShortTimeTransformUndoesTheForwardOne) {
  Stft stft{.precision = f64, .samples = 1000, .window = std::vector<double>(100), .hop = 30, .fft_length = 128};
  for (int n = 0; n < 100; ++n) stft.window[n] = std::pow(std::sin(n * std::acos(-1.0) / 100), 2);
  const auto signal = random_values<double>(1000);
  const Pipeline forward(stft, on_cpu);
  EXPECT_THAT(forward.output_shape(), ElementsAre(34, 65));
  std::vector<double> spectra(2 * forward.output_size());
  forward.execute(signal.data(), spectra.data());
  stft.direction = Direction::inverse;
  EXPECT_THAT(result_of(stft, spectra), Pointwise(DoubleNear(1e-14), signal));
}

TEST(Pipelines, TheFarTailsOfAWindowGiveZerosAndNotNoise) {
  for (const double height : {1.0, 1e-25}) {
    Stft stft{.samples = 1024, .window = std::vector<double>(256), .hop = 16, .centred = false};
    for (int n = 0; n < 256; ++n) stft.window[n] = height * std::exp(-std::pow((n - 128) / 12.0, 2) / 2);
    const auto signal = random_values<float>(1024);
    const Pipeline forward(stft, on_cpu);
    std::vector<std::complex<float>> spectra(forward.output_size());
    forward.execute(signal.data(), spectra.data());
    stft.direction = Direction::inverse;
    std::vector<float> back(1024);
    Pipeline(stft, on_cpu).execute(spectra.data(), back.data());
    for (int n = 0; n < 1024; ++n) EXPECT_NEAR(back[n], n < 71 || n > 953 ? 0 : signal[n], 0.01) << n;
  }
}

TEST(Pipelines, NothingSpreadsAlongAnAxisOfOneTap) {
  const std::vector<double> columns =
      result_of(Convolution{.precision = f64, .signal = {2, 3}, .filter = {2, 1}}, {NAN, 1e30, 1, 0, 0, 2}, {1, 10});
  EXPECT_THAT((std::vector{columns[2], columns[5], columns[8]}), is_near({1, 12, 20}));
  const std::vector<double> scaled =
      result_of(Convolution{.precision = f64, .signal = {2}, .filter = {1}}, {NAN, 2}, {3});
  EXPECT_EQ(scaled[1], 6);
}

TEST(Pipelines, TheWorkAreaDoesNotGrowWithALargeBatch) {
  const auto bytes = [](const Shape& signals, const Shape& filters) {
    const Convolution convolution{
        .signal = {200, 200}, .filter = {100, 100}, .signal_batch = signals, .filter_batch = filters};
    return Pipeline(convolution, {.device = Device::cpu, .own_work_area = false}).work_area_bytes();
  };
  EXPECT_LT(bytes({1, 500}, {}), 20 << 20);
  EXPECT_LT(bytes({500}, {500}), 20 << 20);
}

TEST(Pipelines, ADoubleIsRoundedToSixteenBitsOnce) {
  // Just past halfway between two bfloat16 numbers, and exactly halfway as a float.
  const std::vector<std::complex<double>> input{{1 + 0x1p-8 + 0x1p-40, -1 - 0x1p-8 - 0x1p-40},
                                                {1e300, 1 + 0x3p-8 - 0x1p-40}};
  std::vector<std::uint16_t> output(4);
  Pipeline(Fft{.precision = f64, .lengths = {1}, .batch = {2}, .store = {.storage = Storage::bfloat16}}, on_cpu)
      .execute(input.data(), output.data());
  EXPECT_THAT(output, ElementsAre(0x3f81, 0xbf81, 0x7f80, 0x3f81));
}

TEST(Pipelines, MagnitudesAndDecibelsDoNotOverflowOnTheWay) {
  const std::vector<std::complex<float>> input{{3e30F, 4e30F}, {0, 1e-30F}, {0, 0}};
  std::vector<float> output(3);
  Pipeline(Fft{.lengths = {1}, .batch = {3}, .store = {.form = Form::magnitude}}, on_cpu)
      .execute(input.data(), output.data());
  EXPECT_THAT(output, Pointwise(testing::FloatEq(), {5e30F, 1e-30F, 0.0F}));
  Pipeline(Fft{.lengths = {1}, .batch = {3}, .store = {.form = Form::decibels}}, on_cpu)
      .execute(input.data(), output.data());
  EXPECT_THAT(output, Pointwise(testing::FloatEq(), {613.9794F, -600.0F, -INFINITY}));
}

TEST(Pipelines, AnEmptyBatchDoesNothing) {
  for (const Operation& operation :
       std::vector<Operation>{Fft{.lengths = {8}, .batch = {0}}, Dct{.lengths = {8}, .batch = {3, 0}},
                              Convolution{.signal = {8}, .filter = {2}, .signal_batch = {0}},
                              Stft{.samples = 9, .window = {1, 1}, .hop = 1, .batch = {0}}}) {
    const Pipeline plan(operation, on_cpu);
    EXPECT_EQ(plan.output_size(), 0);
    EXPECT_NO_THROW(plan.execute(nullptr, nullptr));
  }
}

TEST(Pipelines, SayWhyTheyCannotBePlanned) {
  const std::vector<std::pair<Operation, std::string>> invalid{
      {Fft{}, "has no axis"},
      {Fft{.lengths = {8}, .input_parts = {{.length = 9}}}, "no part of 9 from 0"},
      {Fft{.lengths = {8, 8}, .output_parts = {{}}}, "Give one for each"},
      {Fft{.kind = Kind::real_to_complex, .lengths = {8}, .output_parts = {{.centred = true}}}, "cannot be centred"},
      {Fft{.lengths = {8}, .batch = {4}, .summed = 0}, "only powers"},
      {Fft{.lengths = {8}, .batch = {4}, .summed = 1}, "no dimension 1"},
      {Fft{.lengths = {8}, .batch = {4}, .load = {.factors = {.shape = {4}}}}, "cannot be broadcast"},
      {Fft{.lengths = {8}, .load = {.strides = {1, 1}}}, "2 strides"},
      {Fft{.lengths = {8}, .load = {.strides = {INT64_MAX}}}, "past 2^56"},
      {Fft{.lengths = {8}, .batch = {4}, .store = {.strides = {4, 1}}}, "two results at one address"},
      {Fft{.lengths = {8}, .store = {.storage = Storage::int8}}, "not written"},
      {Fft{.lengths = {8}, .load = {.code = {.source = "float2 load();"}}}, "Set `callable`"},
      {Fft{.lengths = {8}, .load = {.code = {.source = "// gain\r\n  # include \"gain.h\""}}}, "has an #include"},
      {Fft{.lengths = Shape(9, 2)}, "over 8 dimensions"},
      {Dct{.lengths = {8}, .load = {.factors = {.shape = {8}, .is_complex = true}}}, "is real"},
      {Dct{.type = 5, .lengths = {8}}, "from 1 to 4"},
      {Convolution{.signal = {8}, .filter = {2, 2}}, "1 axes and its filter 2"},
      {Convolution{.signal = {8}, .filter = {9}, .mode = Mode::circular}, "longer than its signal"},
      {Convolution{.signal = {8, 2}, .filter = {2, 8}, .mode = Mode::valid}, "no valid result"},
      {Convolution{.signal = {8}, .filter = {2}, .signal_batch = {2}, .filter_batch = {3}}, "cannot be broadcast"},
      {Stft{.samples = 8, .window = {1, 1, 1}, .hop = 1, .fft_length = 2}, "FFT length"},
      {Stft{.samples = 8, .window = {0, 0}, .hop = 1}, "all zeros"},
      {Stft{.samples = 2, .window = {1, 1, 1}, .hop = 1, .centred = false}, "shorter than its window"}};
  const auto planning = [](const Operation& operation) {
    return [operation] { const Pipeline plan(operation, on_cpu); };
  };
  for (const auto& [operation, words] : invalid)
    EXPECT_THAT(planning(operation), fails_with(ErrorCode::invalid_argument, words));
  for (const Operation& operation : std::vector<Operation>{
           Fft{.lengths = {0}}, Fft{.lengths = {1 << 30, 1 << 30}}, Fft{.lengths = {1 << 30}, .batch = {1 << 30}},
           Dct{.type = 1, .lengths = {1}}, Stft{.samples = 8, .window = {1}},
           Stft{.samples = 1L << 40, .window = {1, 1, 1, 1}, .hop = 1},
           Convolution{.signal = {INT64_MAX}, .filter = {2}}}) {
    EXPECT_THAT(planning(operation), fails_with(ErrorCode::invalid_size, "cannot plan a "));
  }
}

TEST(Pipelines, SayWhatAnExecutionLacks) {
  Pipeline plan(Dct{.lengths = {8}, .load = {.factors = {.shape = {8}}}}, on_cpu);
  Buffer<float> input(8, Device::cpu);
  Buffer<float> output(8, Device::cpu);
  Buffer<float> small(7, Device::cpu);
  const fusefft::Run run{.load = {.factors = input.data()}};
  const auto refusal = [](const char* words) { return fails_with(ErrorCode::invalid_argument, words); };
  EXPECT_THAT([&] { plan.execute(input, output); }, refusal("factors is a null pointer"));
  EXPECT_THAT([&] { plan.execute(input, small, run); }, refusal("Enlarge the buffer"));
  EXPECT_THAT([&] { plan.execute(input, input, run); }, refusal("separate"));
  EXPECT_THAT([&] { plan.execute(input, output, {.load = run.load, .store = run.load}); },
              refusal("planned with none"));
  EXPECT_THAT([&] { plan.set_filter(input); }, refusal("only a convolution"));
}

}  // namespace
}  // namespace fusefft::test
