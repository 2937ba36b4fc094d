// Every trial of the suite holds general kernels to the bits of specialised ones. This is what random numbers would
// miss.
#include <algorithm>

#include "harness/targets.hpp"

namespace fusefft::test {
namespace {

TEST_P(OnTarget, ZerosHaveTheSameSignsOnEveryKernel) {
  if (GetParam().compile_callback == nullptr) GTEST_SKIP() << "it has one kind of kernel";
  int turn = 0;
  for (const Lengths& lengths : std::vector<Lengths>{{60}, {47}, {37}, {6, 10}, {1680}}) {
    for (const Kind kind : {c2r, turn++ % 2 == 0 ? r2c : c2c}) {
      Trial trial = packed(kind, f32, lengths, 2);
      trial.direction = Direction::inverse;
      trial.ignored_entry = 0;
      trial.edit = [](std::int64_t entry, std::vector<Exact>& input) {
        if (entry == 0) std::ranges::fill(input, Exact{});
      };
      EXPECT_TRUE(is_right(trial));
    }
  }
}

}  // namespace
}  // namespace fusefft::test
