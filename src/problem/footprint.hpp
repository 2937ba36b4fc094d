// Which memory a transform touches, and whether its two sides can share it.
#pragma once

#include <cstdint>
#include <span>

#include "problem/transform.hpp"

namespace fusefft {

/// Byte offsets from one side's pointer: the first that belongs to an element, and one past the last.
struct Footprint {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

Footprint footprint(const Transform& transform, Side side);

/// True if each stride steps over all the smaller ones together, which proves that no two elements coincide.
bool is_nested(std::span<const Axis> axes, Side side);

/// True if, with both sides at one address, the result of each batch entry overwrites no other entry's input.
bool entries_stay_apart(const Transform& transform);

}  // namespace fusefft
