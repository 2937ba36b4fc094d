// A problem has one blueprint for each of its placements.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "problem/backend.hpp"

namespace fusefft {

/// `planner` is a back end, or anything else with its `plan`. An empty batch gets a blueprint with nothing to build.
template <class Planner>
std::vector<Blueprint> draw_blueprints(Planner& planner, std::span<const Transform> transforms) {
  std::vector<Blueprint> blueprints;
  for (const Transform& transform : transforms) {
    blueprints.push_back(point_count(transform.batch) > 0
                             ? planner.plan(transform)
                             : Blueprint{.description = "  nothing to do: the batch is empty\n", .build = {}});
  }
  return blueprints;
}

std::size_t largest_work_area(std::span<const Blueprint> blueprints);

/// The text of `explain` and of the log.
std::string report(const Problem& problem, std::string_view device, std::span<const Transform> transforms,
                   std::span<const Blueprint> blueprints);

}  // namespace fusefft
