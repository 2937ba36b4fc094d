#include "planner/rules.hpp"

#include <algorithm>
#include <cstdlib>

#include "planner/tile_search.hpp"

namespace fusefft::planner {
namespace {

using kernel::LineAxis;
using kernel::Values;

/// Neighbouring lines should be neighbours in memory, so the axis with the least stride on either side goes first.
std::vector<LineAxis> arrange_lines(std::vector<LineAxis> lines) {
  std::erase_if(lines, [](const LineAxis& axis) { return axis.length == 1; });
  std::ranges::stable_sort(lines, {}, [](const LineAxis& axis) {
    const std::int64_t input = std::abs(axis.input_stride);
    return std::pair(std::min(input, std::abs(axis.output_stride)), input);
  });
  std::vector<LineAxis> merged;
  for (const LineAxis& axis : lines) {
    const LineAxis inner = merged.empty() ? LineAxis{} : merged.back();
    const bool continues = !merged.empty() && axis.input_stride == inner.input_stride * inner.length &&
                           axis.output_stride == inner.output_stride * inner.length &&
                           axis.position_stride == inner.position_stride * inner.length;
    if (continues) {
      merged.back().length *= axis.length;
    } else {
      merged.push_back(axis);
    }
  }
  return merged;
}

kernel::Medium medium_of(const Access& access) {
  if (access.callback) return kernel::Medium::callback;
  if (access.storage == Storage::full) return kernel::Medium::plain;
  return access.storage == Storage::float16 ? kernel::Medium::float16 : kernel::Medium::bfloat16;
}

/// With room to align it.
int shared_bytes_of(const Access& access) {
  const int bytes = access.callback ? access.callback->most_shared_bytes : 0;
  return bytes == 0 ? 0 : bytes + kernel::callback_alignment;
}

}  // namespace

Job job_of(const Transform& transform) {
  const auto values_on = [&](Side side) {
    if (transform.kind == Kind::complex_to_complex) return Values::complex;
    return is_real(transform.kind, side) ? Values::real : Values::half_spectrum;
  };
  Job job{.precision = transform.precision,
          .axes = transform.axes,
          .input = {.values = values_on(Side::input), .medium = medium_of(transform.input)},
          .output = {.values = values_on(Side::output), .medium = medium_of(transform.output)},
          .callback_shared_bytes = shared_bytes_of(transform.input) + shared_bytes_of(transform.output),
          .length = transform.axes.front().length};
  for (const Axis& axis : transform.batch) job.lines.push_back({axis.length, axis.input_stride, axis.output_stride});
  return job;
}

std::optional<Sweep> sweep_of(const std::vector<Job>& jobs, const GpuModel& gpu, std::int64_t scratch_bytes) {
  Sweep sweep{.scratch_bytes = scratch_bytes};
  for (Job job : jobs) {
    job.lines = arrange_lines(std::move(job.lines));
    std::optional<Pass> pass = choose_pass(job, gpu);
    if (!pass) return std::nullopt;
    sweep.passes.push_back(std::move(*pass));
  }
  return sweep;
}

void keep_faster(std::optional<Sweep>& best, std::optional<Sweep> other) {
  if (other && (!best || other->microseconds() < best->microseconds())) best = std::move(other);
}

}  // namespace fusefft::planner
