#pragma once

#include <vector>

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"

namespace fusefft::bench {

/// Up to `count` different recipes: the planner's own, then those it chooses when its constants are disturbed. So they
/// differ in just the decisions that the constants are there to make.
std::vector<planner::Recipe> draw_contenders(const Transform& transform, const planner::GpuModel& gpu, int count);

}  // namespace fusefft::bench
