#include "planner/traffic.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "planner/occupancy.hpp"
#include "planner/tile_shape.hpp"

namespace fusefft::planner {
namespace {

using kernel::Digit;
using kernel::line_axis;
using kernel::Operation;
using kernel::Port;
using kernel::Shape;
using kernel::Step;
using kernel::Values;

const Port& port_of(const Shape& shape, Side side) { return side == Side::input ? shape.input : shape.output; }
const Step& step_at(const Shape& shape, Side side) {
  return shape.steps[side == Side::input ? 0 : shape.step_count - 1];
}

/// A contiguous piece of global memory, and whether all such pieces start on a sector.
struct Run {
  double bytes = 0;
  bool aligned = false;
};

/// How many elements a tile has along an axis, at that axis's stride.
std::int64_t evenly_spaced(const Job& job, const Shape& shape, const Port& port, int axis) {
  if (axis == 0 && port.chirp) return std::min<std::int64_t>(port.reach, job.length);
  const std::int64_t length = shape.stored_length(port, axis);
  if (axis != line_axis) return length;
  if (job.lines.empty()) return 1;
  return std::min<std::int64_t>(
      {length, job.fastest_lines().length, job.cluster.width > 1 ? job.cluster.width : length});
}

/// The longest contiguous piece of a tile or, given the digit of a butterfly, of what its threads touch at once.
Run contiguous_run(const Job& job, const Shape& shape, Side side, const Digit* along) {
  const Port& port = port_of(shape, side);
  const int bytes = element_bytes(job, port);
  std::int64_t run = 1;
  bool aligned = true;
  bool growing = true;
  for (const int axis : nesting_of(job, side)) {
    if (axis != line_axis && axis >= shape.axis_count) continue;
    const std::int64_t length = evenly_spaced(job, shape, port, axis);
    const std::int64_t stride = std::abs(stride_of(job, axis, side));
    if (!growing || stride != run) {
      growing = growing && length == 1;
      aligned = aligned && ((axis == line_axis && job.lines.empty()) || stride * bytes % sector_bytes == 0);
    } else if (along != nullptr && axis == 0 && shape.digits[1].real && port.values == Values::half_spectrum &&
               shape.digits[1].radix < shape.lengths[0]) {
      run *= shape.digits[1].extent();
      growing = false;
    } else if (along != nullptr && axis == along->axis) {
      run *= along->weight(port.domain);
      growing = false;
    } else {
      run *= length;
    }
  }
  if (shape.is_inbox(port) && shape.cluster.line_pitch == 1) {
    run = std::min<std::int64_t>(run, 1L * shape.cluster.width * shape.cluster.inbox_lines);
  }
  return {.bytes = static_cast<double>(run * bytes), .aligned = aligned && run * bytes % sector_bytes == 0};
}

}  // namespace

Traffic count_traffic(const Job& job, const Shape& shape, Side side) {
  const Port& port = port_of(shape, side);
  const Step& step = step_at(shape, side);
  const int element = element_bytes(job, port);
  double elements = shape.part_of_long_axis ? shape.point_count() : shape.stored_count(port);
  if (port.chirp) {
    elements = static_cast<double>(shape.lengths[line_axis] * std::min<std::int64_t>(port.reach, job.length));
  }
  const double bytes = elements * element * port.share;

  const Run segment = contiguous_run(job, shape, side, nullptr);
  const Run run =
      step.operation == Operation::copy ? segment : contiguous_run(job, shape, side, &shape.digits[step.digit]);
  // A warp makes a request for each run that it has a part of.
  const auto run_length = static_cast<std::int64_t>(run.bytes) / element;
  const auto crossings = static_cast<double>(warp_size - std::gcd(run_length, warp_size));
  const double request = warp_size * element / (1 + crossings / static_cast<double>(run_length));
  const double overhang = run.aligned ? 0 : sector_bytes - element;
  const double line_overhang = run.aligned && std::fmod(run.bytes, cache_line_bytes) == 0 ? 0 : request - sector_bytes;
  return {.bytes = bytes,
          .segments = bytes / segment.bytes,
          .ragged_segments = segment.aligned ? 0 : bytes / segment.bytes,
          .sectors = bytes / request * (request + overhang) / sector_bytes,
          .cache_lines =
              bytes / request * std::max(std::ceil(request / cache_line_bytes), 1 + line_overhang / cache_line_bytes)};
}

double segment_bytes(const Job& job, const Shape& shape, Side side) {
  return contiguous_run(job, shape, side, nullptr).bytes;
}

double direct_run_bytes(const Job& job, const Shape& shape, Side side) {
  return contiguous_run(job, shape, side, &shape.digits[step_at(shape, side).digit]).bytes;
}

}  // namespace fusefft::planner
