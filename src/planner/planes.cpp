// The inner axes in one pass and the outer ones in another, within one launch.
#include <algorithm>
#include <array>
#include <utility>

#include "planner/rules.hpp"
#include "planner/sweeps.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

/// The job for a group of axes from `first` on, between the complex values at `strides` and one side of the whole.
Job job_for(const Transform& whole, const AxisGroup& group, std::size_t first, Side side,
            const std::vector<std::int64_t>& strides) {
  const std::size_t last = first + group.axis_count;
  Transform part{.kind = first == 0 ? whole.kind : Kind::complex_to_complex, .precision = whole.precision};
  (side == Side::input ? part.input : part.output) = access_of(whole, side);
  std::vector<Axis> others;
  std::vector<Axis> axes = complex_axes(whole);
  for (std::size_t index = 0; index < axes.size(); ++index) {
    Axis& axis = axes[index];
    (side == Side::input ? axis.output_stride : axis.input_stride) = strides[index];
    if (index >= first && index < last) {
      axis.length = whole.axes[index].length;
      part.axes.push_back(axis);
    } else {
      (index < whole.axes.size() ? others : part.batch).push_back(axis);
    }
  }
  part.batch.insert(part.batch.end(), others.begin(), others.end());

  Job job = job_of(part, group);
  job.callback_shared_bytes = job_of(whole).callback_shared_bytes;
  return job;
}

/// Both jobs, with the values between them in `place`, at `strides`.
std::vector<Job> jobs_for(const Transform& transform, const AxisGroup& inner, const AxisGroup& outer, Place place,
                          const std::vector<std::int64_t>& strides) {
  const bool to_real = transform.kind == Kind::complex_to_real;
  std::vector<Job> jobs{job_for(transform, inner, 0, to_real ? Side::output : Side::input, strides),
                        job_for(transform, outer, inner.axis_count, to_real ? Side::input : Side::output, strides)};
  if (to_real) std::ranges::reverse(jobs);
  const Role own = place == Place::input ? Role::source : Role::target;
  jobs[0].to = jobs[1].from = place == Place::holding ? Role::scratch : own;
  return jobs;
}

}  // namespace

std::optional<Sweep> try_planes(Transform transform, const AxisGroup& inner, const AxisGroup& outer,
                                const Resources& gpu) {
  // Values that rest in the input would be written back to DRAM, unless the output then takes their place.
  transform.may_overwrite_input = transform.in_place;
  const Place place =
      route(transform, std::array{static_cast<int>(inner.axis_count), static_cast<int>(outer.axis_count)})
          .legs.front()
          .to;
  std::vector<Axis> axes = complex_axes(transform);
  std::vector<std::int64_t> strides = packed_strides(axes);
  for (std::size_t index = 0; index < axes.size() && place != Place::holding; ++index) {
    strides[index] = stride_of(axes[index], place == Place::input ? Side::input : Side::output);
  }
  std::vector<Job> jobs = jobs_for(transform, inner, outer, place, strides);
  std::optional<Sweep> best = sweep_in_clusters(jobs, transform, gpu);
  if (place != Place::holding) keep_faster(best, sweep_as_chain(jobs, transform, gpu, 0));

  // A ring is small, so it can afford rows of whole cache lines.
  const std::int64_t row = axes.front().length;
  const std::int64_t value_bytes = complex_bytes(transform.precision);
  if (inner.axis_count == 1) axes.front().length = round_up(row, cache_line_bytes / value_bytes);
  if (place != Place::holding && axes.front().length == row) return best;
  jobs = jobs_for(transform, inner, outer, Place::holding, packed_strides(axes));
  keep_faster(best, sweep_as_chain(jobs, transform, gpu, point_count(axes) * value_bytes));
  return best;
}

}  // namespace fusefft::planner
