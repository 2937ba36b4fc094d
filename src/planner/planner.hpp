#pragma once

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"
#include "problem/transform.hpp"

namespace fusefft::planner {

/// The recipe with the least predicted time. A pure function: it needs no GPU and times nothing.
Recipe choose_recipe(const Transform& transform, const GpuModel& gpu);

}  // namespace fusefft::planner
