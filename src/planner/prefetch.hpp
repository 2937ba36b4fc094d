#pragma once

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"

namespace fusefft::planner {

/// True if the input of a tile, or of a cluster's entry, is one range of memory, and there are enough of them.
bool can_prefetch(const Job& job, const kernel::Shape& shape, const GpuModel& gpu);

Prefetch plan_prefetch(const Job& job, const kernel::Shape& shape, const GpuModel& gpu);

}  // namespace fusefft::planner
