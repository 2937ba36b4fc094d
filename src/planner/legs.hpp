#pragma once

#include <vector>

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"

namespace fusefft::planner {

/// The sweeps that transform one group of axes: by the best rule, and in as many parts of the batch as the limits on
/// a launch and on scratch require. Empty if no rule applies.
std::vector<Sweep> plan_leg(const Transform& transform, const GpuModel& gpu);

}  // namespace fusefft::planner
