#include <algorithm>

#include "planner/rules.hpp"
#include "planner/sweeps.hpp"
#include "problem/factors.hpp"

namespace fusefft::planner {

std::optional<Sweep> try_one_tile(const Transform& transform, const GpuModel& gpu) {
  if (transform.axes.size() > kernel::most_tile_axes) return std::nullopt;
  if (!std::ranges::all_of(transform.axes, is_smooth, &Axis::length)) return std::nullopt;
  return sweep_apart({job_of(transform)}, gpu);
}

std::optional<Sweep> try_one_pass(const Transform& transform, const GpuModel& gpu) {
  std::optional<Sweep> best;
  for (const Rule rule : {try_one_tile, try_rader, try_bluestein}) keep_faster(best, rule(transform, gpu));
  return best;
}

std::optional<Job> job_of_one_pass(const Transform& transform, const GpuModel& gpu) {
  Job plain = job_of(transform);
  if (std::ranges::all_of(transform.axes, is_smooth, &Axis::length)) return plain;
  const std::optional<Sweep> alone = try_one_pass(transform, gpu);
  if (!alone) return std::nullopt;
  Job job = alone->trips.front().passes.front().job;
  job.lines = plain.lines;
  return job;
}

}  // namespace fusefft::planner
