// These need NVRTC but no GPU.
#include "cuda/nvrtc.hpp"

#include <regex>

#include "cuda/images.hpp"
#include "gpu/kernel_source.hpp"
#include "harness/expectations.hpp"
#include "harness/trial.hpp"
#include "planner/planner.hpp"

namespace fusefft::test {
namespace {

std::vector<gpu::KernelSource> sources_for(const Trial& trial, const planner::GpuModel& gpu) {
  std::vector<gpu::KernelSource> sources;
  const planner::Recipe recipe = planner::choose_recipe(transform_of(trial), gpu);
  for (const planner::Trip& trip : recipe.sweeps.front().trips) sources.push_back(gpu::source_of(trip));
  return sources;
}

int spilled_bytes(const std::string& log) {
  std::smatch match;
  EXPECT_TRUE(std::regex_search(log, match, std::regex(R"((\d+) bytes spill stores)"))) << log;
  return std::stoi(match[1]);
}

class ForArchitecture : public testing::TestWithParam<const char*> {
 protected:
  static std::vector<cuda::Compiled> compile(const Trial& trial) {
    const planner::GpuModel& gpu = planner::model_named(GetParam());
    std::vector<cuda::Compiled> kernels;
    for (const gpu::KernelSource& source : sources_for(trial, gpu)) {
      kernels.push_back(cuda::compile(source, gpu.architecture));
    }
    return kernels;
  }
};

TEST_P(ForArchitecture, EveryRuleCompilesToMachineCode) {
  for (const Trial& trial :
       {packed(c2c, f32, {16}, 100000), packed(r2c, f64, {127}, 10000), packed(c2r, f32, {509}, 10000),
        packed(r2c, f32, {24, 20, 8}, 1000), packed(c2r, f64, {1000000}, 1), packed(c2c, f32, {100003}, 8),
        packed(c2c, f32, {256, 256}, 1000), packed(r2c, f64, {70, 90}, 1000), packed(c2c, f32, {1 << 18}, 100, true)}) {
    for (const cuda::Compiled& kernel : compile(trial)) {
      EXPECT_THAT(kernel.image, testing::StartsWith("\177ELF")) << trial;
    }
  }
}

TEST_P(ForArchitecture, CommonLengthsSpillNoRegisters) {
  for (const Trial& trial :
       {packed(c2c, f32, {256}, 100000), packed(c2c, f32, {1000}, 100000), packed(c2c, f32, {4096}, 10000),
        packed(r2c, f32, {2048}, 10000), packed(c2c, f64, {1024}, 10000)}) {
    for (const cuda::Compiled& kernel : compile(trial)) EXPECT_EQ(spilled_bytes(kernel.log), 0) << trial;
  }
}

INSTANTIATE_TEST_SUITE_P(Nvrtc, ForArchitecture, testing::Values("T4", "A100", "H100", "RTX5090"),
                         [](const auto& each) {
                           return "sm_" + std::to_string(planner::model_named(each.param).architecture);
                         });

/// A kernel with one load callback, whose code is compiled for the oldest GPU.
gpu::KernelSource source_with(const std::string& name, const std::string& definition) {
  const std::string code = cuda::compile({.name = name, .text = definition}, 75, cuda::Product::linkable).image;
  Trial trial = packed(c2c, f32, {64}, 1000);
  trial.load = [&](const Trial& /*trial*/, Side /*side*/) {
    return Access{.callback = std::make_shared<LinkedCallback>(LinkedCallback{name, code})};
  };
  const Transform transform = transform_of(trial);
  return gpu::source_of(planner::choose_recipe(transform, planner::model_named("H100")).sweeps.front().trips.front(),
                        transform.input);
}

TEST(NvJitLink, LinksACallbackHoweverItIsDeclared) {
  const std::string body = " offset, void*, void*) { return ((float2*)data)[2 * offset]; }";
  for (const auto& [name, definition] :
       {std::pair{"Pass", "float2 Pass(void* data, unsigned long long" + body},
        {"load", "float2 load(void* data, size_t" + body},
        {"plain", "extern \"C\" float2 plain(void* data, unsigned long long" + body},
        {"my::own::load", "namespace my::own { float2 load(void* data, size_t" + body + "}"}}) {
    EXPECT_THAT(cuda::build_image(source_with(name, definition), 90), testing::StartsWith("\177ELF")) << definition;
  }
}

TEST(NvJitLink, AGpuNewerThanTheCompilerGetsPtxWithTheCallbackInlined) {
  const gpu::KernelSource source =
      source_with("load", "float2 load(void* data, size_t offset, void*, void*) { return ((float2*)data)[offset]; }");
  EXPECT_THAT(cuda::build_image(source, 990), testing::AllOf(testing::HasSubstr(".entry " + source.name),
                                                             testing::Not(testing::HasSubstr("call.uni"))));
}

TEST(NvJitLink, AnErrorGivesTheDeclarationThatWasExpected) {
  gpu::KernelSource source = source_with("load", "float load(void*, size_t) { return 0; }");
  const auto build = [&] { cuda::build_image(source, 90); };
  EXPECT_THAT(build, fails_with(ErrorCode::link_failed, "float2 load(void*, unsigned long long, void*, void*);"));
  source.imports.front().callback = std::make_shared<LinkedCallback>(LinkedCallback{"load", "this is no LTO-IR"});
  EXPECT_THAT(build, fails_with(ErrorCode::link_failed, "must be LTO-IR"));
}

TEST(Nvrtc, AGpuNewerThanTheCompilerGetsPtx) {
  const gpu::KernelSource source = sources_for(packed(c2c, f32, {64}, 1), planner::model_named("H100")).front();
  EXPECT_THAT(cuda::compile(source, 990).image, testing::HasSubstr(".entry " + source.name));
}

TEST(Nvrtc, AnErrorCarriesTheCompilersWords) {
  EXPECT_THAT([] { cuda::compile({.name = "broken", .text = "undeclared_word x;"}, 90); },
              fails_with(ErrorCode::compile_failed, "undeclared_word"));
}

}  // namespace
}  // namespace fusefft::test
