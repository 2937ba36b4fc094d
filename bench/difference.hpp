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

/// Of an even number of bytes. False if the GPU fails.
bool have_same_bits(const void* first, const void* second, std::size_t bytes);

}  // namespace fusefft::bench
