// A problem has one blueprint for each of its placements.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "problem/backend.hpp"

namespace fusefft {

/// An empty batch gets a blueprint with nothing to build.
std::vector<Blueprint> draw_blueprints(const Planner& plan, std::span<const Transform> transforms);
std::vector<Blueprint> draw_blueprints(Backend& backend, std::span<const Transform> transforms);

std::size_t largest_work_area(std::span<const Blueprint> blueprints);

/// The text of `explain` and of the log.
std::string report(const Problem& problem, std::string_view device, std::span<const Transform> transforms,
                   std::span<const Blueprint> blueprints);

}  // namespace fusefft
