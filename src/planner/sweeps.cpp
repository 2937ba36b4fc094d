#include "planner/sweeps.hpp"

#include <algorithm>
#include <cstdlib>

#include "planner/trips.hpp"

namespace fusefft::planner {
namespace {

/// Of lines that are far apart anyway, those that share a filter or an input go together. It then comes from DRAM once.
void group_by_filter(std::vector<kernel::LineAxis>& lines) {
  constexpr std::int64_t far = 512;
  const auto first_far = std::ranges::find_if(lines, [](const kernel::LineAxis& axis) {
    return (axis.input_stride == 0 || std::abs(axis.input_stride) >= far) && std::abs(axis.output_stride) >= far;
  });
  std::stable_partition(first_far, lines.end(),
                        [](const kernel::LineAxis& axis) { return axis.filter_stride == 0 || axis.input_stride == 0; });
}

}  // namespace

std::optional<Sweep> sweep_apart(const std::vector<Job>& jobs, const Resources& gpu, std::int64_t scratch_bytes) {
  Sweep sweep{.scratch_bytes = scratch_bytes};
  for (Job job : jobs) {
    sort_lines(job.lines);
    if (job.method == Method::filter) group_by_filter(job.lines);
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
