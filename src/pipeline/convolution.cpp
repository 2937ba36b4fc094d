// Either all axes are filtered in one step, or the first alone is, between transforms of the others. Those then run
// only on the rows that the signal and the result have, and once for a signal that several filters share.
#include <algorithm>

#include "pipeline/arrangement.hpp"
#include "pipeline/blocks.hpp"
#include "pipeline/design.hpp"
#include "pipeline/sequence.hpp"

namespace fusefft::pipeline {
namespace {

/// The blocks of each axis, and how many of the first axes are filtered in one step: all, or one.
struct Scheme {
  std::vector<Blocks> axes;
  std::size_t fused = 0;
  bool transposes = false;  ///< The work area has the first axis innermost.

  bool operator==(const Scheme&) const = default;
};

std::vector<Scheme> schemes_for(const Convolution& convolution) {
  const std::size_t rank = convolution.signal.size();
  std::vector<Scheme> schemes;
  const auto offer = [&](std::size_t fused, const auto& blocks_of) {
    Scheme scheme{.axes = {}, .fused = fused};
    for (std::size_t axis = 0; axis < rank; ++axis) scheme.axes.push_back(blocks_of(axis));
    if (std::ranges::count(schemes, scheme) > 0) return;
    schemes.push_back(scheme);
    // A tile has room for few long columns, too few to fill a cache line.
    scheme.transposes = fused < rank && scheme.axes.front().points > 512;
    if (scheme.transposes) schemes.push_back(scheme);
  };
  const auto whole = [&](std::size_t axis, std::size_t choice) {
    const std::vector<Blocks> sizes = whole_blocks(convolution, axis);
    return sizes[std::min(choice, sizes.size() - 1)];
  };
  // A signal of very many blocks is not worth planning in one.
  const bool is_long = overlapping_blocks(convolution, 0, 8).count > 16;
  for (const std::size_t fused : {rank, std::size_t{1}}) {
    for (std::size_t choice = 0; choice < 3 && !is_long; ++choice) {
      offer(fused, [&](std::size_t axis) { return whole(axis, choice); });
    }
    for (const std::int64_t multiple : {2, 4, 8}) {
      offer(fused, [&](std::size_t axis) {
        return axis < fused ? overlapping_blocks(convolution, axis, multiple) : whole(axis, 0);
      });
    }
  }
  return schemes;
}

class ConvolutionDesigner {
 public:
  ConvolutionDesigner(const Convolution& convolution, const Scheme& scheme)
      : convolution_(convolution), scheme_(scheme), batch_(output_batch(convolution)) {
    for (const Blocks& blocks : scheme.axes) points_.push_back(blocks.points);
    spectrum_ = points_;
    if (!convolution.is_complex && is_split()) spectrum_.back() = halved(spectrum_.back());
    for (std::size_t axis = scheme.fused; axis < spectrum_.size(); ++axis) columns_ *= spectrum_[axis];
  }

  Sequence sequence(const Operand& signal, const Operand& result) const {
    const Shape signals = with_rank(convolution_.signal_batch, batch_.size());
    Sequence sequence = Sequence::over(batch_);
    if (!is_split()) {
      sequence.steps.push_back(filtering(signal, result, signal.shape.size() - points_.size()));
      return sequence;
    }
    if (sequence.entries > 1 && signals[sequence.outer] == 1) sequence.entries = 1;
    const Operand before = hold(sequence, signals, convolution_.signal.front());
    sequence.steps.push_back(along_rows(signal, before, Direction::forward));
    const Operand after = hold(sequence, batch_, result_length(convolution_, 0));
    sequence.steps.push_back(filtering(before, after, batch_.size()));
    sequence.steps.push_back(along_rows(result, after, Direction::inverse));
    return sequence;
  }

  /// A correlation takes the conjugate filter, which the inverse transform reverses.
  Program filter_program(Operand filter, const std::vector<Axis>& order, Backend& backend) const {
    const Precision precision = convolution_.precision;
    const Shape& batch = convolution_.filter_batch;
    Sequence sequence = Sequence::over(batch);
    const Operand spectra = sequence.hold(concatenated(batch, spectrum_), false, precision);
    filter.staging.stages.conjugates = convolution_.correlates && convolution_.is_complex;
    View taps(filter);
    std::vector<Coordinate> coordinates = batch_of(batch);
    for (std::size_t axis = 0; axis < points_.size(); ++axis) {
      coordinates.push_back({.length = points_[axis], .role = Role::transformed});
      std::int64_t roll = scheme_.axes[axis].roll;
      if (convolution_.correlates) roll = convolution_.filter[axis] - 1 - roll;
      roll = (roll % points_[axis] + points_[axis]) % points_[axis];
      if (roll == 0) continue;
      taps.walks[batch.size() + axis].origin = roll - points_[axis];
      taps.walks[batch.size() + axis].period = points_[axis];
    }
    const Step transform{
        .kind = convolution_.is_complex || !is_split() ? Kind::complex_to_complex : Kind::real_to_complex,
        .precision = precision,
        .direction = convolution_.correlates ? Direction::inverse : Direction::forward,
        .scale = 1 / static_cast<double>(product(points_))};
    sequence.steps.push_back(connect(transform, coordinates, taps, spectra));

    const std::int64_t size = point_count(order);
    Step copy{.precision = precision, .from = spectra.slot};
    const Shape strides = broadcast_strides(batch, batch);
    for (std::size_t index = 0; index < batch.size(); ++index) {
      copy.layout.batch.push_back(
          {batch[index], strides[index] * product(spectrum_), strides[index] * columns_ * size});
    }
    copy.layout.batch.push_back({columns_, 1, size});
    for (const Axis& axis : order)
      copy.layout.batch.push_back({axis.length, axis.input_stride * columns_, axis.output_stride});
    sequence.steps.push_back(copy);
    return {.output = plain_operand(Slot::output, {product(batch), columns_, size}, false, precision),
            .blueprint = plan_fastest(backend, {sequence}).first};
  }

 private:
  bool is_split() const { return scheme_.fused < points_.size(); }

  Operand hold(Sequence& sequence, const Shape& batch, std::int64_t rows) const {
    const Shape plane = scheme_.transposes ? Shape{columns_, rows} : Shape{rows, columns_};
    // Lines that start on a cache line make the tiles across them whole.
    Operand held = sequence.hold(concatenated(batch, plane), false, convolution_.precision, plane.back() < 64 ? 1 : 16);
    for (Shape* each : {&held.shape, &held.strides}) {
      if (scheme_.transposes) std::iter_swap(each->rbegin(), each->rbegin() + 1);
    }
    return held;
  }

  /// @param rank  Of the batch of `from`.
  Step filtering(const Operand& from, const Operand& to, std::size_t rank) const {
    std::vector<Coordinate> coordinates = batch_of(batch_);
    const Shape filter_strides = broadcast_strides(convolution_.filter_batch, batch_);
    for (std::size_t index = 0; index < batch_.size(); ++index) {
      coordinates[index].filter_stride = filter_strides[index] * columns_;
    }
    View source(from);
    View target(to);
    if (is_split()) source.main = target.main = batch_.size();
    for (std::size_t index = 0; index < rank; ++index) {
      source.walks[index].point =
          from.shape[index] == 1 ? no_coordinate : static_cast<int>(index + batch_.size() - rank);
    }
    const auto add = [&](const Coordinate& coordinate) {
      coordinates.push_back(coordinate);
      return static_cast<int>(coordinates.size() - 1);
    };
    for (std::size_t axis = 0; axis < scheme_.fused; ++axis) {
      const Blocks& blocks = scheme_.axes[axis];
      Walk& read = source.walks[rank + axis] = blocks.signal;
      Walk& written = target.walks[batch_.size() + axis] = blocks.result;
      read.frame = written.frame = add({.length = blocks.count});
      read.point = written.point = add({.length = blocks.points, .role = Role::transformed});
    }
    if (is_split())
      source.walks.back().point = target.walks.back().point = add({.length = columns_, .filter_stride = 1});
    const Step step{.kind = convolution_.is_complex || is_split() ? Kind::complex_to_complex : Kind::real_to_complex,
                    .precision = convolution_.precision,
                    .filters = true,
                    .takes_scale = true};
    return connect(step, coordinates, source, target);
  }

  /// The transform along all but the first axis, between the caller's array and one that has their bins as its columns.
  Step along_rows(const Operand& array, const Operand& held, Direction direction) const {
    const bool forward = direction == Direction::forward;
    const Shape rows(held.shape.begin(), held.shape.end() - 1);
    const Shape bins(spectrum_.begin() + 1, spectrum_.end());
    Operand spectra = plain_operand(held.slot, concatenated(rows, bins), false, convolution_.precision);
    spectra.strides.assign(held.strides.begin(), held.strides.end() - 1);
    for (const std::int64_t stride : broadcast_strides(bins, bins))
      spectra.strides.push_back(stride * held.strides.back());

    std::vector<Coordinate> coordinates = batch_of(rows);
    View view(array);
    const std::size_t lacking = spectra.shape.size() - array.shape.size();
    for (Walk& walk : view.walks) walk.point += static_cast<int>(lacking);
    for (std::size_t axis = 1; axis < points_.size(); ++axis) {
      Walk& walk = view.walks[coordinates.size() - lacking];
      walk = forward ? scheme_.axes[axis].signal : scheme_.axes[axis].result;
      walk.point = static_cast<int>(coordinates.size());
      coordinates.push_back({.length = points_[axis], .role = Role::transformed});
    }
    const Kind real_kind = forward ? Kind::real_to_complex : Kind::complex_to_real;
    const Step step{.kind = convolution_.is_complex ? Kind::complex_to_complex : real_kind,
                    .precision = convolution_.precision,
                    .direction = direction};
    return forward ? connect(step, coordinates, view, spectra) : connect(step, coordinates, spectra, view);
  }

  const Convolution& convolution_;
  const Scheme& scheme_;
  Shape batch_;
  Shape points_;
  Shape spectrum_;
  std::int64_t columns_ = 1;  ///< The bins of all axes that are not fused.
};

}  // namespace

Design design(const Convolution& convolution, Backend& backend) {
  const auto [core, signal, filter, result] = arrange(convolution);
  Design design{.precision = convolution.precision, .main = {signal.whole, result.whole}, .filter = {filter.whole}};
  if (product(result.whole.shape) == 0) return design;

  const std::vector<Scheme> schemes = schemes_for(core);
  std::vector<Sequence> sequences;
  sequences.reserve(schemes.size());
  for (const Scheme& scheme : schemes) {
    sequences.push_back(ConvolutionDesigner(core, scheme).sequence(signal.arranged, result.arranged));
  }
  auto [blueprint, chosen] = plan_fastest(backend, sequences);
  design.filter =
      ConvolutionDesigner(core, schemes[chosen]).filter_program(filter.arranged, blueprint.filter_order, backend);
  design.filter.input = filter.whole;
  design.main.blueprint = std::move(blueprint);
  return design;
}

}  // namespace fusefft::pipeline
