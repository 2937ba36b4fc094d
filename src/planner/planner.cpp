#include "planner/planner.hpp"

#include <algorithm>
#include <optional>

#include "planner/legs.hpp"
#include "problem/factors.hpp"
#include "support/fail.hpp"

namespace fusefft::planner {
namespace {

std::optional<Recipe> recipe_for_groups(const Transform& transform, const std::vector<int>& group_sizes,
                                        const GpuModel& gpu) {
  const Route chosen = route(transform, group_sizes);
  Recipe recipe{.sweeps = {}, .holding_bytes = chosen.holding_bytes};
  for (const Leg& leg : chosen.legs) {
    std::vector<Sweep> sweeps = plan_leg(leg.transform, gpu);
    if (sweeps.empty()) return std::nullopt;
    const int trip = recipe.trips();
    for (Sweep& sweep : sweeps) {
      sweep.from = leg.from;
      sweep.to = leg.to;
      sweep.trip = trip;
      sweep.scales = &leg == &chosen.legs.back();
      recipe.sweeps.push_back(std::move(sweep));
    }
  }
  return recipe;
}

/// Joins neighbouring axes for as long as a tile of them would take at most `most_bytes`.
std::vector<int> group_axes(const Transform& transform, std::int64_t most_bytes) {
  std::vector<int> sizes;
  std::int64_t bytes = 0;  // of the last group, or 0 if no more may join it
  for (const Axis& axis : transform.axes) {
    const bool is_halved = sizes.empty() && transform.kind != Kind::complex_to_complex;
    if (bytes > 0 && bytes * axis.length <= most_bytes && sizes.back() < kernel::most_tile_axes &&
        is_smooth(axis.length)) {
      ++sizes.back();
      bytes *= axis.length;
    } else {
      sizes.push_back(1);
      bytes = is_smooth(axis.length)
                  ? (is_halved ? halved(axis.length) : axis.length) * complex_bytes(transform.precision)
                  : 0;
    }
  }
  return sizes;
}

}  // namespace

Recipe choose_recipe(const Transform& transform, const GpuModel& gpu) {
  // The largest groups save the most trips. Smaller ones leave room for more blocks, or for more lines in a tile.
  std::vector<std::vector<int>> groupings;
  for (const int most_bytes : {gpu.shared_bytes_per_block, gpu.shared_bytes_per_block / 16, 0}) {
    std::vector<int> sizes = group_axes(transform, most_bytes);
    if (groupings.empty() || sizes != groupings.back()) groupings.push_back(std::move(sizes));
  }
  std::optional<Recipe> best;
  for (const std::vector<int>& sizes : groupings) {
    std::optional<Recipe> recipe = recipe_for_groups(transform, sizes, gpu);
    if (recipe && (!best || recipe->microseconds() < best->microseconds())) best = std::move(recipe);
  }
  if (!best) {
    fail(ErrorCode::invalid_size, "cannot plan this transform on {}: no pass of it fits {} bytes of shared memory.",
         gpu.name, gpu.shared_bytes_per_block);
  }
  return std::move(*best);
}

}  // namespace fusefft::planner
