#include "pipeline/step.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <optional>

namespace fusefft::pipeline {
namespace {

using kernel::Fold;

/// One side of a step.
class Connection {
 public:
  Connection(const Step& step, const std::vector<Coordinate>& coordinates, const View& view, Side side)
      : coordinates_(coordinates), view_(view), array_(view.array), strides_(coordinates.size()) {
    const bool is_real_step = step.kind != Kind::complex_to_complex;
    has_real_values_ = is_real_step && (step.filters || is_real(step.kind, side));
    for (int number = 0; number < std::ssize(coordinates); ++number) {
      if (coordinates[number].role == Role::transformed && is_real_step && !has_real_values_) halved_ = number;
      if (coordinates[number].role == Role::summed) summed_ = number;
    }
    for (std::size_t index = 0; index < view.walks.size(); ++index) {
      const Walk& walk = view.walks[index];
      if (walk.point != no_coordinate) strides_[walk.point] = array_.strides[index];
      if (walk.frame != no_coordinate) strides_[walk.frame] = walk.hop * array_.strides[index];
    }
    const bool sums = side == Side::output && summed_ != no_coordinate;
    if (sums || needs_stages()) stage(sums);
  }

  std::int64_t stride(std::size_t coordinate) const { return strides_[coordinate]; }

  Passage passage(const Axis& terms) {
    if (staging_) staging_->terms = terms;
    return {{}, staging_};
  }

 private:
  std::int64_t points(int coordinate) const {
    if (coordinate == no_coordinate) return 1;
    return coordinate == halved_ ? halved(coordinates_[coordinate].length) : coordinates_[coordinate].length;
  }

  std::int64_t points_with_element(const Walk& walk) const {
    return walk.end == 0 ? points(walk.point) : std::min(walk.end, points(walk.point));
  }

  bool leaves_array(std::size_t dimension) const {
    const Walk& walk = view_.walks[dimension];
    const std::int64_t last = walk.origin + points_with_element(walk) - 1 + walk.hop * (points(walk.frame) - 1);
    return (walk.period == 0 ? walk.origin : 0) < walk.start ||
           std::max(last, walk.period - 1) - walk.start >= array_.shape[dimension];
  }

  bool needs_stages() const {
    const kernel::Stages& stages = array_.staging.stages;
    bool needs = !array_.is_plain() || array_.is_real() != has_real_values_ || stages.fold.kind != Fold::Kind::none ||
                 stages.weights != kernel::Multiplier::none;
    for (std::size_t index = 0; index < view_.walks.size(); ++index) {
      const Walk& walk = view_.walks[index];
      needs =
          needs || walk.origin != walk.start || points_with_element(walk) < points(walk.point) || leaves_array(index);
    }
    return needs;
  }

  /// True if two coordinates of the batch are as good as one. The outer one then needs no field, and no arithmetic.
  bool continues(int outer, int inner) const {
    const auto dimension_of = [&](int number) -> std::optional<std::size_t> {
      const auto walk = std::ranges::find(view_.walks, number, &Walk::point);
      if (walk == view_.walks.end() || coordinates_[number].role != Role::batch || *walk != Walk{.point = number})
        return {};
      return walk - view_.walks.begin();
    };
    const std::optional<std::size_t> far = dimension_of(outer);
    const std::optional<std::size_t> near = dimension_of(inner);
    if (!far || !near || array_.staging.stages.format == kernel::Format::code) return false;
    const auto follows = [&](const Shape& strides) {
      return strides.empty() || strides[*far] == strides[*near] * coordinates_[inner].length;
    };
    return follows(array_.strides) && follows(array_.factor_strides);
  }

  /// Gives each coordinate its bits, in the order that memory nests them, since the planner goes by that.
  std::vector<kernel::Field> lay_out_fields() {
    std::vector<int> order(coordinates_.size());
    std::ranges::iota(order, 0);
    std::erase_if(order, [&](int number) {
      return coordinates_[number].length == 1 || std::ranges::none_of(view_.walks, [&](const Walk& walk) {
               return walk.point == number || walk.frame == number;
             });
    });
    std::ranges::stable_sort(order, {},
                             [&](int number) { return std::pair(strides_[number] == 0, std::abs(strides_[number])); });
    std::ranges::fill(strides_, 0);
    std::vector<kernel::Field> fields(coordinates_.size());
    kernel::Field* field = nullptr;
    for (std::size_t place = 0; place < order.size(); ++place) {
      const int number = order[place];
      if (place > 0 && continues(number, order[place - 1])) {
        strides_[number] = strides_[order[place - 1]] * coordinates_[order[place - 1]].length;
      } else {
        fields[number].shift = field == nullptr ? 0 : field->shift + field->bits;
        field = &fields[number];
        strides_[number] = std::int64_t{1} << field->shift;
      }
      const Role role = coordinates_[number].role;
      const std::int64_t count = (strides_[number] >> field->shift) * coordinates_[number].length;
      // The way to the mirror of a bin passes through the index N.
      const bool has_mirrors = halved_ != no_coordinate && role == Role::transformed;
      field->bits = std::bit_width(static_cast<std::uint64_t>(has_mirrors ? count : count - 1));
      // Then batches of any size share a kernel.
      if (place + 1 == order.size() && role == Role::batch) field->bits = std::max(field->bits, 58 - field->shift);
    }
    return fields;
  }

  /// A kernel knows a padded or cropped length only to within this, so that signals of about one length share it. That
  /// is enough to leave out most of the padding, and most tests for it.
  std::int64_t granule_of(const Walk& walk, std::int64_t extent) const {
    const auto all = static_cast<std::uint64_t>(points(walk.point));
    return extent == points(walk.point) || all < 128 ? 1 : static_cast<std::int64_t>(std::bit_floor(all) / 16);
  }

  kernel::Dimension dimension(std::size_t index, const std::vector<kernel::Field>& fields) const {
    const Walk& walk = view_.walks[index];
    const auto field = [&](int number) { return number == no_coordinate ? kernel::Field{} : fields[number]; };
    const bool is_transformed = walk.point != no_coordinate && coordinates_[walk.point].role == Role::transformed;
    const bool is_folded = index == view_.main && array_.staging.stages.fold.kind != Fold::Kind::none;
    // What goes with the length of a signal or a batch is left to the arguments, for the same reason.
    const std::int64_t extent = is_transformed && points(walk.frame) == 1 ? array_.shape[index] : 0;
    const std::int64_t granule = is_folded ? 1 : granule_of(walk, extent);
    return {.number = static_cast<int>(array_.numbers[index]),
            .point = field(walk.point),
            .frame = field(walk.frame),
            .hop = walk.hop,
            .origin = walk.origin,
            .period = walk.period,
            .start = walk.start,
            .end = points_with_element(walk) < points(walk.point) ? walk.end : 0,
            .is_bounded = is_folded || leaves_array(index),
            .least_extent = extent / granule * granule,
            .most_extent = round_up(extent, granule),
            .stride = is_transformed || array_.strides[index] == 1 ? array_.strides[index] : 0,
            .factor_stride = array_.factor_strides.empty() ? 0 : array_.factor_strides[index]};
  }

  /// How many neighbours in memory a line is sure to read.
  int row_elements(const kernel::Stages& stages) const {
    const Walk& walk = view_.walks[view_.main];
    const bool is_row = stages.main.stride == 1 && stages.main.point.shift == 0 && walk.point != no_coordinate &&
                        coordinates_[walk.point].role == Role::transformed;
    if (!is_row || stages.format == kernel::Format::code || summed_ != no_coordinate) return 0;
    const std::int64_t elements = points(walk.frame) > 1 ? points_with_element(walk) : stages.main.least_extent;
    return static_cast<int>(std::min<std::int64_t>(elements, 1 << 20));
  }

  void stage(bool sums) {
    const std::vector<kernel::Field> fields = lay_out_fields();
    staging_ = std::make_shared<Staging>(array_.staging);
    kernel::Stages& stages = staging_->stages;
    stages.sums = sums;
    for (std::size_t index = 0; index < view_.walks.size(); ++index) {
      (index == view_.main ? stages.main : stages.others[stages.other_count++]) = dimension(index, fields);
      staging_->arguments.extents[array_.numbers[index]] = array_.shape[index];
      staging_->arguments.strides[array_.numbers[index]] = array_.strides[index];
      const Walk& walk = view_.walks[index];
      staging_->share *=
          static_cast<float>(array_.shape[index]) / static_cast<float>(points(walk.point) * points(walk.frame));
    }
    staging_->row_elements = row_elements(stages);
  }

  const std::vector<Coordinate>& coordinates_;
  const View& view_;
  const Operand& array_;
  Shape strides_;  ///< Of each coordinate.
  bool has_real_values_ = false;
  int halved_ = no_coordinate;
  int summed_ = no_coordinate;
  std::shared_ptr<Staging> staging_;
};

}  // namespace

View::View(Operand operand) : array(std::move(operand)), main(array.shape.size() - 1) {
  for (int number = 0; number < std::ssize(array.shape); ++number)
    walks.push_back({.point = number, .origin = array.origins[number]});
}

Step connect(Step step, const std::vector<Coordinate>& coordinates, const View& from, const View& to) {
  Shape lengths(coordinates.size());
  std::ranges::transform(coordinates, lengths.begin(), &Coordinate::length);
  check_lengths(lengths, "work", 0);
  if (std::max(from.walks.size(), to.walks.size()) > kernel::most_dimensions) {
    refuse("its work takes an array of over 8 dimensions. Join some of the batch.");
  }
  Connection input(step, coordinates, from, Side::input);
  Connection output(step, coordinates, to, Side::output);
  Axis terms;
  for (std::size_t number = 0; number < coordinates.size(); ++number) {
    const Coordinate& coordinate = coordinates[number];
    const Axis axis{coordinate.length, input.stride(number), output.stride(number)};
    switch (coordinate.role) {
      case Role::transformed: step.layout.axes.push_back(axis); break;
      case Role::summed: terms = axis; break;
      case Role::batch: step.layout.batch.push_back(axis); step.filter_strides.push_back(coordinate.filter_stride);
    }
  }
  step.input = input.passage({});
  step.output = output.passage(terms);
  step.from = from.array.slot;
  step.to = to.array.slot;
  return step;
}

std::vector<Coordinate> batch_of(const Shape& lengths) {
  std::vector<Coordinate> coordinates;
  coordinates.reserve(lengths.size());
  for (const std::int64_t length : lengths) coordinates.push_back({.length = length});
  return coordinates;
}

}  // namespace fusefft::pipeline
