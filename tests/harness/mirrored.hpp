#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "harness/elements.hpp"
#include "problem/backend.hpp"

namespace fusefft::test {

using Bytes = std::vector<unsigned char>;

/// A buffer on the back end, and its image on the host.
struct Mirrored {
  std::int64_t origin = 0;
  Bytes host;
  std::shared_ptr<void> memory;

  Mirrored(Backend& backend, std::int64_t begin, std::int64_t end, int guard_bytes)
      : origin(guard_bytes - begin),
        host(origin + end + guard_bytes, poison),
        memory(backend.allocate(std::max<std::size_t>(host.size(), 1))) {}

  unsigned char* host_origin() { return host.data() + origin; }
  void* address() const { return static_cast<unsigned char*>(memory.get()) + origin; }

  void upload(Backend& backend) const {
    if (!host.empty()) backend.copy(memory.get(), host.data(), host.size(), nullptr);
  }
  Bytes download(Backend& backend) const {
    Bytes bytes(host.size());
    if (!host.empty()) backend.copy(bytes.data(), memory.get(), bytes.size(), nullptr);
    return bytes;
  }
};

inline Mirrored buffer_for(Backend& backend, std::initializer_list<const Elements*> sides, int guard_bytes) {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t alignment = 1;
  for (const Elements* side : sides) {
    begin = std::min(begin, std::ranges::min(side->offsets));
    end = std::max(end, std::ranges::max(side->offsets) + side->bytes);
    alignment = std::max<std::int64_t>(alignment, side->bytes);
  }
  // With a guard zone, data is aligned to its element and no more.
  const std::int64_t shift = guard_bytes > 0 ? alignment : 0;
  return {backend, begin - (-begin % alignment) - shift, end, guard_bytes};
}

inline bool is_poison(std::span<const unsigned char> bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte == poison; });
}

}  // namespace fusefft::test
