// The ways to transform one group of axes. Each gives its best sweep, or none where it does not apply.
#pragma once

#include <optional>

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"

namespace fusefft::planner {

using Rule = std::optional<Sweep> (*)(const Transform& transform, const GpuModel& gpu);

/// Up to three smooth axes in one pass, if they fit a block.
std::optional<Sweep> try_one_tile(const Transform& transform, const GpuModel& gpu);

/// A prime p as a cyclic convolution of p - 1 points in one pass, if that is smooth and fits a block.
std::optional<Sweep> try_rader(const Transform& transform, const GpuModel& gpu);

/// Any length as a padded convolution in one pass, if that fits a block.
std::optional<Sweep> try_bluestein(const Transform& transform, const GpuModel& gpu);

/// The best of those three.
std::optional<Sweep> try_one_pass(const Transform& transform, const GpuModel& gpu);

/// The job of that pass, with the batch axes as its lines. Whether a smooth one fits a block is not checked.
std::optional<Job> job_of_one_pass(const Transform& transform, const GpuModel& gpu);

/// Several axes in one trip of two passes, if an entry fits a cluster or a few fit the L2 cache.
std::optional<Sweep> try_planes(const Transform& transform, const GpuModel& gpu);

/// A smooth length in one pass for each of two or more factors.
std::optional<Sweep> try_four_step(const Transform& transform, const GpuModel& gpu);

/// Any length as a padded convolution of several factors, in three or more passes.
std::optional<Sweep> try_long_bluestein(const Transform& transform, const GpuModel& gpu);

}  // namespace fusefft::planner
