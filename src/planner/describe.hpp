#pragma once

#include <string>

#include "planner/recipe.hpp"

namespace fusefft::planner {

/// A few lines for each trip, and one for the total.
std::string describe(const Recipe& recipe);

}  // namespace fusefft::planner
