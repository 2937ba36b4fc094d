#include "harness/targets.hpp"
#include "harness/trial_maker.hpp"

namespace fusefft::test {
namespace {

// Several tests and not one, so that they run side by side.
#define TEST_RANDOM_TRIALS(seed)                                                                   \
  TEST_P(OnTarget, RandomTrials##seed) {                                                           \
    TrialMaker maker(seed, emulated() ? 6000 : 100000);                                            \
    for (int count = emulated() ? 6 : 25; count > 0; --count) EXPECT_TRUE(is_right(maker.next())); \
  }

TEST_RANDOM_TRIALS(1)
TEST_RANDOM_TRIALS(2)
TEST_RANDOM_TRIALS(3)
TEST_RANDOM_TRIALS(4)
TEST_RANDOM_TRIALS(5)
TEST_RANDOM_TRIALS(6)

}  // namespace
}  // namespace fusefft::test
