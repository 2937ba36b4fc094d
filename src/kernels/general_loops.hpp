// From numbers that are known only at run time to the constants that an array in registers needs.
#pragma once

#include "kernels/portable.hpp"

namespace fusefft::kernel {

/// Calls `body(Constant<value>)`, for a value from `Least` to `Most`.
template <int Least, int Most>
FUSEFFT_INLINE void with_constant(int value, const auto& body) {
  if constexpr (Least == Most) {
    body(Constant<Least>{});
  } else if (value <= (Least + Most) / 2) {
    with_constant<Least, (Least + Most) / 2>(value, body);
  } else {
    with_constant<(Least + Most) / 2 + 1, Most>(value, body);
  }
}

/// Calls `body(i)` for i below `count`, unrolled, so that i can index an array of `Room` registers. A test costs as
/// much as a short body, so there is one for every four.
template <int Room, int First = 0, class Body>
FUSEFFT_INLINE void for_each_below(int count, const Body& body) {
  if constexpr (First + 4 <= Room) {
    if (count >= First + 4) {
      FUSEFFT_UNROLL
      for (int i = First; i < First + 4; ++i) body(i);
      return for_each_below<Room, First + 4>(count, body);
    }
  }
  FUSEFFT_UNROLL
  for (int i = First; i < First + 3 && i < Room; ++i) {
    if (i >= count) return;
    body(i);
  }
}

/// Calls `finish(i, fetch(i))` for i below `count`, which is at least 1. Every fetch comes first, so that they overlap.
template <int Room, int First = 0>
FUSEFFT_INLINE void fetch_then_finish(int count, const auto& fetch, const auto& finish) {
  constexpr int group = Room - First < 4 ? Room - First : 4;
  decltype(fetch(0)) fetched[group];
  FUSEFFT_UNROLL
  for (int i = 0; i < group; ++i) fetched[i] = fetch(i == 0 || First + i < count ? First + i : First);
  // Nested like this, no value has to exist on a path that did not fetch it.
  if constexpr (First + group < Room) {
    if (count > First + group) fetch_then_finish<Room, First + group>(count, fetch, finish);
  }
  FUSEFFT_UNROLL
  for (int i = 0; i < group; ++i) {
    if (i == 0 || First + i < count) finish(First + i, fetched[i]);
  }
}

}  // namespace fusefft::kernel
