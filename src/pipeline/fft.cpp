// A transform is one step, unless it is padded or cropped. Then it may pay to take its axes in groups, so that each
// group runs only on the lines that the others need.
#include <algorithm>
#include <climits>

#include "pipeline/design.hpp"
#include "pipeline/sequence.hpp"
#include "pipeline/sums.hpp"

namespace fusefft::pipeline {
namespace {

/// The parts of one side, each with its length.
std::vector<Part> checked_parts(const Fft& fft, Side side) {
  const char* name = side == Side::input ? "input" : "output";
  std::vector<Part> parts = side == Side::input ? fft.input_parts : fft.output_parts;
  if (parts.empty()) parts.resize(fft.lengths.size());
  if (parts.size() != fft.lengths.size()) {
    refuse("it has {} axes, and {} parts of its {}. Give one for each.", fft.lengths.size(), parts.size(), name);
  }
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    Part& part = parts[axis];
    const bool is_half = axis + 1 == parts.size() && fft.kind != Kind::complex_to_complex && !is_real(fft.kind, side);
    const std::int64_t points = is_half ? halved(fft.lengths[axis]) : fft.lengths[axis];
    if (is_half && part.centred) refuse("the last axis of its {} is half a spectrum, which cannot be centred.", name);
    part = checked_part(part, points, axis, name);
  }
  return parts;
}

class FftDesigner {
 public:
  explicit FftDesigner(const Fft& fft)
      : fft_(fft), input_parts_(checked_parts(fft, Side::input)), output_parts_(checked_parts(fft, Side::output)) {}

  Shape shape(Side side) const {
    Shape lengths = fft_.batch;
    for (const Part& part : side == Side::input ? input_parts_ : output_parts_) lengths.push_back(part.length);
    return lengths;
  }

  /// Where the axes may be cut into groups: nowhere, at one place, or everywhere.
  std::vector<std::vector<std::size_t>> cuts() const {
    const std::size_t rank = fft_.lengths.size();
    std::vector<std::vector<std::size_t>> found{{0, rank}};
    std::vector<std::size_t> all{0};
    for (std::size_t axis = 1; axis < rank && !fft_.summed && skips_lines(); ++axis) {
      found.push_back({0, axis, rank});
      all.push_back(axis);
    }
    all.push_back(rank);
    if (all.size() > 3) found.push_back(all);
    return found;
  }

  Sequence sequence(const std::vector<std::size_t>& cuts, const Operand& input, const Operand& output) const {
    Sequence sequence = fft_.summed ? Sequence{} : Sequence::over(fft_.batch);
    Operand from = input;
    const std::size_t groups = cuts.size() - 1;
    for (std::size_t turn = 0; turn < groups; ++turn) {
      const std::size_t group = fft_.kind == Kind::complex_to_real ? turn : groups - 1 - turn;
      Shape next = from.shape;
      std::vector<Coordinate> coordinates = batch_of(from.shape);
      for (std::size_t axis = cuts[group]; axis < cuts[group + 1]; ++axis) {
        next[fft_.batch.size() + axis] = output_parts_[axis].length;
        coordinates[fft_.batch.size() + axis] = {.length = fft_.lengths[axis], .role = Role::transformed};
      }
      const bool is_last = turn + 1 == groups;
      const Operand to = is_last ? output : sequence.hold(next, false, fft_.precision);
      const Step step{.kind = group + 1 == groups ? fft_.kind : Kind::complex_to_complex,
                      .precision = fft_.precision,
                      .direction = fft_.direction,
                      .takes_scale = is_last};
      const View source = view_of(from, input_parts_, coordinates);
      const View target = view_of(to, output_parts_, coordinates);
      if (fft_.summed) {
        add_sum(sequence, step, coordinates, source, target, *fft_.summed);
      } else {
        sequence.steps.push_back(connect(step, coordinates, source, target));
      }
      from = to;
    }
    return sequence;
  }

 private:
  bool skips_lines() const {
    const auto is_whole = [&](const std::vector<Part>& parts, const std::vector<Part>& given) {
      return given.empty() || std::ranges::equal(parts, fft_.lengths, {}, &Part::length);
    };
    return !is_whole(input_parts_, fft_.input_parts) || !is_whole(output_parts_, fft_.output_parts);
  }

  View view_of(const Operand& array, const std::vector<Part>& parts, const std::vector<Coordinate>& coordinates) const {
    View view(array);
    const int lacking = array.shape.size() < coordinates.size() ? fft_.summed.value_or(0) : INT_MAX;
    for (Walk& walk : view.walks) {
      if (walk.point >= lacking) ++walk.point;
      if (coordinates[walk.point].role != Role::transformed) continue;
      const Part& part = parts[walk.point - fft_.batch.size()];
      const std::int64_t length = coordinates[walk.point].length;
      walk.start = part.start;
      if (!part.centred) continue;
      walk.origin = length / 2 - length;
      walk.period = length;
    }
    return view;
  }

  const Fft& fft_;
  std::vector<Part> input_parts_;
  std::vector<Part> output_parts_;
};

}  // namespace

Design design(const Fft& fft, Backend& backend) {
  check_lengths(fft.lengths, "transform", 1);
  check_lengths(fft.batch, "batch", 0);
  const FftDesigner designer(fft);
  Shape output_shape = designer.shape(Side::output);
  if (fft.summed) {
    if (*fft.summed < 0 || *fft.summed >= std::ssize(fft.batch) || fft.batch[*fft.summed] == 0) {
      refuse("its batch has no dimension {} to sum over, or that is empty.", *fft.summed);
    }
    if (fft.store.form != Form::power) refuse("only powers can be summed. Set the form of its store to that.");
    output_shape.erase(output_shape.begin() + *fft.summed);
  }
  Program main{.input = loaded(fft.load, designer.shape(Side::input), is_real(fft.kind, Side::input), fft.precision),
               .output = stored(fft.store, output_shape, is_real(fft.kind, Side::output), fft.precision)};
  if (product(fft.batch) > 0) {
    std::vector<Sequence> sequences;
    for (const auto& cuts : designer.cuts()) sequences.push_back(designer.sequence(cuts, main.input, main.output));
    main.blueprint = plan_fastest(backend, sequences).first;
  }
  return {.precision = fft.precision, .points = static_cast<double>(product(fft.lengths)), .main = std::move(main)};
}

}  // namespace fusefft::pipeline
