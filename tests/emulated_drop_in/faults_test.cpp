// Each thing that a plan asks of its device fails in turn.
#include <atomic>

#include <cufftXt.h>
#include <fusefft/fusefft.hpp>

#include "emulated_drop_in/as_cuda.hpp"
#include "emulator/emulator.hpp"
#include "harness/expectations.hpp"
#include "harness/targets.hpp"
#include "support/fail.hpp"

namespace fusefft::test {
namespace {

using Complex = std::complex<float>;
using testing::HasSubstr;

struct Ledger {
  std::atomic<int> requests = 0;
  int failing = -1;
  std::atomic<int> held = 0;  ///< Allocations and fences.
  std::string_view lack_of_compiler = {};

  void ask(ErrorCode code, std::string_view what) {
    if (requests++ == failing) fail(code, "an injected failure to {}", what);
  }
};

class FaultyKernel final : public gpu::Kernel {
 public:
  FaultyKernel(std::shared_ptr<const gpu::Kernel> kernel, Ledger& ledger)
      : kernel_(std::move(kernel)), ledger_(ledger) {}

  void launch(const gpu::Launch& launch, const void* argument) const override {
    ledger_.ask(ErrorCode::device_failed, "launch");
    kernel_->launch(launch, argument);
  }

 private:
  std::shared_ptr<const gpu::Kernel> kernel_;
  Ledger& ledger_;
};

class FaultyCompiler final : public gpu::Compiler {
 public:
  explicit FaultyCompiler(std::string_view lack) : lack_(lack) {}

  std::string_view lack() const override { return lack_; }
  bool is_ready(const gpu::KernelSource& /*source*/) override { return false; }
  void make_ready(const gpu::KernelSource& /*source*/) override { fail(ErrorCode::compile_failed, "{}", lack_); }

 private:
  std::string_view lack_;
};

class FaultyDevice final : public gpu::Device {
 public:
  FaultyDevice(const planner::GpuModel& model, Ledger& ledger)
      : device_(emulator::make_device(model)), ledger_(ledger) {}

  const planner::GpuModel& model() const override { return device_->model(); }
  std::shared_ptr<void> allocate(std::size_t bytes) override { return counted(device_->allocate(bytes), "allocate"); }
  std::shared_ptr<const void> upload(const void* host, std::size_t bytes) override {
    return counted(device_->upload(host, bytes), "upload");
  }
  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    device_->copy(to, from, bytes, stream);
  }
  bool can_reach(const void* address) const override { return device_->can_reach(address); }
  void when_memory_is_short(std::function<void()> /*release*/) override {}
  Graph graph_on(Stream stream) const override { return device_->graph_on(stream); }
  int cluster_blocks_on(Stream stream) override { return device_->cluster_blocks_on(stream); }
  std::shared_ptr<gpu::Compiler> compiler() const override {
    return std::make_shared<FaultyCompiler>(ledger_.lack_of_compiler);
  }
  void run_now(const std::function<void(Stream)>& launches) override { device_->run_now(launches); }
  void submit(const std::function<void()>& launches) const override { device_->submit(launches); }

  std::shared_ptr<const gpu::Kernel> load(const gpu::KernelSource& source) override {
    ledger_.ask(ErrorCode::compile_failed, "compile");
    EXPECT_TRUE(ledger_.lack_of_compiler.empty() || source.is_built_in);
    return std::make_shared<FaultyKernel>(device_->load(source), ledger_);
  }

  std::unique_ptr<gpu::Fence> make_fence() override {
    ledger_.ask(ErrorCode::device_failed, "make a fence");
    return device_->make_fence();
  }

 private:
  template <class Memory>
  std::shared_ptr<Memory> counted(const std::shared_ptr<Memory>& memory, std::string_view what) {
    ledger_.ask(ErrorCode::out_of_memory, what);
    ++ledger_.held;
    return {memory.get(), [memory, &held = ledger_.held](const void* /*address*/) { --held; }};
  }

  std::unique_ptr<gpu::Device> device_;
  Ledger& ledger_;
};

/// Runs `use` with no fault, and then once for each request that it made. It is to call what fails a second time.
void fail_each_in_turn(const planner::GpuModel& model, const std::function<void(int& failures)>& use) {
  int requests = 0;
  int retained = 0;
  for (int failing = -1; failing < requests; ++failing) {
    SCOPED_TRACE(failing);
    Ledger ledger{.failing = failing};
    std::shared_ptr<void> installation = emulator::install(std::make_unique<FaultyDevice>(model, ledger));
    int failures = 0;
    use(failures);
    if (failing < 0) {
      requests = ledger.requests;
      retained = ledger.held;
    }
    EXPECT_EQ(failures, failing < 0 ? 0 : 1);
    EXPECT_EQ(ledger.held, retained);
    installation.reset();
    EXPECT_EQ(ledger.held, 0);
  }
  EXPECT_GT(requests, 8);
}

void twice_if_need_be(int& failures, const std::function<cufftResult()>& call) {
  const cufftResult status = call();
  if (status == CUFFT_SUCCESS) return;
  ++failures;
  EXPECT_THAT(status, testing::AnyOf(CUFFT_ALLOC_FAILED, CUFFT_NVRTC_FAILURE, CUFFT_INTERNAL_ERROR, CUFFT_EXEC_FAILED));
  EXPECT_THAT(fusefft_last_error(), HasSubstr("an injected failure to"));
  EXPECT_EQ(call(), CUFFT_SUCCESS);
}

void use_handle(int length, int& failures) {
  constexpr int batch = 3;
  std::vector<Complex> input = random_values<Complex>(std::size_t{batch} * length);
  std::vector<Complex> output(input.size());
  cufftHandle plan = 0;
  ASSERT_EQ(cufftCreate(&plan), CUFFT_SUCCESS);
  twice_if_need_be(failures, [&] { return cufftMakePlan1d(plan, length, CUFFT_C2C, batch, nullptr); });
  twice_if_need_be(failures, [&] { return cufftXtExec(plan, input.data(), output.data(), CUFFT_FORWARD); });
  EXPECT_TRUE(is_transform_of(output, input, {length}));
  EXPECT_EQ(cufftDestroy(plan), CUFFT_SUCCESS);
}

TEST(Faults, AHandleSurvivesEachOfThem) {
  fail_each_in_turn(cramped_model(planner::model_named("H100")), [](int& failures) { use_handle(509, failures); });
}

TEST(Faults, APipelineSurvivesEachOfThem) {
  fail_each_in_turn(cramped_model(planner::model_named("H100")), [](int& failures) {
    const auto twice = [&](const std::function<void()>& call) {
      try {
        call();
      } catch (const Error& error) {
        ++failures;
        EXPECT_THAT(error.what(), HasSubstr("an injected failure to"));
        call();
      }
    };
    const std::vector<float> signal = random_values<float>(100);
    const std::vector<float> taps{0, 2};
    std::vector<float> result(101);
    std::optional<Pipeline> plan;
    twice([&] { plan.emplace(Convolution{.signal = {100}, .filter = {2}}); });
    twice([&] { plan->set_filter(taps.data()); });
    twice([&] { plan->execute(signal.data(), result.data()); });
    for (std::size_t index = 0; index < signal.size(); ++index) EXPECT_NEAR(result[index + 1], 2 * signal[index], 1e-5);
  });
}

TEST(Faults, WithoutACompilerPlansAreQuickAndCodeIsRefused) {
  Ledger ledger{.lack_of_compiler = "it is not installed"};
  const auto installation = emulator::install(std::make_unique<FaultyDevice>(planner::model_named("H100"), ledger));
  int failures = 0;
  use_handle(509, failures);
  EXPECT_THAT([] { Pipeline(Fft{.lengths = {8}, .load = {.code = {.source = "..."}}}); },
              fails_with(ErrorCode::missing_dependency, "it is not installed"));
}

TEST(Planning, TheSameProblemAsksNothingMoreOfTheDeviceAndOthersAreForgotten) {
  Ledger ledger;
  const auto installation = emulator::install(std::make_unique<FaultyDevice>(planner::model_named("H100"), ledger));
  const auto plan = [](int length) {
    const Plan<Complex> made({length}, 1, {.own_work_area = false, .effort = Effort::quick});
  };
  plan(37);
  const int requests = ledger.requests;
  plan(37);
  EXPECT_EQ(ledger.requests, requests);
  for (int length = 38; length < 2038; ++length) plan(length);
  EXPECT_LT(ledger.held, 4 * 256);
}

}  // namespace
}  // namespace fusefft::test
