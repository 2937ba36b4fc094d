#include "cpu/cpu_backend.hpp"
#include "harness/targets.hpp"

namespace fusefft::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Cpu, OnTarget, testing::Values(Target{"lines", cpu::make_backend}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace fusefft::test
