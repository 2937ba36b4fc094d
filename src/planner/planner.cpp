#include "planner/planner.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "planner/legs.hpp"
#include "planner/rules.hpp"
#include "planner/sweeps.hpp"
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
    const int trips = recipe.trips();
    for (Sweep& sweep : sweeps) {
      sweep.from = leg.from;
      sweep.to = leg.to;
      sweep.earlier_trips = trips;
      sweep.scales = &leg == &chosen.legs.back();
      recipe.sweeps.push_back(std::move(sweep));
    }
  }
  return recipe;
}

/// Joins neighbouring axes for as long as one entry of them would take at most `most_bytes`.
std::vector<int> group_axes(const Transform& transform, std::int64_t most_bytes, bool in_one_pass) {
  const std::vector<Axis> stored = complex_axes(transform);
  const int most_axes = kernel::most_tile_axes + (in_one_pass ? 0 : 1);
  std::vector<int> sizes;
  std::int64_t bytes = 0;  // of the last group, or 0 if no more may join it
  for (std::size_t axis = 0; axis < transform.axes.size(); ++axis) {
    const bool may_join = !in_one_pass || is_smooth(transform.axes[axis].length);
    if (bytes > 0 && may_join && bytes * stored[axis].length <= most_bytes && sizes.back() < most_axes) {
      ++sizes.back();
      bytes *= stored[axis].length;
    } else {
      sizes.push_back(1);
      bytes = may_join ? stored[axis].length * complex_bytes(transform.precision) : 0;
    }
  }
  return sizes;
}

}  // namespace

Recipe choose_recipe(const Transform& transform, const GpuModel& gpu) {
  // The largest groups save the most trips. Smaller ones leave room for more blocks, or for more lines in a tile.
  const std::set<std::vector<int>, std::greater<>> groupings{
      group_axes(transform, gpu.l2_bytes / 2, false),
      group_axes(transform, std::int64_t{gpu.cluster_blocks} * gpu.shared_bytes_per_block, false),
      group_axes(transform, gpu.shared_bytes_per_block, true),
      group_axes(transform, gpu.shared_bytes_per_block / 16, true), group_axes(transform, 0, true)};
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

std::optional<Recipe> choose_recipe(const Succession& succession, const GpuModel& gpu) {
  std::optional<Job> first = job_of_one_pass(succession.first, gpu);
  std::optional<Job> second = job_of_one_pass(succession.second, gpu);
  if (!first || !second) return std::nullopt;
  second->from = Role::target;
  std::vector<std::size_t> entry_axes(succession.shared_axes);
  std::ranges::iota(entry_axes, 0);
  std::optional<Sweep> sweep = sweep_as_chain({*first, *second}, entry_axes, gpu, 0);
  if (!sweep) return std::nullopt;
  sweep->scales = true;
  return Recipe{.sweeps = {std::move(*sweep)}};
}

}  // namespace fusefft::planner
