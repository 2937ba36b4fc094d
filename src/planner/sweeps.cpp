#include "planner/sweeps.hpp"

#include <algorithm>
#include <cstdlib>

#include "planner/tile_search.hpp"

namespace fusefft::planner {

std::optional<Sweep> sweep_apart(const std::vector<Job>& jobs, const GpuModel& gpu, std::int64_t scratch_bytes) {
  Sweep sweep{.scratch_bytes = scratch_bytes};
  for (Job job : jobs) {
    sort_lines(job.lines);
    job.lines = merge_lines(job.lines);
    const std::vector<Trip> trips = best_trips({&job, 1}, gpu);
    if (trips.empty()) return std::nullopt;
    sweep.trips.push_back(std::ranges::min(trips, {}, &Trip::microseconds));
  }
  return sweep;
}

std::optional<Sweep> sweep_in_one_trip(const std::vector<Job>& jobs, const Transform& transform, const GpuModel& gpu,
                                       std::int64_t scratch_bytes) {
  std::optional<Sweep> best = sweep_in_clusters(jobs, transform, gpu);
  if (!transform.least_work_area) {
    keep_faster(best, sweep_as_chain(jobs, outer_batch_axes(jobs.front(), transform), gpu, scratch_bytes));
  }
  return best;
}

std::vector<std::size_t> outer_batch_axes(const Job& first, const Transform& transform) {
  const auto stride = [&](std::size_t line) { return std::abs(first.lines[line].output_stride); };
  std::int64_t inner = 0;
  for (const Axis& axis : first.axes) inner = std::max(inner, std::abs(axis.output_stride));
  for (std::size_t line = transform.batch.size(); line < first.lines.size(); ++line) {
    inner = std::max(inner, stride(line));
  }
  std::vector<std::size_t> outer;
  for (std::size_t line = 0; line < transform.batch.size(); ++line) {
    if (stride(line) > inner) outer.push_back(line);
  }
  std::ranges::stable_sort(outer, {}, stride);
  return outer;
}

void keep_faster(std::optional<Sweep>& best, std::optional<Sweep> other) {
  if (other && (!best || other->microseconds() < best->microseconds())) best = std::move(other);
}

}  // namespace fusefft::planner
