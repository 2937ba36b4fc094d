// What only NVRTC or a GPU can show of pipelines.
#include <fusefft/fusefft.hpp>

#include "cuda/nvrtc.hpp"
#include "cuda/step_source.hpp"
#include "harness/expectations.hpp"
#include "harness/on_gpu.hpp"

namespace fusefft::test {
namespace {

using Complex = std::complex<float>;

void compile(const Load& load, const Store& store, int architecture) {
  const pipeline::Step step = pipeline::connect({}, {{.length = 64, .role = pipeline::Role::transformed}},
                                                pipeline::loaded(load, {64}, false, Precision::float32),
                                                pipeline::stored(store, {64}, false, Precision::float32));
  cuda::compile(source_of_step(step), architecture);
}

TEST(PipelineSource, CompilesForEveryArchitecture) {
  for (const int architecture : {75, 80, 90, 120}) {
    EXPECT_NO_THROW(compile({.storage = Storage::int8, .factors = {.shape = {64}}},
                            {.form = Form::decibels, .storage = Storage::float16}, architecture));
  }
}

TEST(PipelineSource, AnErrorNamesTheUsersOwnLine) {
  const Load load{.code = {.source = "float2 load(const float2* input, Element at) { return input[at.offset]; }"}};
  const Store store{
      .code = {.source = "void store(float2* output, Element at, float2 value) {\n\n  output[at.offset] = valeu;\n}"}};
  EXPECT_THAT([&] { compile(load, store, 90); },
              fails_with(ErrorCode::compile_failed, "store code(3): error: identifier \"valeu\""));
  Load unlike = load;
  unlike.code.parameters = parameters<float>();
  EXPECT_THAT([&] { compile(unlike, {}, 90); },
              fails_with(ErrorCode::compile_failed, "the call of load(1): error: too many arguments"));
}

TEST(PipelineSource, ASumHasNoInstructionThatFlushesSubnormals) {
  pipeline::Step step = pipeline::connect({}, {{.length = 64, .role = pipeline::Role::transformed}},
                                          pipeline::loaded({}, {64}, false, Precision::float32),
                                          pipeline::stored({.form = Form::power}, {64}, false, Precision::float32));
  Staging summing = *step.output.staging;
  summing.stages.sums = true;
  step.output.staging = std::make_shared<Staging>(summing);
  const std::string ptx = cuda::compile(source_of_step(step), 90, cuda::Product::ptx).image;
  EXPECT_THAT(ptx, testing::HasSubstr("add.rn.f32"));
  EXPECT_THAT(ptx, testing::Not(testing::ContainsRegex("(atom|red)[.a-z]*[.]add[.]f32|[.]ftz")));
}

using PipelinesOnGpu = NeedsGpu;

TEST_F(PipelinesOnGpu, TakeNewArgumentsAtEachExecution) {
  struct Pair {
    float first, second;
  };
  const Code code{.source = R"(
    struct Pair { float first, second; };
    float2 load(const void*, Element at, char bias, float2 value, const Pair* pair, long place) {
      return at.offset == place ? make_float2(value.x + bias, value.y * pair->second) : float2();
    })",
                  .parameters = parameters<char, Complex, const Pair*, long>()};
  const fusefft::Pipeline plan(Fft{.lengths = {100}, .load = {.code = code}});
  const Buffer pair(std::vector<Pair>{{1, 4}});
  Buffer<Complex> output(100);
  for (const long place : {3, 77}) {
    plan.execute(nullptr, output.data(), {.load = {.arguments = {char{2}, Complex(1, 0.5), pair.data(), place}}});
    std::vector<Complex> impulse(100);
    impulse[place] = {3, 2};
    EXPECT_TRUE(is_transform_of(output.to_vector(), impulse, {100}));
  }
  EXPECT_THAT([&] { plan.execute(nullptr, output.data(), {.load = {.arguments = {1.0}}}); },
              fails_with(ErrorCode::invalid_argument, "(signed char, float2, void*, long), and is given (double)"));
}

TEST_F(PipelinesOnGpu, AFilterMayChangeBetweenExecutionsInAGraph) {
  fusefft::Pipeline plan(Convolution{.signal = {300, 200}, .filter = {2, 2}, .mode = Mode::same, .signal_batch = {4}});
  const auto values = random_values<float>(plan.output_size());
  const Buffer taps(std::vector<float>{4, 0, 0, 0, 0.25, 0, 0, 0});
  const Buffer input(values);
  Buffer<float> louder(values.size());
  Buffer<float> output(values.size());
  const OwnStream stream;
  run_as_graph(stream.handle, [&] {
    plan.set_filter(taps.data(), {.stream = stream.handle});
    plan.execute(input, louder, {.stream = stream.handle});
    plan.set_filter(taps.data() + 4, {.stream = stream.handle});
    plan.execute(louder, output, {.stream = stream.handle});
  });
  EXPECT_THAT(output.to_vector(), testing::Pointwise(testing::FloatNear(1e-5F), values));
}

}  // namespace
}  // namespace fusefft::test
