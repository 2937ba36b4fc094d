#pragma once

#include <cstdint>

#include "planner/gpu_model.hpp"
#include "planner/workload.hpp"

namespace fusefft::planner {

/// The predicted time of a launch of `blocks` blocks, `resident` of which share a multiprocessor at a time.
/// Only the order of predictions matters to the planner.
double predict_microseconds(const Workload& work, std::int64_t blocks, int resident, const GpuModel& gpu);

/// The time to read and write this many bytes once: the least that a pass can take.
double copy_microseconds(double bytes, const GpuModel& gpu);

}  // namespace fusefft::planner
