#include "harness/targets.hpp"

#include "emulator/emulator.hpp"
#include "gpu/gpu_backend.hpp"

namespace fusefft::test {
namespace {

template <auto Limit>
std::shared_ptr<Backend> emulate() {
  return gpu::make_backend(emulator::make_device(Limit(planner::model_named("H100"))));
}

/// The emulator takes source for code.
std::string compile_callback(const std::string& source) { return "#define count_call(calls) ++*(calls)\n" + source; }

INSTANTIATE_TEST_SUITE_P(Emulator, OnTarget,
                         testing::Values(Target{"busy", emulate<busy_model>, true, compile_callback},
                                         Target{"cramped", emulate<cramped_model>, true, compile_callback},
                                         Target{"clustered", emulate<clustered_model>, true, compile_callback,
                                                "in clusters of"},
                                         Target{"chained", emulate<chained_model>, true, compile_callback, "L2 cache"},
                                         Target{"quick", emulate<busy_model>, true},
                                         Target{"quick_and_cramped", emulate<cramped_model>, true}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace fusefft::test
