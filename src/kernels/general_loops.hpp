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

/// Calls `body(first, count)` for every `Depth`th index below `total`, with how many are left.
template <int Depth>
FUSEFFT_INLINE void for_each_piece(int total, const auto& body) {
  FUSEFFT_KEEP_LOOP
  for (int first = 0; first < total; first += Depth) body(first, total - first);
}

}  // namespace fusefft::kernel
