// One transform of a pipeline, and how it goes through the arrays on its two sides.
#pragma once

#include <cstdint>
#include <vector>

#include "pipeline/operand.hpp"
#include "problem/transform.hpp"

namespace fusefft::pipeline {

enum class Role { batch, transformed, summed };

/// An axis of a step. In a real transform, the last of those that are transformed is halved.
struct Coordinate {
  std::int64_t length = 1;
  Role role = Role::batch;
  std::int64_t filter_stride = 0;
};

inline constexpr int no_coordinate = -1;

/// As `kernel::Dimension`, with `point` and `frame` as the numbers of coordinates.
struct Walk {
  int point = no_coordinate;
  int frame = no_coordinate;
  std::int64_t hop = 0;
  std::int64_t origin = 0;
  std::int64_t period = 0;
  std::int64_t start = 0;
  std::int64_t end = 0;

  bool operator==(const Walk&) const = default;
};

struct View {
  /// Each dimension follows the coordinate of its number, and the last is the main one.
  View(Operand operand);

  Operand array;
  std::vector<Walk> walks;  ///< For each dimension.
  std::size_t main;
};

struct Step {
  Kind kind = Kind::complex_to_complex;
  Precision precision = Precision::float32;
  Direction direction = Direction::forward;
  bool filters = false;  ///< It is a `Filtering`.
  double scale = 1;
  bool takes_scale = false;  ///< Of the execution, too.
  /// If not 0, it shares a trip with the next step, as in a `Succession`, and has its scale.
  std::size_t shared_axes = 0;

  // What `connect` sets:
  Layout layout = {};  ///< Its axes are in the order of the coordinates.
  Shape filter_strides = {};
  Passage input = {};
  Passage output = {};
  Slot from = Slot::input;
  Slot to = Slot::output;
};

/// Completes a step. A side is left plain where strides are enough.
Step connect(Step step, const std::vector<Coordinate>& coordinates, const View& from, const View& to);

/// Batch coordinates for these lengths.
std::vector<Coordinate> batch_of(const Shape& lengths);

}  // namespace fusefft::pipeline
