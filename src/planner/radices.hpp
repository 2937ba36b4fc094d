#pragma once

#include <vector>

#include <fusefft/problem.hpp>

namespace fusefft::planner {

using Radices = std::vector<int>;

/// The ways to take a smooth length apart that are worth costing: the most even ones with the fewest steps, and
/// with one step more. If `real`, the first radix is that of a real butterfly.
/// @param variety  How many sets of radices to offer for each number of steps.
std::vector<Radices> radix_choices(int length, Precision precision, bool real, int variety);

}  // namespace fusefft::planner
