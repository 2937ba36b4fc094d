// Packed transforms, of lengths that reach every butterfly and every planner rule.
#include <algorithm>

#include "harness/targets.hpp"

namespace fusefft::test {
namespace {

/// Takes turns through precision, placement and direction, so that a list of lengths covers their combinations.
Trial varied(Kind kind, const Lengths& lengths, std::int64_t batch, int turn) {
  Trial trial = packed(kind, turn % 3 == 2 ? f64 : f32, lengths, batch, turn % 2 == 1);
  if (turn % 5 == 3) trial.direction = trial.direction == Direction::forward ? Direction::inverse : Direction::forward;
  return trial;
}

#define TEST_EACH_KIND(name)                                                          \
  void name(Kind kind, bool emulated, const std::function<void(Trial)>& check);       \
  TEST_P(OnTarget, name##Complex) {                                                   \
    name(c2c, emulated(), [&](const Trial& trial) { EXPECT_TRUE(is_right(trial)); }); \
  }                                                                                   \
  TEST_P(OnTarget, name##FromReal) {                                                  \
    name(r2c, emulated(), [&](const Trial& trial) { EXPECT_TRUE(is_right(trial)); }); \
  }                                                                                   \
  TEST_P(OnTarget, name##ToReal) {                                                    \
    name(c2r, emulated(), [&](const Trial& trial) { EXPECT_TRUE(is_right(trial)); }); \
  }                                                                                   \
  void name(Kind kind, [[maybe_unused]] bool emulated, const std::function<void(Trial)>& check)

TEST_EACH_KIND(ShortLengths) {
  const Lengths few{1, 2, 3, 8, 15, 17, 18, 31};
  for (int length = 1; length <= 64; ++length) {
    if (!emulated || std::ranges::count(few, length) > 0) {
      check(varied(kind, {length}, 67, length + static_cast<int>(kind)));
    }
  }
}

TEST_EACH_KIND(SmoothLengths) {
  int turn = static_cast<int>(kind);
  for (const int length : {100, 400, 1001, 4096}) check(varied(kind, {length}, 11, turn++));
  if (emulated) return;
  for (const int length : {128, 243, 384, 961, 1000, 1024, 2048, 2310, 2431, 3146, 6561, 8192, 10000, 15625, 16384}) {
    check(varied(kind, {length}, 11, turn++));
  }
}

TEST_EACH_KIND(LargePrimeFactors) {
  int turn = static_cast<int>(kind);
  for (const int length : {37, 74, 127, 167, 509}) check(varied(kind, {length}, 11, turn++));
  if (emulated) return;
  for (const int length : {251, 257, 1021, 2039, 4093, 6298, 8191, 8738, 10007}) {
    check(varied(kind, {length}, 5, turn++));
  }
}

TEST_EACH_KIND(LongLengths) {
  int turn = static_cast<int>(kind);
  if (kind == r2c) check(varied(kind, {14009}, 1, 0));  // a convolution of three factors, where blocks are small
  for (const int length : {15015, 4099}) check(varied(kind, {length}, 2, turn++));
  if (emulated) return;
  for (const int length : {32768, 44100, 65536, 65537, 59049, 131074, 1 << 20}) {
    check(varied(kind, {length}, 3, turn++));
  }
}

TEST_EACH_KIND(SeveralAxes) {
  int turn = static_cast<int>(kind);
  for (const Lengths& lengths : std::vector<Lengths>{{2, 2}, {12, 40}, {9, 75}, {6, 5, 8}, {37, 10}, {3, 2, 5, 4}}) {
    check(varied(kind, lengths, 5, turn++));
  }
  if (emulated) return;
  for (const Lengths& lengths : std::vector<Lengths>{{32, 32},
                                                     {64, 64},
                                                     {128, 128},
                                                     {192, 192},
                                                     {512, 510},
                                                     {606, 606},
                                                     {4096, 12},
                                                     {3, 65536},
                                                     {40000, 6},
                                                     {64, 64, 64},
                                                     {30, 41, 50}}) {
    check(varied(kind, lengths, 2, turn++));
  }
}

TEST_EACH_KIND(AxesOfLengthOne) {
  int turn = 0;
  for (const Lengths& lengths : std::vector<Lengths>{{5, 1}, {1, 5}, {3, 1, 4}, {1, 1}}) {
    check(varied(kind, lengths, 3, turn++));
  }
}

}  // namespace
}  // namespace fusefft::test
