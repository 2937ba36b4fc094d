// Placing a tile in shared memory so that its steps meet few bank conflicts.
#pragma once

#include "planner/job.hpp"

namespace fusefft::planner {

/// Sets the pitches and the slot count, and the lanes of the steps that touch only shared memory.
/// @param most_slots  Padding stops here. The bare tile must fit.
/// @return How many times longer the average access takes than one without conflicts.
double lay_out_slots(const Job& job, kernel::Shape& shape, int most_slots);

/// The slots of a tile without padding.
int bare_slots(const kernel::Shape& shape);

}  // namespace fusefft::planner
