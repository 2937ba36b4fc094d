#include "api/blueprints.hpp"

#include <algorithm>

#include "problem/validate.hpp"
#include "support/text.hpp"

namespace fusefft {

std::vector<Blueprint> draw_blueprints(const Planner& plan, std::span<const Transform> transforms) {
  std::vector<Blueprint> blueprints;
  for (const Transform& transform : transforms) {
    const bool empty = point_count(transform.batch) == 0;
    blueprints.push_back(empty ? Blueprint{.description = "  nothing to do: the batch is empty\n"} : plan(transform));
  }
  return blueprints;
}

std::vector<Blueprint> draw_blueprints(Backend& backend, std::span<const Transform> transforms) {
  return draw_blueprints([&](const Transform& transform) { return backend.plan(transform); }, transforms);
}

std::size_t largest_work_area(std::span<const Blueprint> blueprints) {
  return std::ranges::max_element(blueprints, {}, &Blueprint::work_bytes)->work_bytes;
}

std::string report(const Problem& problem, std::string_view device, std::span<const Transform> transforms,
                   std::span<const Blueprint> blueprints) {
  std::string text = formatted("{} on {}\n", describe(problem), device);
  if (blueprints.size() == 2 && blueprints[0].description == blueprints[1].description) {
    text += "out of place and in place:\n" + blueprints[0].description;
  } else {
    for (std::size_t index = 0; index < blueprints.size(); ++index) {
      text += (transforms[index].in_place ? "in place:\n" : "out of place:\n") + blueprints[index].description;
    }
  }
  return text + formatted("work area: {} bytes", largest_work_area(blueprints));
}

}  // namespace fusefft
