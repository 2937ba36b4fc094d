// Whether the blocks of a pass prefetch for later ones.
#pragma once

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"

namespace fusefft::planner {

/// None unless the input of a tile is one range of memory, which a single instruction can ask for.
Prefetch plan_prefetch(const Job& job, const kernel::Shape& shape, const GpuModel& gpu);

}  // namespace fusefft::planner
