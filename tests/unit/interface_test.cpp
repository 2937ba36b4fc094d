// The C++ interface, as docs/cpp.md describes it, on the CPU.
#include <malloc.h>

#include <future>

#include <fusefft/fusefft.hpp>

#include "harness/expectations.hpp"

namespace fusefft::test {
namespace {

using Complex = std::complex<float>;
using testing::HasSubstr;

TEST(Interface, TransformsBuffers) {
  const auto samples = random_values<double>(std::size_t{3} * 6 * 10);
  const Plan<double, std::complex<double>> plan({6, 10}, 3, on_cpu);
  const Buffer signal(samples, Device::cpu);
  Buffer<std::complex<double>> spectrum(std::size_t{3} * 6 * 6, Device::cpu);
  plan.forward(signal, spectrum);
  EXPECT_TRUE(is_transform_of(spectrum.to_vector(), samples, {6, 10}));
}

TEST(Interface, ScalesByPointsOfOneTransform) {
  const auto input = random_values<Complex>(std::size_t{2} * 36);
  std::vector<Complex> output(input.size());
  const Plan<Complex> plan({4, 9}, 2, on_cpu);
  for (const auto& [scale, factor] :
       {std::pair{Scale{}, 1.0}, {Scale::one_over_n(), 1.0 / 36}, {Scale::one_over_root_n(), 1.0 / 6}, {-2.5, -2.5}}) {
    plan.inverse(input.data(), output.data(), {.scale = scale});
    EXPECT_TRUE(is_transform_of(output, input, {4, 9}, Direction::inverse, factor));
  }
}

TEST(Interface, OnePlanServesBothPlacements) {
  const auto input = random_values<Complex>(100);
  const Plan<Complex> plan({100}, 1, on_cpu);
  Buffer data(input, Device::cpu);
  plan.forward(data, data);
  EXPECT_TRUE(is_transform_of(data.to_vector(), input, {100}));
}

TEST(Interface, EmptyBatchDoesNothing) {
  const Plan<Complex> plan({16}, 0, on_cpu);
  Buffer<Complex> empty(0, Device::cpu);
  EXPECT_NO_THROW(plan.forward(empty, empty));
  EXPECT_EQ(plan.work_area_bytes(), 0);
}

TEST(Interface, CallerMayOwnTheWorkArea) {
  const Options options{.device = Device::cpu, .own_work_area = false};
  const Plan<Complex, float> plan({8, 8}, 1, options);
  EXPECT_EQ(plan.work_area_bytes(),
            work_area_bytes(Problem::packed(Kind::complex_to_real, Precision::float32, {8, 8}), options));
  const auto input = random_values<Complex>(40);
  std::vector<float> output(64);
  EXPECT_THAT([&] { plan.inverse(input.data(), output.data()); }, fails_with(ErrorCode::no_work_area, "Pass one"));
  const Memory work(plan.work_area_bytes(), 1, Device::cpu);
  plan.inverse(input.data(), output.data(), {.work_area = work.address()});
  EXPECT_TRUE(is_transform_of(output, input, {8, 8}, Direction::inverse));
}

TEST(Interface, ThreadsMayShareAPlan) {
  const Plan<Complex> plan({1021}, 4, on_cpu);
  const auto work = [&](unsigned seed) {
    const auto input = random_values<Complex>(std::size_t{4} * 1021, seed);
    std::vector<Complex> output(input.size());
    for (int repeat = 0; repeat < 20; ++repeat) plan.forward(input.data(), output.data());
    EXPECT_TRUE(is_transform_of(output, input, {1021}));
  };
  std::vector<std::future<void>> threads(8);
  for (unsigned seed = 0; seed < threads.size(); ++seed) threads[seed] = std::async(std::launch::async, work, seed);
}

TEST(Interface, RefusesImpossibleProblems) {
  EXPECT_THAT([] { Plan<Complex>({8, 0}); }, fails_with(ErrorCode::invalid_size, "of 8x0: a transform needs points"));
  EXPECT_THAT([] { Plan<Complex>({8}, -1); }, fails_with(ErrorCode::invalid_size, "negative"));
  EXPECT_THAT([] { Plan<Complex>({INT64_MAX, INT64_MAX}); }, fails_with(ErrorCode::invalid_size, "2^40"));
  EXPECT_THAT([] { Plan<Complex>(Layout{}); }, fails_with(ErrorCode::invalid_argument, "no axis"));
  EXPECT_THAT([] { Plan<Complex>(Layout{.axes = {{8, INT64_MIN, 1}}}); },
              fails_with(ErrorCode::invalid_size, "strides"));
  EXPECT_THAT([] { Plan<Complex>(Layout{.axes = {{8, 1, 1}}, .batch = {{2, 8, 7}}}); },
              fails_with(ErrorCode::invalid_argument, "two results at one address"));
  EXPECT_THAT([] { Buffer<Complex>(SIZE_MAX, Device::cpu); }, fails_with(ErrorCode::invalid_size, "past any memory"));
}

TEST(Interface, RefusesBadDataAndLeavesItAlone) {
  const Plan<Complex> plan({16}, 1, on_cpu);
  const auto values = random_values<Complex>(15);
  Buffer small(values, Device::cpu);
  EXPECT_THAT([&] { plan.forward(small, small); },
              fails_with(ErrorCode::invalid_argument, "spans bytes 0 to 128, but the buffer has 120"));
  EXPECT_THAT([&] { plan.forward(nullptr, small.data()); },
              fails_with(ErrorCode::invalid_argument, "the input is a null pointer"));
  const auto* crooked = reinterpret_cast<const Complex*>(static_cast<char*>(small.address()) + 1);
  EXPECT_THAT([&] { plan.forward(crooked, small.data()); }, fails_with(ErrorCode::invalid_argument, "misaligned"));
  EXPECT_THAT([&] { small.assign(std::span(values).first(3)); }, fails_with(ErrorCode::invalid_argument, "24 bytes"));
  EXPECT_EQ(small.to_vector(), values);
}

TEST(Interface, RefusesSidesThatOverlapInPartButNotInterleavedOnes) {
  const auto values = random_values<Complex>(64);
  std::vector<Complex> data = values;
  const Plan<Complex> packed({16}, 1, on_cpu);
  const Plan<Complex> alternate(Layout{.axes = {{16, 2, 2}}}, on_cpu);
  const Plan<Complex> reversing(Layout{.axes = {{16, 1, -1}}}, on_cpu);
  const auto overlaps = fails_with(ErrorCode::invalid_argument, "overlaps the input");
  EXPECT_THAT([&] { packed.forward(&data[15], data.data()); }, overlaps);
  EXPECT_THAT([&] { packed.forward(data.data(), &data[1]); }, overlaps);
  EXPECT_THAT([&] { alternate.forward(data.data(), &data[30]); }, overlaps);
  EXPECT_THAT([&] { reversing.forward(data.data(), &data[30]); }, overlaps);
  EXPECT_THAT([&] { Pipeline(Fft{.lengths = {16}}, on_cpu).execute(data.data(), &data[3]); }, overlaps);
  EXPECT_EQ(data, values);
  EXPECT_NO_THROW(packed.forward(data.data(), &data[16]));
  EXPECT_NO_THROW(alternate.forward(data.data(), &data[1]));
  EXPECT_NO_THROW(reversing.forward(data.data(), &data[31]));
}

TEST(Interface, TheCpuGivesItsMemoryBack) {
  const auto in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const std::size_t before = in_use();
  std::mt19937 random(1);
  for (int count = 0; count < 2000; ++count)
    const Plan<Complex> plan({static_cast<std::int64_t>(1 + random() % 3000)}, 1, on_cpu);
  EXPECT_LT(in_use(), before + (1 << 20));
}

TEST(Interface, RefusesAnImpossibleCountOfThreads) {
  EXPECT_THAT([] { Plan<Complex>({8}, 1, {.device = Device::cpu, .threads = -1}); },
              fails_with(ErrorCode::invalid_argument, "threads"));
}

TEST(Interface, RefusesAPlacementThatWasNotPlanned) {
  const AnyPlan plan({.out_of_place = Layout{.axes = {{4, 1, 1}}}}, on_cpu);
  Buffer<Complex> data(4, Device::cpu);
  EXPECT_THAT([&] { plan.execute(data, data, Direction::forward); },
              fails_with(ErrorCode::invalid_argument, "out of place only"));
}

TEST(Interface, AskingForAMissingGpuNeverFallsBack) {
  if (diagnose().at(1).usable) GTEST_SKIP() << "there is a GPU";
  EXPECT_EQ(default_device(), Device::cpu);
  EXPECT_THAT([] { Plan<Complex>({8}, 1, {.device = Device::cuda}); },
              fails_with(ErrorCode::no_device, "cannot use the GPU"));
  EXPECT_THAT([] { Buffer<Complex>(8, Device::cuda); }, fails_with(ErrorCode::no_device, "cannot use the GPU"));
}

TEST(Interface, ExplainsForAGpuThatIsNotHere) {
  const Problem problem = Problem::packed(Kind::complex_to_complex, Precision::float32, {1024}, 10000);
  EXPECT_THAT(explain(problem, {}, "a100"), testing::AllOf(HasSubstr("on A100"), HasSubstr("trips to memory: 1")));
  EXPECT_THAT([&] { explain(problem, {}, "Z9"); }, fails_with(ErrorCode::invalid_argument, "T4, A100"));
}

}  // namespace
}  // namespace fusefft::test
