// The emulator's memory is the host's, so a relay can be an ordinary function.
#include <cstring>

#include "harness/targets.hpp"

namespace fusefft::test {
namespace {

Access counting_relay(const Trial& trial, Side side) {
  const std::int64_t bytes = complex_bytes(trial.precision) / (is_real(trial.kind, side) ? 2 : 1);
  return {.relay = [=](const Transfer& transfer) {
    std::vector<Axis> axes;
    for (const Transfer::Extent& extent : transfer.extents) axes.push_back({extent.length, extent.stride});
    char* packed = static_cast<char*>(transfer.packed);
    const auto move = [&](std::int64_t offset, std::int64_t /*unused*/) {
      char* element = static_cast<char*>(transfer.data) - decoy_distance(trial) + offset * bytes;
      std::memcpy(side == Side::input ? packed : element, side == Side::input ? element : packed, bytes);
      ++static_cast<int*>(transfer.arguments.info)[offset];
      packed += bytes;
    };
    for_each_offset(axes, move, transfer.start);
  }};
}

TEST_P(OnTarget, RelaysMoveEachElementOnce) {
  int turn = 0;
  for (const Kind kind : {c2c, r2c, c2r}) {
    for (const Lengths& lengths : {Lengths{1}, Lengths{60}, Lengths{37, 10}}) {
      for (const bool in_place : {false, true}) {
        Trial trial = packed(kind, f32, lengths, 23, in_place);
        trial.may_overwrite_input = true;
        if (turn % 5 != 1) trial.load = counting_relay;
        if (turn++ % 5 != 2) trial.store = counting_relay;
        EXPECT_TRUE(is_right(trial));
      }
    }
  }
}

TEST_P(OnTarget, RelaysTakeAnyStrides) {
  for (const bool in_place : {false, true}) {
    const Layout transposing{.axes = {{60, 50, -1}}, .batch = {{50, 1, 61}}};
    EXPECT_TRUE(
        is_right({.layout = transposing, .in_place = in_place, .load = counting_relay, .store = counting_relay}));
  }
  // The input of one portion of the batch is also that of the next.
  const Layout windows{.axes = {{37, 6, 10}, {10, 1, 1}}, .batch = {{9, 2, 370}}};
  EXPECT_TRUE(is_right({.kind = c2r, .layout = windows, .may_overwrite_input = true, .store = counting_relay}));
}

}  // namespace
}  // namespace fusefft::test
