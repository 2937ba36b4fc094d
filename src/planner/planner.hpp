// From a transform and its arithmetic to the schedule with the least predicted time. These are pure functions: they
// need no GPU and time nothing.
#pragma once

#include <optional>

#include "planner/arithmetic.hpp"
#include "planner/recipe.hpp"
#include "planner/resources.hpp"
#include "problem/transform.hpp"

namespace fusefft::planner {

Recipe choose_recipe(const Transform& transform, const Arithmetic& arithmetic, const Resources& gpu);

inline Recipe choose_recipe(const Transform& transform, const Resources& gpu) {
  return choose_recipe(transform, choose_arithmetic(transform, gpu), gpu);
}

/// In one trip if the resources allow, in which the two meet in the L2 cache. None if no resources would.
std::optional<Recipe> choose_recipe(const Succession& succession, const Resources& gpu);

/// A work area that has room for a chain too, given what general kernels need.
std::int64_t work_bytes_with_chains(const Transform& transform, std::int64_t general_bytes, const GpuModel& gpu);

}  // namespace fusefft::planner
