#include "planner/sweeps.hpp"

#include <algorithm>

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

void keep_faster(std::optional<Sweep>& best, std::optional<Sweep> other) {
  if (other && (!best || other->microseconds() < best->microseconds())) best = std::move(other);
}

}  // namespace fusefft::planner
