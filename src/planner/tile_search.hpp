// From the jobs of one launch to the passes that do them.
#pragma once

#include <span>
#include <vector>

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"

namespace fusefft::planner {

/// A few trips that do these jobs, with the best predicted times. Empty if the tiles of one fit no block.
std::vector<Trip> search_trips(std::span<const Job> jobs, const GpuModel& gpu);

}  // namespace fusefft::planner
