// Which buffer holds the data between one group of axes and the next.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "problem/transform.hpp"

namespace fusefft {

enum class Place {
  input,
  output,
  holding,  ///< A packed complex array at the start of the work area.
};

/// Some of a transform's axes, taken from one place to another. The axes it leaves alone are its batch.
struct Leg {
  Transform transform;  ///< `in_place` if the two places are the same memory.
  Place from = Place::input;
  Place to = Place::output;
  // Which of the whole transform's axes it takes. It takes none if it only copies.
  std::size_t first_axis = 0;
  std::size_t axis_count = 0;
};

struct Route {
  std::vector<Leg> legs;
  std::int64_t holding_bytes = 0;
};

/// Transforms the axes in consecutive groups of the given sizes, the halved axis on the real side's leg.
/// A leg is right in place provided it reads all of a batch entry before it writes any of that entry.
Route route(const Transform& transform, std::span<const int> group_sizes);

}  // namespace fusefft
