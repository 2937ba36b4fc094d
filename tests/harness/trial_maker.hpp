// Seeded random shapes, strides and placements.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>

#include "harness/trial.hpp"

namespace fusefft::test {

class TrialMaker {
 public:
  TrialMaker(unsigned seed, std::int64_t most_points) : random_(seed), most_points_(most_points) {}

  Trial next() {
    Trial trial{.kind = pick({c2c, r2c, c2r}),
                .precision = pick({Precision::float32, Precision::float32, Precision::float64}),
                .in_place = pick({false, false, true}),
                .direction = pick({Direction::forward, Direction::inverse}),
                .scale = pick({1.0, 0.125, -3.0}),
                .may_overwrite_input = pick({false, true})};
    const int rank = pick({1, 1, 1, 2, 2, 3, 4});
    std::vector<Axis> axes(rank + pick({0, 1, 1, 2, 3}));
    std::int64_t room = most_points_;
    for (int index = 0; index < std::ssize(axes); ++index) {
      const std::int64_t longest = index < rank ? pick({6, 40, 130, rank == 1 ? 3000 : 300}) : pick({3, 20});
      axes[index].length = std::uniform_int_distribution<std::int64_t>(1, std::min(longest, room))(random_);
      room /= axes[index].length;
    }
    set_strides(axes, trial.kind, rank - 1, trial.in_place && pick({true, true, false}));
    trial.layout = {.axes = {axes.begin(), axes.begin() + rank}, .batch = {axes.begin() + rank, axes.end()}};
    return trial;
  }

 private:
  template <class Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[random_() % values.size()];
  }

  /// Nests the axes in a random order, with random gaps and signs.
  void nest(std::vector<Axis>& axes, std::int64_t Axis::* stride, int halved_axis, int innermost) {
    std::vector<int> order(axes.size());
    std::ranges::iota(order, 0);
    std::ranges::shuffle(order, random_);
    if (innermost >= 0) std::iter_swap(order.begin(), std::ranges::find(order, innermost));
    std::int64_t next = innermost >= 0 ? 1 : pick({1, 1, 2});
    for (const int axis : order) {
      axes[axis].*stride = axis == innermost ? next : next * pick({1, 1, 1, -1});
      next = next * (axis == halved_axis ? axes[axis].length / 2 + 1 : axes[axis].length) + pick({0, 0, 0, 1, 3});
    }
  }

  /// If `matching`, the two sides cover the same memory, as they do in ordinary in-place use.
  void set_strides(std::vector<Axis>& axes, Kind kind, int last, bool matching) {
    const bool rows = pick({true, false}) || (matching && kind != c2c);
    nest(axes, &Axis::input_stride, kind == c2r || (matching && kind == r2c) ? last : -1, rows ? last : -1);
    if (!matching) return nest(axes, &Axis::output_stride, kind == r2c ? last : -1, rows ? last : -1);
    for (Axis& axis : axes) {
      axis.output_stride = axis.input_stride;
      if (kind != c2c && &axis != &axes[last]) (kind == r2c ? axis.input_stride : axis.output_stride) *= 2;
    }
  }

  std::mt19937 random_;
  std::int64_t most_points_;
};

}  // namespace fusefft::test
