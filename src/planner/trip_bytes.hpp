// The results of searches as bytes, and the keys to keep them under. Only the same build can read them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"

namespace fusefft::planner {

std::string key_of(const GpuModel& gpu);
std::string key_of(std::vector<Job> jobs);

/// It leaves out the stages, callbacks and relays of either side.
std::string key_of(const Transform& transform);

/// Without their jobs.
std::string to_bytes(std::vector<Trip> trips);

/// None if there are too few bytes or too many.
std::optional<std::vector<Trip>> trips_from_bytes(std::string_view bytes);

}  // namespace fusefft::planner
