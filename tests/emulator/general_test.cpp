#include <sys/mman.h>

#include <array>
#include <chrono>
#include <thread>

#include <fusefft/fusefft.hpp>

#include "emulator/emulator.hpp"
#include "gpu/gpu_backend.hpp"
#include "gpu/recipe_executor.hpp"
#include "harness/expectations.hpp"
#include "harness/targets.hpp"
#include "kernels/real_butterfly.hpp"
#include "planner/planner.hpp"

namespace fusefft::test {
namespace {

TEST(GeneralKernels, HaveEveryRadix) {
  planner::Resources resources = planner::model_named("H100");
  resources.has_only_general_kernels = true;
  const std::unique_ptr<gpu::Device> device = emulator::make_device(resources);
  gpu::TableStore tables(*device);
  const std::shared_ptr<Backend> backend = gpu::make_backend(emulator::make_device(resources));
  for (const Precision precision : {f32, f64}) {
    for (const Kind kind : {c2c, r2c, c2r}) {
      for (int radix = 2; radix <= 64; ++radix) {
        const int points = kind == c2c ? radix : kernel::complex_radix(radix);
        if (points > 32 || !kernel::has_butterfly(points, precision == f32 ? 4 : 8)) continue;
        const Trial trial = packed(kind, precision, {radix * 12L}, 2);
        const planner::Recipe recipe =
            planner::choose_recipe(transform_of(trial), {{.radices = {{radix, 12}}}}, resources);
        const auto execute = [&, executor = gpu::make_executor(recipe, {}, {}, *device, tables)](
                                 const void* input, void* output, const Execution& /*execution*/) {
          executor->run({.input = input, .output = output, .direction = trial.direction});
        };
        EXPECT_TRUE(run_trial(*backend, {execute}, trial, 0));
      }
    }
  }
}

TEST(GeneralKernels, ReachPointsThatAreMoreThanAnIntApart) {
  constexpr std::int64_t stride = std::int64_t{1} << 30;
  constexpr std::size_t bytes = 4 * stride * sizeof(std::complex<float>);
  void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) GTEST_SKIP() << "it needs 32 GiB of addresses";
  auto* const data = static_cast<std::complex<float>*>(pages);
  const BackendScope scope(gpu::make_backend(emulator::make_device(planner::model_named("H100"))));
  data[3 * stride] = 1;
  AnyPlan({.in_place = Layout{.axes = {{4, stride, stride}}}}, {.device = Device::cuda, .effort = Effort::quick})
      .execute(data, data, Direction::forward);
  using Value = std::complex<float>;
  EXPECT_THAT((std::array{data[0], data[stride], data[2 * stride], data[3 * stride]}),
              testing::ElementsAre(Value(1, 0), Value(0, 1), Value(-1, 0), Value(0, -1)));
  munmap(pages, bytes);
}

TEST(Automatic, APlanMovesToSpecialisedKernelsWithNoChangeOfBits) {
  const planner::GpuModel model =
      clustered_model(planner::model_named("H100"));  // whose launches are predicted to be slow
  const BackendScope scope(gpu::make_backend(emulator::make_device(model)));
  const AnyPlan plan(Problem::packed(r2c, f32, {1680}, 3), {.device = Device::cuda});
  const std::vector<float> input = random_values<float>(3 * 1680L);
  const auto result = [&] {
    std::vector<std::complex<float>> output(3 * 841L);
    plan.execute(input.data(), output.data(), Direction::forward);
    return output;
  };
  const int before = emulator::specialised_launches();
  const auto first = result();
  EXPECT_EQ(emulator::specialised_launches(), before);
  for (int turn = 0; turn < 1000 && emulator::specialised_launches() == before; ++turn) {
    ASSERT_EQ(result(), first);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  EXPECT_GT(emulator::specialised_launches(), before);
}

}  // namespace
}  // namespace fusefft::test
