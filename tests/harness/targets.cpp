#include "harness/targets.hpp"

#include <fusefft/error.hpp>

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
    backend_ = GetParam().make_backend();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::no_device) throw;
    GTEST_SKIP() << error.what();
  }
}

testing::AssertionResult OnTarget::is_right(const Trial& trial) {
  return run_trial(*backend_, backend_->plan(transform_of(trial)), trial, emulated() ? 0 : 256);
}

testing::AssertionResult OnTarget::is_right(const Operation& operation) {
  return run_pipeline(*backend_, operation, emulated() ? 0 : 256);
}

}  // namespace fusefft::test
