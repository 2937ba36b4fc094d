// How one axis of a convolution is done as circular ones, of one block or of several that overlap.
#pragma once

#include <cstdint>
#include <vector>

#include <fusefft/operations.hpp>

#include "pipeline/step.hpp"

namespace fusefft::pipeline {

/// The filter is rolled so that the results that a block is good for are its first ones.
struct Blocks {
  std::int64_t points = 0;  ///< In each.
  std::int64_t count = 1;
  std::int64_t roll = 0;
  Walk signal = {};  ///< Both lack their coordinates.
  Walk result = {};

  bool operator==(const Blocks& other) const { return points == other.points && count == other.count; }
};

std::int64_t result_length(const Convolution& convolution, std::size_t axis);

/// The sizes that are worth trying for one block that takes the whole axis. The least is first.
std::vector<Blocks> whole_blocks(const Convolution& convolution, std::size_t axis);

/// For overlap-save, blocks of at least `multiple` times the filter's length; or one, if that takes no more points.
Blocks overlapping_blocks(const Convolution& convolution, std::size_t axis, std::int64_t multiple);

}  // namespace fusefft::pipeline
