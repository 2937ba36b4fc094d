#include "gpu/general_pass.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "cpu/convolution_tables.hpp"
#include "kernels/real_butterfly.hpp"
#include "kernels/tile.hpp"
#include "planner/general.hpp"
#include "planner/tile_shape.hpp"
#include "support/integers.hpp"
#include "support/text.hpp"

namespace fusefft::gpu {
namespace {

using kernel::Digit;
using kernel::Domain;
using kernel::End;
using kernel::GeneralPoint;
using kernel::GeneralStep;
using kernel::line_axis;
using kernel::Operation;
using kernel::Point;
using kernel::Shape;
using kernel::Values;
using kernel::Work;

bool packs_reals(const Shape& shape, const kernel::Port& port) {
  return shape.digits[1].real && port.values == Values::real;
}

/// The first or the last step that runs butterflies.
int butterfly_step_at(const Shape& shape, End end) {
  const int step = end == End::input ? 0 : shape.step_count - 1;
  if (shape.steps[step].operation != Operation::copy) return step;
  return step == 0 ? 1 : step - 1;
}

/// Lists the tasks of one line. A specialised kernel works out the same with the constants of kernels/tile.hpp.
class TaskLister {
 public:
  explicit TaskLister(const Shape& shape)
      : shape_(shape), rader_slots_(shape.rader ? rader_slots(shape) : std::vector<int>{}) {}

  std::vector<kernel::GeneralButterfly> butterflies(int index) const {
    const kernel::Step& step = shape_.steps[index];
    const Digit& along = shape_.digits[step.digit];
    std::vector<kernel::Corner> corners(1);
    for (const int lane : std::span(step.lanes, shape_.digit_count - 1)) {
      if (lane == 0) continue;
      const Digit& digit = shape_.digits[lane];
      for (std::size_t earlier = 0, count = corners.size() * (digit.extent() - 1); earlier < count; ++earlier) {
        kernel::Corner corner = corners[earlier];
        corner.signal.index[digit.axis] += digit.signal_weight;
        corner.spectrum.index[digit.axis] += digit.spectrum_weight;
        corner.slot += digit.pitch;
        corner.filter_entry += shape_.filter_weight(lane);
        corners.push_back(corner);
      }
    }
    const Domain domain = (index == butterfly_step_at(shape_, End::input) ? shape_.input : shape_.output).domain;
    std::vector<kernel::GeneralButterfly> tasks;
    for (const kernel::Corner& corner : corners) {
      const int column = step.operation == Operation::convolve ? corner.filter_entry
                                                               : corner.signal.index[along.axis] % along.signal_weight;
      tasks.push_back({described(corner.in(domain), corner.slot), static_cast<unsigned>(column)});
    }
    return tasks;
  }

  /// Every point that has a slot, in the order that global memory has their elements.
  std::vector<GeneralPoint> copies(int index) const {
    const kernel::Port& port = index == 0 ? shape_.input : shape_.output;
    const bool folds = shape_.digits[1].real && port.values == Values::half_spectrum;
    std::vector<Point> points(1);
    for (const int axis : std::span(shape_.steps[index].lanes, shape_.axis_count + 1)) {
      if (axis == line_axis) continue;
      const int length = shape_.stored_length(folds ? port : kernel::Port{}, axis);
      for (std::size_t earlier = 0, count = points.size() * (length - 1); earlier < count; ++earlier) {
        Point point = points[earlier];
        ++point.index[axis];
        points.push_back(point);
      }
    }
    const int radix = shape_.digits[1].radix;
    std::vector<GeneralPoint> tasks;
    for (const Point& point : points) {
      if (!folds || point.index[0] % radix <= radix / 2) tasks.push_back(described(point, slot_of(point, port)));
      if (!folds) continue;
      // A mirror that is not stored reads or writes this element in its place, or else its slot is just cleared.
      const Point mirror = mirror_of(point);
      if (2 * mirror.index[0] <= shape_.lengths[0] || mirror.index[0] % radix > radix / 2) continue;
      const GeneralPoint task = described({{mirror.index[0], point.index[1], point.index[2]}}, slot_of(mirror, port));
      if (index == 0 || !task.has_computed_mirror()) tasks.push_back(task);
    }
    return tasks;
  }

 private:
  Point mirror_of(Point point) const {
    for (int axis = 0; axis < shape_.axis_count; ++axis) {
      if (point.index[axis] > 0) point.index[axis] = shape_.lengths[axis] - point.index[axis];
    }
    return point;
  }

  int slot_of(const Point& point, const kernel::Port& port) const {
    if (shape_.rader) return rader_slots_[point.index[0]];
    int slot = 0;
    for (const Digit& digit : std::span(shape_.digits, shape_.digit_count).subspan(1)) {
      const int value = point.index[digit.axis] / digit.weight(port.domain) % digit.radix;
      if (!packs_reals(shape_, port)) {
        slot += value * digit.pitch;
      } else {
        slot += digit.real ? value / 2 * 2 * digit.pitch + value % 2 : 2 * value * digit.pitch;
      }
    }
    return slot;
  }

  GeneralPoint described(const Point& point, int slot) const {
    const Point mirror = mirror_of(point);
    return {slot, point.index, 2 * point.index[0] % shape_.fold_period == 0,
            mirror.index[1] == point.index[1] && mirror.index[2] == point.index[2]};
  }

  const Shape& shape_;
  std::vector<int> rader_slots_;
};

/// What a general kernel does for one step of butterflies, in order. They all have the tasks of `common`.
std::vector<GeneralStep> spelled_out(const Shape& shape, int index, const GeneralStep& common) {
  std::vector<GeneralStep> steps;
  const auto add = [&](Work work) -> GeneralStep& {
    steps.push_back(common);
    steps.back().work = work;
    return steps.back();
  };
  const auto has_twiddle = [&](End end) {
    return (end == End::input ? shape.input : shape.output).twiddle && index == butterfly_step_at(shape, end);
  };
  const bool is_first = index == 0;
  const bool is_last = index + 1 == shape.step_count;
  const Operation operation = shape.steps[index].operation;

  if (is_first && !planner::is_plain_complex(shape.input)) add(Work::port);
  if (has_twiddle(End::input)) add(Work::twiddle).end = End::input;
  add(Work::butterflies).merges = operation == Operation::merge;
  if (operation == Operation::convolve) {
    add(Work::filter);
    add(Work::butterflies).merges = true;
  }
  if (has_twiddle(End::output)) add(Work::twiddle).end = End::output;
  if (is_last && !planner::is_plain_complex(shape.output)) add(Work::port);
  steps.front().reads_input = is_first;
  steps.back().writes_output = is_last;
  return steps;
}

}  // namespace

GeneralSteps::GeneralSteps(const planner::Pass& pass, Device& device)
    : shape(planner::lay_out_general(pass, device.model())) {
  const TaskLister lister(shape);
  const int lines = shape.lengths[line_axis];
  std::vector<std::byte> table;
  for (int index = 0; index < shape.step_count; ++index) {
    const kernel::Step& planned = shape.steps[index];
    const Digit& digit = shape.digits[planned.digit];
    const bool copies = planned.operation == Operation::copy;
    GeneralStep step{.work = Work::copy,
                     .is_across = planned.lanes[0] == (copies ? line_axis : 0),
                     .table = static_cast<int>(table.size()),
                     .points = digit.real ? kernel::complex_radix(digit.radix) : digit.radix,
                     .size = digit.extent(),
                     .twiddle_rows = digit.signal_weight > 1 ? digit.twiddle_rows() : 0,
                     .filter_weight = shape.filter_weight(planned.digit),
                     .digit = digit};
    const auto append = [&](const auto& listed) {
      step.tasks = lines * static_cast<int>(listed.size());
      std::ranges::copy(std::as_bytes(std::span(listed)), std::back_inserter(table));
      table.resize(round_up(table.size(), sizeof(kernel::GeneralButterfly)));
    };
    copies ? append(lister.copies(index)) : append(lister.butterflies(index));
    step.inner = step.is_across ? lines : step.tasks / lines;
    step.reciprocal = (1UL << 32) / step.inner + 1;
    std::vector<GeneralStep> parts = copies ? std::vector{step} : spelled_out(shape, index, step);
    parts.front().waits = index > 0;
    std::ranges::copy(parts, std::back_inserter(steps));
  }
  tasks = device.upload(table.data(), table.size());
}

std::string GeneralSteps::key_of(const planner::Pass& pass) {
  const Shape& shape = pass.shape;
  std::string key =
      formatted("{} {} {} {}", complex_bytes(pass.job.precision), shape.rader, shape.fold_period, shape.slots);
  for (const Side side : {Side::input, Side::output}) {
    const kernel::Port& port = side == Side::input ? shape.input : shape.output;
    key += formatted(" {} {} {} {} {}", std::to_underlying(port.values), std::to_underlying(port.domain), port.twiddle,
                     planner::is_plain_complex(port), joined(planner::nesting_of(pass.job, side), ""));
  }
  for (const Digit& digit : std::span(shape.digits, shape.digit_count))
    key += formatted(" {}:{}:{}", digit.axis, digit.radix, digit.real);
  for (const kernel::Step& step : std::span(shape.steps, shape.step_count))
    key += formatted(" {}.{}", std::to_underlying(step.operation), step.digit);
  return key;
}

template <class Real>
void describe_general(const planner::Pass& pass, const GeneralSteps& steps, kernel::GeneralArguments<Real>& arguments) {
  const planner::Job& job = pass.job;
  const Shape& shape = pass.shape;
  const Digit* const digits = steps.shape.digits;
  arguments.threads = shape.threads;
  arguments.lines = shape.lengths[line_axis];
  arguments.line_pitch = digits[0].pitch;
  arguments.line_axis_count = shape.line_axis_count;
  arguments.axis_count = shape.axis_count;
  arguments.long_fold_period = shape.part_of_long_axis ? shape.fold_period : 0;
  arguments.filter_length = shape.filter_weight(shape.digit_count);
  arguments.point_zero = shape.rader ? digits[1].radix * digits[1].pitch : 0;
  arguments.tasks = static_cast<const unsigned char*>(steps.tasks.get());
  arguments.step_count = static_cast<int>(steps.steps.size());
  std::ranges::copy(steps.steps, arguments.steps);
  if (!shape.part_of_long_axis) {
    arguments.position_stride = 1;
    if (job.method != planner::Method::bluestein) arguments.length = shape.stored_length({}, 0);
  }
  for (const End end : {End::input, End::output}) {
    const bool is_input = end == End::input;
    const kernel::Port& port = is_input ? shape.input : shape.output;
    const kernel::Index* strides = (is_input ? arguments.input : arguments.output).strides;
    const auto& staging = is_input ? job.input_staging : job.output_staging;
    const Digit& digit = digits[shape.steps[butterfly_step_at(shape, end)].digit];
    const int weight = digit.weight(port.domain);
    arguments.sides[std::to_underlying(end)] = {
        .port = port,
        .packs_reals = packs_reals(shape, port),
        .mirror_stride = shape.part_of_long_axis ? job.half_spectrum_stride : strides[0],
        .chirped_values = std::min(digit.radix, divide_up(port.reach, weight)),
        .index_step = weight,
        .position_step = weight * arguments.position_stride,
        .offset_step = static_cast<int>(weight * strides[digit.axis]),
        .stages = staging ? staging->stages : kernel::Stages{}};
  }
}

template void describe_general(const planner::Pass&, const GeneralSteps&, kernel::GeneralArguments<float>&);
template void describe_general(const planner::Pass&, const GeneralSteps&, kernel::GeneralArguments<double>&);

std::vector<int> rader_slots(const Shape& shape) {
  const int length = shape.lengths[0];
  const std::vector<std::int64_t> order = cpu::rader_order(length + 1);
  std::vector<int> slots(length + 1);
  slots[0] = shape.digits[1].radix * shape.digits[1].pitch;
  for (int index = 0; index < length; ++index) {
    for (const Digit& digit : std::span(shape.digits, shape.digit_count).subspan(1)) {
      slots[order[index]] += index / digit.signal_weight % digit.radix * digit.pitch;
    }
  }
  return slots;
}

}  // namespace fusefft::gpu
