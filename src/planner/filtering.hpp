#pragma once

#include <optional>
#include <vector>

#include "planner/recipe.hpp"
#include "planner/resources.hpp"

namespace fusefft::planner {

/// None if it has several axes that do not fit a block together.
std::optional<Recipe> choose_recipe(const Filtering& filtering, const Resources& gpu);

/// See `Blueprint::filter_order`.
std::vector<Axis> filter_order_of(const Recipe& recipe);

}  // namespace fusefft::planner
