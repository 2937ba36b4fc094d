#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace fusefft {

/// The points of a grid from `start` to below `end` along each axis. It may have none.
struct Box {
  std::vector<std::int64_t> start = {};
  std::vector<std::int64_t> end = {};

  std::int64_t length(std::size_t axis) const { return std::max<std::int64_t>(end[axis] - start[axis], 0); }

  std::int64_t points() const {
    std::int64_t count = 1;
    for (std::size_t axis = 0; axis < start.size(); ++axis) count *= length(axis);
    return count;
  }

  bool operator==(const Box& other) const { return start == other.start && end == other.end; }
  bool operator!=(const Box& other) const { return !(*this == other); }
};

}  // namespace fusefft
