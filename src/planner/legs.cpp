#include "planner/legs.hpp"

#include <algorithm>
#include <climits>

#include "planner/rules.hpp"
#include "planner/sweeps.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

std::optional<Sweep> best_sweep(const Transform& transform, const Arithmetic& groups, const Resources& gpu) {
  const AxisGroup& group = groups.front();
  if (groups.size() == 2) return try_planes(transform, group, groups.back(), gpu);
  if (!group.is_long()) return sweep_apart({job_of(transform, group)}, gpu);
  return (group.method == Method::dft ? try_four_step : try_long_bluestein)(transform, group, gpu);
}

/// The share of the batch that a sweep can take at a time and keep within the limits.
double share_that_fits(const Sweep& sweep, std::int64_t entries, const GpuModel& gpu) {
  // Parts of 32 MiB ran up to a quarter slower than the whole on an H200, so long entries get more.
  const std::int64_t most_scratch =
      std::clamp(sweep.scratch_bytes / entries * 128, gpu.scratch_bytes, 8 * gpu.scratch_bytes);
  double share = static_cast<double>(most_scratch) / static_cast<double>(std::max(sweep.scratch_bytes, most_scratch));
  for (const Trip& trip : sweep.trips) share = std::min(share, INT_MAX / static_cast<double>(trip.blocks() + 1));
  return share;
}

/// Takes the outermost batch axis `step` entries at a time, and then what is left of it.
std::vector<Sweep> plan_in_parts(const Transform& transform, const Arithmetic& groups, std::int64_t step,
                                 const Resources& gpu) {
  const Axis outer = transform.batch.back();
  std::vector<Sweep> sweeps = plan_leg(with_outer_length(transform, step), groups, gpu);
  const std::int64_t whole_parts = outer.length / step;
  for (Sweep& sweep : sweeps) {
    sweep.repeats.push_back({whole_parts, step * outer.input_stride, step * outer.output_stride});
  }
  if (sweeps.empty() || outer.length % step == 0) return sweeps;
  std::vector<Sweep> rest = plan_leg(with_outer_length(transform, outer.length % step), groups, gpu);
  if (rest.empty()) return {};
  for (Sweep& sweep : rest) {
    sweep.source_offset += whole_parts * step * outer.input_stride;
    sweep.target_offset += whole_parts * step * outer.output_stride;
    sweeps.push_back(std::move(sweep));
  }
  return sweeps;
}

}  // namespace

std::vector<Sweep> plan_leg(const Transform& transform, const Arithmetic& groups, const Resources& gpu) {
  // A long axis adds its other factors to the line axes of each pass.
  constexpr std::size_t most_batch_axes = kernel::most_line_axes - 2;
  std::optional<Sweep> sweep =
      transform.batch.size() > most_batch_axes ? std::nullopt : best_sweep(transform, groups, gpu);
  if (!sweep) {
    const bool batch_may_be_the_cause = transform.batch.size() > (transform.axes.size() == 1 ? 0 : most_batch_axes);
    return batch_may_be_the_cause ? plan_in_parts(transform, groups, 1, gpu) : std::vector<Sweep>{};
  }
  const double share = share_that_fits(*sweep, point_count(transform.batch), gpu);
  if (share == 1 || transform.batch.empty()) return {std::move(*sweep)};
  return plan_in_parts(transform, groups, even_step(transform.batch.back().length, share), gpu);
}

}  // namespace fusefft::planner
