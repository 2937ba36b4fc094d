#pragma once

#include <cstddef>

namespace fusefft::bench {

/// Rows of reals in device memory.
struct Rows {
  const void* data = nullptr;
  std::size_t pitch = 0;
};

/// The relative L2 difference over `count` reals, which lie in rows of `width`. NaN if any of them is,
/// or if the GPU fails.
double relative_difference(Rows actual, Rows expected, std::size_t width, std::size_t count, std::size_t real_bytes);

}  // namespace fusefft::bench
