// All that the bits of a result depend on: the algorithm, the passes and their radices. Rules choose it in
// microseconds, so that a plan can run before its schedule is known.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "planner/gpu_model.hpp"
#include "planner/job.hpp"

namespace fusefft::planner {

/// Neighbouring axes that one pass transforms, or one long axis that takes a pass for each of its factors.
struct AxisGroup {
  std::size_t axis_count = 1;
  Method method = Method::dft;
  std::vector<Radices> radices = {{1}};  ///< For each axis or factor. Those of a convolution make up its length.

  bool is_long() const { return radices.size() > axis_count; }
};

/// In the order of the transform's axes.
using Arithmetic = std::vector<AxisGroup>;

/// It serves any part of the batch too.
/// @throws Error  If the GPU has too little shared memory for any pass.
Arithmetic choose_arithmetic(const Transform& transform, const GpuModel& gpu);

/// None if it has several axes that do not fit a block together.
std::optional<AxisGroup> choose_arithmetic(const Filtering& filtering, const GpuModel& gpu);

/// The group's job, with the batch axes as its lines. For a long axis, the passes are parts of it.
Job job_of(const Transform& transform, const AxisGroup& group);

}  // namespace fusefft::planner
