#include "planner/workload.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "kernels/butterfly.hpp"
#include "planner/prefetch.hpp"
#include "planner/tile_shape.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::Digit;
using kernel::line_axis;
using kernel::Operation;
using kernel::Port;
using kernel::Shape;
using kernel::Step;
using kernel::Values;

constexpr int warp_size = 32;

const Port& port_of(const Shape& shape, Side side) { return side == Side::input ? shape.input : shape.output; }
const Step& step_at(const Shape& shape, Side side) {
  return shape.steps[side == Side::input ? 0 : shape.step_count - 1];
}

/// A contiguous piece of global memory, and whether all such pieces start on a sector.
struct Run {
  double bytes = 0;
  bool aligned = false;
};

/// The longest contiguous piece of a tile or, given the digit of a butterfly, of what its threads touch at once.
Run contiguous_run(const Job& job, const Shape& shape, Side side, const Digit* along) {
  const Port& port = port_of(shape, side);
  const int bytes = element_bytes(job, port);
  std::int64_t run = 1;
  bool aligned = true;
  bool growing = true;
  for (const int axis : nesting_of(job, side)) {
    if (axis != line_axis && axis >= shape.axis_count) continue;
    std::int64_t length = shape.stored_length(port, axis);
    if (axis == line_axis) length = job.lines.empty() ? 1 : std::min(length, job.lines.front().length);
    if (axis == 0 && port.chirp) length = std::min<std::int64_t>(port.reach, job.length);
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
  return {.bytes = static_cast<double>(run * bytes), .aligned = aligned && run * bytes % sector_bytes == 0};
}

Traffic count_traffic(const Job& job, const Shape& shape, Side side) {
  const Port& port = port_of(shape, side);
  const Step& step = step_at(shape, side);
  const int element = element_bytes(job, port);
  double elements = shape.part_of_long_axis ? shape.point_count() : shape.stored_count(port);
  if (port.chirp) {
    elements = static_cast<double>(shape.lengths[line_axis] * std::min<std::int64_t>(port.reach, job.length));
  }
  const double bytes = elements * element;

  const Run segment = contiguous_run(job, shape, side, nullptr);
  const Run run =
      step.operation == Operation::copy ? segment : contiguous_run(job, shape, side, &shape.digits[step.digit]);
  const double request = std::min<double>(run.bytes, warp_size * element);
  const double overhang = run.aligned ? 0 : sector_bytes - element;
  const double line_overhang = run.aligned && std::fmod(run.bytes, cache_line_bytes) == 0 ? 0 : request - sector_bytes;
  return {.bytes = bytes,
          .segments = bytes / segment.bytes,
          .ragged_segments = segment.aligned ? 0 : bytes / segment.bytes,
          .sectors = bytes / request * (request + overhang) / sector_bytes,
          .cache_lines =
              bytes / request * std::max(std::ceil(request / cache_line_bytes), 1 + line_overhang / cache_line_bytes)};
}

/// Arithmetic instructions of one complex butterfly.
double butterfly_instructions(int radix) {
  if (radix <= 2) return 4 * (radix - 1);
  const int first = kernel::first_factor(radix);
  if (first == radix) return (radix - 1) * (radix + 4);
  const int second = radix / first;
  const bool twiddled = second % kernel::first_factor(first) == 0 && radix > 4;
  return second * butterfly_instructions(first) + first * butterfly_instructions(second) +
         (twiddled ? 3.5 * (first - 1) * (second - 1) : 0);
}

double arithmetic_instructions(const Digit& digit, Operation operation) {
  const bool packed = digit.real && digit.radix % 2 == 0;
  const double butterfly =
      packed ? butterfly_instructions(digit.radix / 2) + 3 * digit.radix : butterfly_instructions(digit.radix);
  if (operation == Operation::convolve) return 2 * butterfly + 4 * digit.radix;
  return butterfly + (digit.signal_weight > 1 ? 8 * (digit.extent() - 1) - 4 * digit.twiddle_rows() : 0);
}

/// For each element, on top of the access itself.
double port_instructions(const Port& port) {
  return 2 + (port.unit_stride ? 0 : 3) + (port.twiddle ? 14 : 0) + (port.chirp ? 4 : 0) +
         (port.values == Values::half_spectrum ? 10 : 0) + (kernel::is_narrow(port.medium) ? 2 : 0);
}

struct TaskCost {
  int count = 0;
  int size = 1;
  double instructions = 0;
  double shared_accesses = 0;
};

TaskCost cost_of_task(const Shape& shape, int index, double arithmetic_weight, double conflicts) {
  const Step& step = shape.steps[index];
  const bool first = index == 0;
  const bool last = index + 1 == shape.step_count;
  if (step.operation == Operation::copy) {
    const Port& port = first ? shape.input : shape.output;
    constexpr double scattered_conflicts = 3;
    const int depth = shape.copy_depth(index);
    return {.count = shape.stored_count(port) / depth,
            .size = depth,
            .instructions = 16 + 6 * shape.digit_count +
                            depth * (4 + 10 * std::max(0, shape.line_axis_count - 1) + port_instructions(port)),
            .shared_accesses = shape.rader ? depth * scattered_conflicts + 0.5 : depth * conflicts};
  }
  const Digit& digit = shape.digits[step.digit];
  const int size = digit.extent();
  TaskCost cost{.count = shape.point_count() / size, .size = size};
  cost.instructions =
      6 * shape.digit_count + 2 * size + arithmetic_weight * arithmetic_instructions(digit, step.operation);
  cost.shared_accesses = (2 - (first ? 1 : 0) - (last ? 1 : 0)) * size * conflicts +
                         (digit.signal_weight > 1 ? digit.twiddle_rows() : 0) +
                         (step.operation == Operation::convolve ? size : 0);
  for (const Side side : {Side::input, Side::output}) {
    if (side == Side::input ? !first : !last) continue;
    const Port& port = port_of(shape, side);
    const int elements = digit.real && port.values == Values::real ? digit.radix : size;
    cost.instructions += 15 * shape.line_axis_count + elements * port_instructions(port);
    cost.shared_accesses += (port.chirp ? size / 2.0 : 0) + (port.twiddle ? 6 * (1 + digit.twiddle_rows()) : 0);
  }
  return cost;
}

}  // namespace

Workload count_workload(const Job& job, const Shape& shape, const GpuModel& gpu, double conflicts) {
  const auto value_bytes = static_cast<double>(complex_bytes(job.precision));
  Workload work{.input = count_traffic(job, shape, Side::input),
                .output = count_traffic(job, shape, Side::output),
                .table_bytes = job.method == Method::dft ? 0 : 2 * value_bytes * shape.point_count(),
                .steps = static_cast<double>(shape.step_count),
                .blocks = static_cast<double>(divide_up<std::int64_t>(job.line_count(), shape.lengths[line_axis])),
                .resident_blocks = static_cast<double>(shape.resident_blocks),
                .cache_bytes = static_cast<double>(cache_bytes(job, shape, gpu)),
                .prefetched = plan_prefetch(job, shape, gpu).bytes > 0 ? 1.0 : 0.0};
  const double arithmetic_weight = job.precision == Precision::float32 ? 1 : gpu.double_slowdown;
  for (int index = 0; index < shape.step_count; ++index) {
    const TaskCost task = cost_of_task(shape, index, arithmetic_weight, conflicts);
    const int rounds = divide_up(task.count, shape.threads);
    const int warps = divide_up(task.count, warp_size);
    work.instructions += warps * task.instructions;
    work.serial_instructions += rounds * task.instructions;
    work.shared_cycles += warps * task.shared_accesses * value_bytes / 4;
    if (index == 0) work.fetch_rounds = divide_up(rounds, std::max(1, shape.points_in_flight / task.size));
  }
  return work;
}

int cache_bytes(const Job& job, const Shape& shape, const GpuModel& gpu) {
  // The two share one memory, which is divided in steps.
  constexpr int step = 32 << 10;
  const int taken =
      shape.resident_blocks * (shape.slots * static_cast<int>(complex_bytes(job.precision)) + reserved_shared_bytes);
  return least_cache_bytes + std::max(0, gpu.shared_bytes_per_multiprocessor - taken) / step * step;
}

int registers_needed(const Job& job, const Shape& shape) {
  int held = 1;
  for (int index = 0; index < shape.step_count; ++index) {
    const TaskCost task = cost_of_task(shape, index, 1, 1);
    const int together =
        index > 0 ? 1 : std::clamp(shape.points_in_flight / task.size, 1, divide_up(task.count, shape.threads));
    const Digit& digit = shape.digits[shape.steps[index].digit];
    held = std::max({held, together * task.size, digit.real && digit.radix % 2 == 1 ? digit.radix : 0});
  }
  const int words = static_cast<int>(complex_bytes(job.precision)) / 4;
  return 16 + (held + std::min(held, 6) + held / 8) * words + (shape.part_of_long_axis ? 8 : 0) +
         (job.method == Method::bluestein ? 8 : 0);
}

double segment_bytes(const Job& job, const Shape& shape, Side side) {
  return contiguous_run(job, shape, side, nullptr).bytes;
}

double direct_run_bytes(const Job& job, const Shape& shape, Side side) {
  return contiguous_run(job, shape, side, &shape.digits[step_at(shape, side).digit]).bytes;
}

}  // namespace fusefft::planner
