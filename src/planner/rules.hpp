// The ways to schedule several passes of a transform. Each gives its best sweep, or none if a pass cannot be launched.
#pragma once

#include <optional>

#include "planner/arithmetic.hpp"
#include "planner/recipe.hpp"
#include "planner/resources.hpp"

namespace fusefft::planner {

/// Two groups of axes in one trip, if an entry fits a cluster or a few fit the L2 cache.
std::optional<Sweep> try_planes(Transform transform, const AxisGroup& inner, const AxisGroup& outer,
                                const Resources& gpu);

/// A smooth length in one pass for each of two or more factors.
std::optional<Sweep> try_four_step(const Transform& transform, const AxisGroup& group, const Resources& gpu);

/// Any length as a padded convolution of several factors, in three or more passes.
std::optional<Sweep> try_long_bluestein(const Transform& transform, const AxisGroup& group, const Resources& gpu);

}  // namespace fusefft::planner
