#include <fusefft/fusefft.hpp>

#include "api/backends.hpp"
#include "harness/on_gpu.hpp"
#include "harness/trial_maker.hpp"
#include "support/parallel.hpp"

namespace fusefft::test {
namespace {

using SameBits = NeedsGpu;

TEST_F(SameBits, OnAThousandRandomProblems) {
  TrialMaker maker(15, 100000);
  std::vector<std::function<std::string()>> checks(1000);
  for (auto& check : checks) {
    check = [trial = maker.next()]() -> std::string {
      const GpuScope scope(0);
      Options options{
          .own_work_area = false, .may_overwrite_input = trial.may_overwrite_input, .effort = Effort::tuned};
      const AnyPlan specialised(problem_of(trial), options);
      options.effort = Effort::quick;
      const AnyPlan general(problem_of(trial), options);
      const Subject subject{execution_of(specialised, trial), specialised.work_area_bytes(),
                            execution_of(general, trial)};
      return run_trial(*backend_for(Device::cuda, 0), subject, trial, 256).message();
    };
  }
  for (const std::string& failure : in_parallel(checks)) EXPECT_EQ(failure, "");
}

}  // namespace
}  // namespace fusefft::test
