// The last forward pass, the product and the first inverse pass are one, and the spectrum is never put in order. The
// filter is, once, to match.
#include "planner/filtering.hpp"

#include <algorithm>
#include <climits>

#include "planner/arithmetic.hpp"
#include "planner/long_axis.hpp"
#include "planner/sweeps.hpp"

namespace fusefft::planner {
namespace {

Job whole_job(const Filtering& filtering, const AxisGroup& group) {
  Job job = job_of(filtering.transform, group);
  job.output.values = job.input.values;
  for (std::size_t axis = 0; axis < job.lines.size(); ++axis) {
    job.lines[axis].filter_stride = filtering.filter_strides[axis];
  }
  return job;
}

/// Scratch is row-major, so that no pass transposes.
std::optional<Sweep> filter_in_passes(const Filtering& filtering, const AxisGroup& group, const Resources& gpu) {
  Job whole = whole_job(filtering, group);
  const Factors held = held_factors(whole);
  const Scratch scratch = scratch_for(whole, product(held));
  Factors spacing(held.size(), scratch.stride);
  for (std::size_t level = held.size() - 1; level > 0; --level) spacing[level - 1] = spacing[level] * held[level];
  for (kernel::LineAxis& axis : whole.lines) axis.filter_stride = 0;

  std::vector<Job> jobs = forward_passes(whole, scratch, spacing);
  Job& middle = jobs.back();
  middle.method = Method::filter;
  middle.output.twiddle = true;
  for (std::size_t axis = 0; axis < middle.lines.size(); ++axis) {
    kernel::LineAxis& along = middle.lines[axis];
    const std::int64_t bins = axis < whole.lines.size() ? filtering.filter_strides[axis] * product(held)
                                                        : along.input_stride / scratch.stride;
    along.filter_stride = bins / held.back();
  }
  const std::vector<Job> homeward = forward_passes(reversed(whole), scratch, spacing);
  for (std::size_t level = homeward.size() - 1; level > 0; --level) jobs.push_back(reversed(homeward[level - 1]));

  std::optional<Sweep> best = sweep_as_chain(jobs, filtering.transform, gpu, scratch.bytes);
  keep_faster(best, sweep_apart(jobs, gpu, scratch.bytes));
  return best;
}

}  // namespace

std::optional<Recipe> choose_recipe(const Filtering& filtering, const Resources& gpu) {
  const std::optional<AxisGroup> group = choose_arithmetic(filtering, gpu);
  if (!group) return std::nullopt;
  std::optional<Sweep> best =
      group->is_long() ? filter_in_passes(filtering, *group, gpu) : sweep_apart({whole_job(filtering, *group)}, gpu);
  if (!best || std::ranges::max(best->trips, {}, &Trip::blocks).blocks() > INT_MAX) return std::nullopt;
  best->scales = true;
  return Recipe{.sweeps = {std::move(*best)}, .filters = true};
}

std::vector<Axis> filter_order_of(const Recipe& recipe) {
  std::vector<Axis> order;
  for (const Trip& trip : recipe.sweeps.front().trips) {
    for (const auto& [job, shape, prefetch, is_general] : trip.passes) {
      if (job.method != Method::filter) continue;
      for (int index = 1; index < shape.digit_count; ++index) {
        const kernel::Digit& digit = shape.digits[index];
        const std::int64_t stride =
            std::max<std::int64_t>(job.position_stride, 1) * point_count(std::span(job.axes).first(digit.axis));
        order.push_back({digit.extent(), digit.spectrum_weight * stride, shape.filter_weight(index)});
      }
      for (const kernel::LineAxis& axis : job.lines) {
        if (axis.position_stride == 0) continue;
        order.push_back(
            {axis.length, axis.position_stride, axis.filter_stride * shape.filter_weight(shape.digit_count)});
      }
    }
  }
  return merge_axes(order);
}

}  // namespace fusefft::planner
