#include "planner/workload.hpp"

#include <algorithm>

#include "planner/occupancy.hpp"
#include "planner/prefetch.hpp"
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

double arithmetic_instructions(const Digit& digit, Operation operation) {
  const bool packed = digit.real && digit.radix % 2 == 0;
  const double butterfly =
      packed ? butterfly_instructions(digit.radix / 2) + 3 * digit.radix : butterfly_instructions(digit.radix);
  if (operation == Operation::convolve) return 2 * butterfly + 4 * digit.radix;
  return butterfly + (digit.signal_weight > 1 ? 8 * (digit.extent() - 1) - 4 * digit.twiddle_rows() : 0);
}

/// For each element, on top of the access itself.
double port_instructions(const Port& port) {
  return (port.inner ? 1 : 2) + (port.strides[0] != 0 ? 0 : 3) + (port.chirp ? 4 : 0) +
         (port.values == Values::half_spectrum ? 4 : 0) + (kernel::is_narrow(port.medium) ? 2 : 0) +
         (port.medium == kernel::Medium::staged ? 6.0 * port.share * port.share : 0);
}

/// For each butterfly, to find where it is.
double finding_instructions(const Shape& shape, const Port& port) {
  return 15 * shape.line_axis_count + (port.medium == kernel::Medium::staged ? 30 : 0);
}

struct TaskCost {
  int count = 0;
  int size = 1;
  double instructions = 0;
  double shared_accesses = 0;
};

TaskCost cost_of_copy(const Shape& shape, int index, double conflicts) {
  const Port& port = index == 0 ? shape.input : shape.output;
  constexpr double scattered_conflicts = 3;
  const int depth = shape.copy_depth(index);
  const int divisions = shape.copies_along_digit(index) ? 0 : std::max(0, shape.line_axis_count - 1);
  const double each = 4 + 10 * divisions + port_instructions(port) + (port.medium == kernel::Medium::staged ? 15 : 0);
  return {.count = shape.copy_count(index),
          .size = depth,
          .instructions = 16 + 6 * shape.digit_count + depth * each,
          .shared_accesses = shape.rader ? depth * scattered_conflicts + 0.5 : depth * conflicts};
}

void add_port(TaskCost& cost, const Shape& shape, const Digit& digit, Side side, double arithmetic_weight) {
  const Port& port = side == Side::input ? shape.input : shape.output;
  const int size = cost.size;
  const int elements = digit.real && port.values == Values::real ? digit.radix : size;
  cost.instructions += finding_instructions(shape, port) + elements * port_instructions(port);
  if (shape.is_inbox(port)) cost.shared_accesses += size;
  if (shape.is_inbox(port) && side == Side::output && shape.cluster.blocks > 1) {
    // Which block a value goes to takes a division, unless all threads find the same.
    const bool is_fixed = digit.weight(port.domain) % shape.cluster.inbox_lines == 0;
    cost.instructions += size * (is_fixed ? 4 : 7);
  }
  cost.shared_accesses += port.chirp ? size / 2.0 : 0;
  if (port.twiddle) cost.instructions += arithmetic_weight * (8 * size + 12 * (3 + digit.twiddle_rows()));
}

TaskCost cost_of_task(const Shape& shape, int index, double arithmetic_weight, double conflicts) {
  const Step& step = shape.steps[index];
  if (step.operation == Operation::copy) return cost_of_copy(shape, index, conflicts);
  const bool first = index == 0;
  const bool last = index + 1 == shape.step_count;
  const Digit& digit = shape.digits[step.digit];
  const int size = digit.extent();
  TaskCost cost{.count = shape.point_count() / size, .size = size};
  cost.instructions =
      6 * shape.digit_count + 2 * size + arithmetic_weight * arithmetic_instructions(digit, step.operation);
  cost.shared_accesses = (2 - (first ? 1 : 0) - (last ? 1 : 0)) * size * conflicts +
                         (digit.signal_weight > 1 ? digit.twiddle_rows() : 0) +
                         (step.operation == Operation::convolve ? size : 0);
  if (first) add_port(cost, shape, digit, Side::input, arithmetic_weight);
  if (last) add_port(cost, shape, digit, Side::output, arithmetic_weight);
  return cost;
}

}  // namespace

bool is_small(const Job& job, const Shape& shape, const GpuModel& gpu) {
  const std::int64_t line_points = shape.point_count() / shape.lengths[line_axis];
  return job.line_count() * line_points * complex_bytes(job.precision) < gpu.l2_bytes / 4;
}

Tile survey_tile(const Job& job, const Shape& shape, const GpuModel& gpu) {
  const auto value_bytes = static_cast<double>(complex_bytes(job.precision));
  Tile tile{.input = shape.is_inbox(shape.input) ? Traffic{} : count_traffic(job, shape, Side::input),
            .output = count_traffic(job, shape, Side::output),
            .table_bytes = job.method == Method::dft ? 0 : 2 * value_bytes * shape.point_count(),
            .blocks = static_cast<double>(tile_count(job, shape.lengths[line_axis])),
            .prefetched = can_prefetch(job, shape, gpu) ? 1.0 : 0.0};
  const bool small = is_small(job, shape, gpu);
  tile.input.cached = small || shape.input.inner ? 1 : 0;
  tile.output.cached = small || shape.output.inner ? 1 : 0;
  if (shape.is_inbox(shape.output)) {
    const double remote = 1 - 1.0 / shape.cluster.blocks;
    tile.sent_sectors = remote * tile.output.sectors;
    tile.sent_pieces = remote * tile.output.cache_lines;
    tile.output = {};
  }
  return tile;
}

Workload count_workload(const Job& job, const Shape& shape, const GpuModel& gpu, const Tile& tile, double conflicts) {
  Workload work{tile};
  work.steps = shape.step_count;
  work.cluster_blocks = shape.cluster.blocks;
  work.unlike_fitted = job.method == Method::filter || job.input_staging || job.output_staging ? 1 : 0;
  work.chained = shape.meeting == kernel::Meeting::cache ? 1 : 0;
  const double arithmetic_weight = job.precision == Precision::float32 ? 1 : gpu.double_slowdown;
  for (int index = 0; index < shape.step_count; ++index) {
    const TaskCost task = cost_of_task(shape, index, arithmetic_weight, conflicts);
    const int rounds = divide_up(task.count, shape.threads);
    const int warps = divide_up(task.count, warp_size);
    work.instructions += warps * task.instructions;
    work.code += task.instructions *
                 (shape.exchanges(index) ? rounds : std::clamp(shape.points_in_flight / task.size, 1, rounds));
    work.serial_instructions += rounds * task.instructions;
    work.shared_cycles += warps * task.shared_accesses * static_cast<double>(complex_bytes(job.precision)) / 4;
    if (index == 0 && !shape.is_inbox(shape.input)) {
      work.fetch_rounds = shape.exchanges(0) ? 1 : divide_up(rounds, std::max(1, shape.points_in_flight / task.size));
    }
  }
  return work;
}

void set_residents(Workload& work, const Job& job, const Shape& shape, const GpuModel& gpu) {
  work.resident_blocks = shape.resident_blocks;
  work.crowding = std::max(0.0, 1 - (register_limit(shape) - registers_needed(job, shape)) / 24.0);
  if (job.method != Method::dft) {
    // The reads can be in flight only in the registers that the butterfly leaves.
    const int radix = shape.digits[shape.digit_count - 1].radix;
    const int room = (register_limit(shape) - 12) * 4 / static_cast<int>(complex_bytes(job.precision)) - radix;
    work.filter_waits = divide_up(shape.point_count() / radix, shape.threads) * divide_up(radix, std::max(2, room));
  }
  work.cache_bytes = cache_bytes(job, shape, gpu);
  work.multiprocessors = gpu.multiprocessors;
  if (shape.cluster.blocks > 2) {
    // A cluster stays within one group of multiprocessors. Of an H200's 132, clusters of 4 to 16 fill 120.
    const int room = gpu.cluster_blocks * shape.resident_blocks;
    work.multiprocessors *= 0.91 * (room - room % shape.cluster.blocks) / room;
  }
}

}  // namespace fusefft::planner
