#pragma once

#include <optional>

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"
#include "problem/transform.hpp"

namespace fusefft::planner {

/// The recipe with the least predicted time. A pure function: it needs no GPU and times nothing.
Recipe choose_recipe(const Transform& transform, const GpuModel& gpu);

/// In one trip, in which the two meet in the L2 cache. None if they cannot.
std::optional<Recipe> choose_recipe(const Succession& succession, const GpuModel& gpu);

}  // namespace fusefft::planner
