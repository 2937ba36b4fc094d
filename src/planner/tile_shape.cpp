#include "planner/tile_shape.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <span>
#include <tuple>

#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::Digit;
using kernel::Domain;
using kernel::line_axis;
using kernel::Operation;
using kernel::Shape;
using kernel::Values;

void add_digits(Shape& shape, std::span<const Radices> radices, bool real) {
  shape.digits[shape.digit_count++] = {.axis = line_axis};
  int twiddles = 0;
  for (int axis = 0; axis < shape.axis_count; ++axis) {
    int earlier = 1;
    for (const int radix : radices[axis]) {
      const Digit digit{.axis = axis,
                        .radix = radix,
                        .real = real && shape.digit_count == 1,
                        .signal_weight = shape.lengths[axis] / earlier / radix,
                        .spectrum_weight = earlier,
                        .twiddles = twiddles};
      shape.digits[shape.digit_count++] = digit;
      earlier *= radix;
      if (digit.signal_weight > 1) twiddles += digit.signal_weight * digit.twiddle_rows();
    }
  }
}

/// The order in which a signal's digits are split. The first and last steps go along the outermost axis where they
/// can, so that neighbouring threads span whole rows; but a real digit has to be first.
std::vector<int> split_order(const Shape& shape) {
  std::vector<int> order;
  for (int digit = 1; digit < shape.digit_count; ++digit) order.push_back(digit);
  const auto outermost =
      std::ranges::find(order, shape.axis_count - 1, [&](int digit) { return shape.digits[digit].axis; });
  if (!shape.digits[1].real) std::rotate(order.begin(), outermost, outermost + 1);
  return order;
}

void add_butterfly_steps(Shape& shape, const Job& job) {
  const auto add = [&](Operation operation, int digit) {
    shape.steps[shape.step_count].operation = operation;
    shape.steps[shape.step_count++].digit = digit;
  };
  std::vector<int> order = split_order(shape);
  if (job.method != Method::dft) {
    const int turning = order.back();
    order.pop_back();
    for (const int digit : order) add(Operation::split, digit);
    add(Operation::convolve, turning);
  }
  if (shape.output.domain == Domain::spectrum) {
    for (const int digit : order) add(Operation::split, digit);
  } else {
    std::ranges::reverse(order);
    for (const int digit : order) add(Operation::merge, digit);
  }
}

void add_copy_step(Shape& shape, const Job& job, Side side) {
  kernel::Step& step = shape.steps[shape.step_count++];
  step.operation = Operation::copy;
  std::ranges::copy(nesting_of(job, side), step.lanes);
}

kernel::FilterRows filter_rows_of(const Job& job) {
  const auto shared = std::ranges::count(job.lines, 0, &kernel::LineAxis::filter_stride);
  if (shared == std::ssize(job.lines)) return kernel::FilterRows::one;
  return shared == 0 && job.method == Method::filter ? kernel::FilterRows::own : kernel::FilterRows::shared;
}

/// A chirp's port needs only the leading part of the first digit, so the rest is compiled away. It has room for the
/// longest line that fits the convolution, so that all such lengths share a kernel.
void set_reach(const Job& job, const Shape& shape, kernel::Port& port) {
  if (!port.chirp) return;
  const std::int64_t longest =
      port.values == Values::complex ? (job.padded_length + 1) / 2 : (2 * job.padded_length + 1) / 3;
  const std::int64_t stored = port.values == Values::half_spectrum ? halved(longest) : longest;
  const int weight = shape.digits[port.domain == Domain::signal ? 1 : shape.digit_count - 1].weight(port.domain);
  port.reach = round_up(static_cast<int>(divide_up(stored, std::max<std::int64_t>(job.position_stride, 1))), weight);
}

}  // namespace

std::int64_t stride_of(const Job& job, int axis, Side side) {
  if (axis != line_axis) return stride_of(job.axes[axis], side);
  if (job.lines.empty()) return std::numeric_limits<std::int64_t>::max() - 1;
  return side == Side::input ? job.fastest_lines().input_stride : job.fastest_lines().output_stride;
}

Nesting nesting_of(const Job& job, Side side) {
  Nesting nesting{0, 1, 2, line_axis};
  std::ranges::sort(nesting, {}, [&](int axis) {
    const bool used = axis == line_axis || axis < std::ssize(job.axes);
    // An axis of one point has no stride to speak of.
    const bool single = axis != line_axis && used && job.axes[axis].length == 1;
    return std::tuple(!used, single, used ? std::abs(stride_of(job, axis, side)) : 0, axis);
  });
  return nesting;
}

bool can_copy(const Job& job, Side side) {
  const kernel::Port& port = side == Side::input ? job.input : job.output;
  const bool is_inbox = port.inner && job.meeting == kernel::Meeting::cluster;
  return !port.twiddle && !port.chirp && !is_inbox &&
         (job.position_stride == 0 || port.values != Values::half_spectrum);
}

bool has_real_digit(const Job& job) {
  const auto is_plain_real = [](const kernel::Port& port) { return port.values == Values::real && !port.chirp; };
  return job.method != Method::rader && (is_plain_real(job.input) || is_plain_real(job.output));
}

Shape shape_tile(const Job& job, bool copy_input, bool copy_output) {
  Shape shape{.meeting = job.meeting,
              .cluster = job.cluster,
              .axis_count = static_cast<int>(job.axes.size()),
              .line_axis_count = static_cast<int>(job.lines.size()),
              .part_of_long_axis = job.position_stride != 0,
              .fold_period = has_real_digit(job) ? job.radices[0][0] : job.fold_period,
              .rader = job.method == Method::rader,
              .filter_rows = filter_rows_of(job),
              .input = job.input,
              .output = job.output};
  for (int axis = 0; axis < shape.axis_count; ++axis) shape.lengths[axis] = static_cast<int>(job.axes[axis].length);
  add_digits(shape, job.radices, has_real_digit(job));

  const bool merges = has_real_digit(job) && job.method == Method::dft && job.output.values == Values::real;
  shape.input.domain = merges ? Domain::spectrum : Domain::signal;
  shape.output.domain = merges || job.method != Method::dft ? Domain::signal : Domain::spectrum;
  // Lengths that are transformed together have a kernel of their own anyway, and usually the same layout every time.
  const bool is_particular = job.meeting != kernel::Meeting::none || shape.axis_count > 1;
  for (int axis = 0; axis < shape.axis_count; ++axis) {
    const auto fix = [&](kernel::Port& port, std::int64_t stride) {
      if (is_particular || stride == 1 || port.medium == kernel::Medium::staged) port.strides[axis] = stride;
    };
    fix(shape.input, job.axes[axis].input_stride);
    fix(shape.output, job.axes[axis].output_stride);
  }
  set_reach(job, shape, shape.input);
  set_reach(job, shape, shape.output);

  if (copy_input) add_copy_step(shape, job, Side::input);
  add_butterfly_steps(shape, job);
  if (copy_output) add_copy_step(shape, job, Side::output);
  for (int index = 0; index < shape.step_count; ++index) {
    kernel::Step& step = shape.steps[index];
    if (step.operation == Operation::copy) continue;
    order_digits(job, shape, index > 0 && index + 1 == shape.step_count ? Side::output : Side::input, step.digit,
                 step.lanes);
  }
  return shape;
}

void set_lines(Shape& shape, int lines) {
  shape.lengths[line_axis] = lines;
  shape.digits[0].radix = lines;
}

void order_digits(const Job& job, const Shape& shape, Side side, int skipped, int* order) {
  const bool rising = (side == Side::input ? shape.input : shape.output).domain == Domain::spectrum;
  for (const int axis : nesting_of(job, side)) {
    for (int index = 0; index < shape.digit_count; ++index) {
      const int digit = rising ? index : shape.digit_count - 1 - index;
      if (shape.digits[digit].axis == axis && digit != skipped) *order++ = digit;
    }
  }
}

}  // namespace fusefft::planner
