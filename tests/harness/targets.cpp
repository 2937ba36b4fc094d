#include "harness/targets.hpp"

#include <fusefft/fusefft.hpp>

#include "harness/gpu_switch.hpp"
#include "harness/pipeline_trial.hpp"

namespace fusefft::test {

Access linked_callback(const Target& target, const Trial& trial, Side side) {
  const LinkedCallback callback{.name = side == Side::input ? "load" : "store",
                                .code = target.compile_callback(counting_source(trial, side)),
                                .most_shared_bytes = callback_shared_bytes};
  return {.callback = std::make_shared<LinkedCallback>(callback)};
}

void OnTarget::SetUp() {
  try {
    backend_ = GetParam().make_backend()->with_effort(options().effort);
    scope_.emplace(backend_);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::no_device) throw;
    if (!GetParam().is_cpu()) check_gpu_is_optional();
    GTEST_SKIP() << error.what();
  }
}

Options OnTarget::options(bool may_overwrite_input) {
  return {.device = GetParam().is_cpu() ? Device::cpu : Device::cuda,
          .own_work_area = false,
          .may_overwrite_input = may_overwrite_input,
          .effort = GetParam().is_quick() ? Effort::quick : Effort::tuned};
}

std::string OnTarget::description_of(const Trial& trial) {
  return explain(problem_of(trial), options(trial.may_overwrite_input));
}

testing::AssertionResult OnTarget::is_right(const Trial& trial) {
  const AnyPlan plan(problem_of(trial), options(trial.may_overwrite_input));
  // Wherever general kernels can run it, they make the second run.
  Options quick = options(trial.may_overwrite_input);
  quick.effort = Effort::quick;
  const bool is_twinned = GetParam().compile_callback != nullptr && !trial.load && !trial.store;
  const std::optional<AnyPlan> twin = is_twinned ? std::optional(AnyPlan(problem_of(trial), quick)) : std::nullopt;
  const Subject subject{execution_of(plan, trial), plan.work_area_bytes(), execution_of(twin ? *twin : plan, trial)};
  testing::AssertionResult result = run_trial(*backend_, subject, trial, emulated() ? 0 : 256);
  return result ? result : result << "\n" << description_of(trial);
}

testing::AssertionResult OnTarget::is_right(const Operation& operation) {
  return run_pipeline(*backend_, operation, options(), emulated() ? 0 : 256);
}

}  // namespace fusefft::test
