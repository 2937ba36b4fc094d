#include <algorithm>

#include "planner/rules.hpp"
#include "problem/factors.hpp"

namespace fusefft::planner {

std::optional<Sweep> try_one_tile(const Transform& transform, const GpuModel& gpu) {
  if (transform.axes.size() > kernel::most_tile_axes) return std::nullopt;
  if (!std::ranges::all_of(transform.axes, is_smooth, &Axis::length)) return std::nullopt;
  return sweep_of({job_of(transform)}, gpu);
}

}  // namespace fusefft::planner
