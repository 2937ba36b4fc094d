// From what a block has to do, to the time of a launch.
#pragma once

#include <span>

#include "planner/gpu_model.hpp"
#include "planner/workload.hpp"

namespace fusefft::planner {

/// For a launch of these passes. Only the order of predictions matters to the planner.
double predict_microseconds(std::span<const Workload> passes, const GpuModel& gpu);

/// The time to read and write this many bytes once: the least that a trip can take.
double copy_microseconds(double bytes, const GpuModel& gpu);

}  // namespace fusefft::planner
