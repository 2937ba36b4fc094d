#pragma once

#include <span>
#include <vector>

#include "planner/recipe.hpp"
#include "planner/resources.hpp"

namespace fusefft::planner {

/// The few best ways to run these jobs in one launch. Empty if there is none.
///
/// It searches for a typical batch of about this size, so that other batches share the search and the kernel.
std::vector<Trip> best_trips(std::span<const Job> jobs, const Resources& gpu);

}  // namespace fusefft::planner
