// Work that is shared among the CPU's threads.
#pragma once

#include <cstdint>
#include <functional>

#include <fusefft/device.hpp>

namespace fusefft {

using Share = std::function<void(std::int64_t first, std::int64_t end, int member)>;

void share_among(int threads, std::int64_t count, const Share& share);

/// Cuts 0 to `count` into at most `threads` ranges, and calls `share(first, end, member)` for all of them at once.
/// `member` numbers the ranges. With more than one thread, `share` must not throw.
template <class Body>
void share_out(int threads, std::int64_t count, const Body& share) {
  if (threads == 1 || count <= 1) return share(std::int64_t{0}, count, 0);
  share_among(threads, count, std::cref(share));
}

}  // namespace fusefft
