#include "planner/planner.hpp"

#include <algorithm>
#include <numeric>

#include "planner/legs.hpp"
#include "planner/sweeps.hpp"
#include "planner/traffic.hpp"
#include "support/fail.hpp"

namespace fusefft::planner {
namespace {

Arithmetic groups_of(const Leg& leg, const Arithmetic& arithmetic) {
  Arithmetic groups;
  std::size_t axis = 0;
  for (const AxisGroup& group : arithmetic) {
    if (axis >= leg.first_axis && axis < leg.first_axis + leg.axis_count) groups.push_back(group);
    axis += group.axis_count;
  }
  return groups.empty() ? Arithmetic{AxisGroup{}} : groups;
}

std::optional<Recipe> recipe_for_legs(const Transform& transform, const Arithmetic& arithmetic,
                                      const std::vector<int>& axis_counts, const Resources& gpu) {
  const Route chosen = route(transform, axis_counts);
  Recipe recipe{.sweeps = {}, .holding_bytes = chosen.holding_bytes};
  for (const Leg& leg : chosen.legs) {
    std::vector<Sweep> sweeps = plan_leg(leg.transform, groups_of(leg, arithmetic), gpu);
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

/// The axes of each leg, if neighbouring groups share a trip wherever one entry of both takes at most `most_bytes`.
std::vector<int> pair_groups(const Transform& transform, const Arithmetic& arithmetic, std::int64_t most_bytes) {
  const std::vector<Axis> stored = complex_axes(transform);
  std::vector<int> counts;
  std::size_t axis = 0;
  std::int64_t single_bytes = 0;  // of the last leg, or 0 if no group may join it
  for (const AxisGroup& group : arithmetic) {
    const std::int64_t points = group.is_long() ? 0 : point_count(std::span(stored).subspan(axis, group.axis_count));
    const bool joins = single_bytes * points > 0 && single_bytes * points <= most_bytes;
    (joins ? counts.back() : counts.emplace_back()) += static_cast<int>(group.axis_count);
    // On the way to reals the outer group goes first, and a pair has that order only if it has the real axis.
    const bool may_lead = axis == 0 || transform.kind != Kind::complex_to_real;
    single_bytes = joins || !may_lead ? 0 : points * complex_bytes(transform.precision);
    axis += group.axis_count;
  }
  return counts;
}

}  // namespace

Recipe choose_recipe(const Transform& transform, const Arithmetic& arithmetic, const Resources& gpu) {
  const std::int64_t meeting_bytes =
      std::max(gpu.l2_bytes / 2, std::int64_t{gpu.cluster_blocks} * gpu.shared_bytes_per_block);
  const std::vector<int> apart = pair_groups(transform, arithmetic, 0);
  const std::vector<int> paired = pair_groups(transform, arithmetic, meeting_bytes);
  std::optional<Recipe> best = recipe_for_legs(transform, arithmetic, apart, gpu);
  if (!best) fail(ErrorCode::invalid_size, "cannot plan this transform on {}: a pass of it fits no block.", gpu.name);
  if (paired == apart || gpu.has_only_general_kernels) return std::move(*best);
  std::optional<Recipe> shorter = recipe_for_legs(transform, arithmetic, paired, gpu);
  return shorter && shorter->microseconds() <= best->microseconds() ? std::move(*shorter) : std::move(*best);
}

std::optional<Recipe> choose_recipe(const Succession& succession, const Resources& gpu) {
  std::vector<Job> jobs;
  for (const Transform* transform : {&succession.first, &succession.second}) {
    const Arithmetic arithmetic = choose_arithmetic(*transform, gpu);
    if (arithmetic.size() > 1 || arithmetic.front().is_long()) return std::nullopt;
    jobs.push_back(job_of(*transform, arithmetic.front()));
  }
  jobs.back().from = Role::target;
  std::vector<std::size_t> entry_axes(succession.shared_axes);
  std::ranges::iota(entry_axes, 0);
  if (!suits_chain(jobs, entry_axes, gpu, 0)) return std::nullopt;
  std::optional<Sweep> sweep = sweep_as_chain(jobs, entry_axes, gpu, 0);
  keep_faster(sweep, sweep_apart(jobs, gpu));
  if (!sweep) return std::nullopt;
  // A pipeline chooses by this time, so it has to foresee the chain.
  for (Trip& trip : sweep->trips) trip.microseconds *= gpu.has_only_general_kernels ? 0.8 : 1;
  sweep->scales = true;
  return Recipe{.sweeps = {std::move(*sweep)}};
}

std::int64_t work_bytes_with_chains(const Transform& transform, std::int64_t general_bytes, const GpuModel& gpu) {
  const std::int64_t value_bytes = complex_bytes(transform.precision);
  const std::int64_t bytes = point_count(complex_axes(transform)) * value_bytes;
  if (transform.least_work_area || (general_bytes == 0 && bytes < gpu.l2_bytes / 3)) return general_bytes;
  // Where the passes can work in the output, a ring pays only by giving their rows whole cache lines.
  const bool may_want_ring = general_bytes > 0 || transform.kind != Kind::complex_to_complex ||
                             transform.axes.front().length % (transform.axes.size() == 1 ? 256 : 16) != 0;
  const std::int64_t ring = may_want_ring ? std::min(gpu.scratch_bytes, bytes * 7 / 8) : 0;
  const std::int64_t counters = most_counter_bytes(bytes, gpu);
  // The counters alone must not take it past the size of the data, or past the usual limit.
  const auto crosses = [&](std::int64_t limit) { return general_bytes <= limit && general_bytes + counters > limit; };
  return std::max(ring, general_bytes + (crosses(bytes) || crosses(gpu.scratch_bytes) ? 0 : counters));
}

}  // namespace fusefft::planner
