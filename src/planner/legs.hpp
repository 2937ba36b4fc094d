#pragma once

#include <vector>

#include "planner/arithmetic.hpp"
#include "planner/recipe.hpp"
#include "planner/resources.hpp"

namespace fusefft::planner {

/// The sweeps for one group of axes, or for two in one trip: one for the whole batch, or several that each take a part
/// of it. Empty if there is no way.
std::vector<Sweep> plan_leg(const Transform& transform, const Arithmetic& groups, const Resources& gpu);

}  // namespace fusefft::planner
