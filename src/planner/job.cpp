#include "planner/job.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::LineAxis;
using kernel::Port;
using kernel::Values;

Port port_for(const Passage& passage, Values values) {
  using kernel::Medium;
  if (const auto& staging = passage.staging) {
    return {.values = values,
            .medium = Medium::staged,
            .element_bytes = staging->element_bytes,
            .row_elements = staging->row_elements,
            .share = staging->share};
  }
  if (passage.callback) return {.values = values, .medium = Medium::callback};
  if (passage.storage == Storage::full) return {.values = values};
  return {.values = values, .medium = passage.storage == Storage::float16 ? Medium::float16 : Medium::bfloat16};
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
          .input = port_for(transform.input, values_on(Side::input)),
          .output = port_for(transform.output, values_on(Side::output)),
          .input_staging = transform.input.staging,
          .output_staging = transform.output.staging,
          .callback_shared_bytes = shared_bytes_of(transform.input) + shared_bytes_of(transform.output),
          .length = transform.axes.front().length};
  for (const Axis& axis : transform.batch) job.lines.push_back({axis.length, axis.input_stride, axis.output_stride});
  return job;
}

Factors factors_of(const Job& job) {
  Factors factors;
  for (const Radices& radices : job.radices) factors.push_back(product({radices.begin(), radices.end()}));
  return factors;
}

std::int64_t tile_count(const Job& job, int lines) {
  if (job.meeting == kernel::Meeting::cluster) {
    return divide_up<std::int64_t>(job.line_count() / job.cluster.lines, job.cluster.width) * job.cluster.blocks;
  }
  const std::int64_t slab = job.meeting == kernel::Meeting::cache ? job.slab_lines : job.line_count();
  return job.line_count() / slab * divide_up<std::int64_t>(slab, lines) +
         divide_up<std::int64_t>(job.line_count() % slab, lines);
}

int element_bytes(const Job& job, const Port& port) {
  if (port.medium == kernel::Medium::staged) return port.element_bytes;
  const int pair = kernel::is_narrow(port.medium) ? 4 : static_cast<int>(complex_bytes(job.precision));
  return port.values == Values::real ? pair / 2 : pair;
}

Job reversed(Job job) {
  for (Axis& axis : job.axes) std::swap(axis.input_stride, axis.output_stride);
  for (kernel::LineAxis& axis : job.lines) std::swap(axis.input_stride, axis.output_stride);
  std::swap(job.input, job.output);
  std::swap(job.input_staging, job.output_staging);
  std::swap(job.from, job.to);
  return job;
}

void sort_lines(std::vector<LineAxis>& lines) {
  std::ranges::stable_sort(lines, {}, [](const LineAxis& axis) {
    const std::int64_t input = std::abs(axis.input_stride);
    const std::int64_t output = std::abs(axis.output_stride);
    return std::pair(input == 0 ? output : std::min(input, output), input);
  });
}

std::vector<LineAxis> merge_lines(const std::vector<LineAxis>& lines) {
  std::vector<LineAxis> merged;
  for (const LineAxis& axis : lines) {
    const LineAxis inner = merged.empty() ? LineAxis{} : merged.back();
    const bool continues = !merged.empty() && axis.input_stride == inner.input_stride * inner.length &&
                           axis.output_stride == inner.output_stride * inner.length &&
                           axis.position_stride == inner.position_stride * inner.length &&
                           axis.filter_stride == inner.filter_stride * inner.length;
    if (continues) {
      merged.back().length *= axis.length;
    } else if (axis.length > 1) {
      merged.push_back(axis);
    }
  }
  return merged;
}

}  // namespace fusefft::planner
