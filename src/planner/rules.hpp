// The ways to transform one group of axes. Each gives its best sweep, or none where it does not apply.
#pragma once

#include <optional>
#include <vector>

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

/// A smooth length in one pass for each of two or more factors.
std::optional<Sweep> try_four_step(const Transform& transform, const GpuModel& gpu);

/// Any length as a padded convolution of several factors, in three or more passes.
std::optional<Sweep> try_long_bluestein(const Transform& transform, const GpuModel& gpu);

/// The whole transform as one job, which the rules then adapt.
Job job_of(const Transform& transform);

/// Chooses a pass for each job. None if one of them fits no block.
std::optional<Sweep> sweep_of(const std::vector<Job>& jobs, const GpuModel& gpu, std::int64_t scratch_bytes = 0);

/// Replaces `best` if `other` is predicted to be faster.
void keep_faster(std::optional<Sweep>& best, std::optional<Sweep> other);

}  // namespace fusefft::planner
