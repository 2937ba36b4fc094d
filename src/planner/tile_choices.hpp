#pragma once

#include <functional>

#include "planner/gpu_model.hpp"
#include "planner/job.hpp"

namespace fusefft::planner {

/// Calls `visit` with every tile for the job that fits a block and is worth costing: its radices, copy steps and lines.
/// The slots are a guess, and the threads are still to be chosen.
void for_each_tile(const Job& job, const GpuModel& gpu, const std::function<void(kernel::Shape&)>& visit);

}  // namespace fusefft::planner
