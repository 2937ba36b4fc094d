#include "planner/long_axis.hpp"

#include <utility>

namespace fusefft::planner {
namespace {

Job first_pass(const Job& whole, const Scratch& scratch, const Factors& spacing) {
  const Factors factors = factors_of(whole);
  std::int64_t later = whole.length / factors.front();
  Job job = part_of(whole, scratch, 0, spacing.front());
  job.axes.front().input_stride = later * scratch.stride;
  for (std::size_t level = 1; level < factors.size(); ++level) {
    later /= factors[level];
    job.lines.push_back({factors[level], later * scratch.stride, spacing[level]});
  }
  read_source(job, whole, scratch);
  if (whole.input.values == kernel::Values::real) job.output.values = kernel::Values::half_spectrum;
  return job;
}

Job later_pass(const Job& whole, const Scratch& scratch, const Factors& spacing, std::size_t level) {
  const Factors factors = factors_of(whole);
  const Factors held = held_factors(whole);
  Job job = part_of(whole, scratch, level, spacing[level]);
  job.position_stride = 1;
  for (std::size_t other = 0; other < factors.size(); ++other) {
    if (other == level) continue;
    job.lines.push_back({held[other], spacing[other], spacing[other], other < level ? job.position_stride : 0});
    if (other < level) job.position_stride *= factors[other];
  }
  job.twiddle_period = job.position_stride * factors[level];
  job.input.twiddle = true;
  return job;
}

}  // namespace

Scratch scratch_for(const Job& whole, std::int64_t points) {
  std::vector<Axis> axes{{.length = points, .output_stride = whole.axes.front().output_stride}};
  for (const kernel::LineAxis& line : whole.lines) {
    axes.push_back({.length = line.length, .output_stride = line.output_stride});
  }
  const std::vector<std::int64_t> strides = packed_strides(axes);
  return {.stride = strides.front(),
          .line_strides = {strides.begin() + 1, strides.end()},
          .bytes = point_count(axes) * complex_bytes(whole.precision)};
}

Scratch target_as_scratch(const Job& whole) {
  Scratch scratch{.role = Role::target, .stride = whole.axes.front().output_stride};
  for (const kernel::LineAxis& line : whole.lines) scratch.line_strides.push_back(line.output_stride);
  return scratch;
}

Job part_of(const Job& whole, const Scratch& scratch, std::size_t level, std::int64_t stride) {
  Job part = whole;
  part.method = Method::dft;
  part.radices = {whole.radices[level]};
  part.axes = {{.length = factors_of(part).front(), .input_stride = stride, .output_stride = stride}};
  part.input = part.output = {};
  part.input_staging = part.output_staging = nullptr;
  part.from = part.to = scratch.role;
  for (std::size_t axis = 0; axis < part.lines.size(); ++axis) {
    part.lines[axis].input_stride = part.lines[axis].output_stride = scratch.line_strides[axis];
  }
  return part;
}

void read_source(Job& part, const Job& whole, const Scratch& scratch) {
  const std::int64_t stride = whole.axes.front().input_stride;
  part.axes.front().input_stride = part.axes.front().input_stride / scratch.stride * stride;
  for (std::size_t axis = 0; axis < part.lines.size(); ++axis) {
    std::int64_t& own = part.lines[axis].input_stride;
    own = axis < whole.lines.size() ? whole.lines[axis].input_stride : own / scratch.stride * stride;
  }
  const bool twiddle = std::exchange(part.input, whole.input).twiddle;
  part.input.twiddle = twiddle;
  part.input_staging = whole.input_staging;
  part.half_spectrum_stride = stride;
  part.from = whole.from;
}

Factors held_factors(const Job& whole) {
  Factors factors = factors_of(whole);
  if (whole.input.values == kernel::Values::real) factors.front() = halved(factors.front());
  return factors;
}

std::vector<Job> forward_passes(const Job& whole, const Scratch& scratch, const Factors& spacing) {
  std::vector<Job> jobs{first_pass(whole, scratch, spacing)};
  for (std::size_t level = 1; level < whole.radices.size(); ++level) {
    jobs.push_back(later_pass(whole, scratch, spacing, level));
  }
  return jobs;
}

}  // namespace fusefft::planner
