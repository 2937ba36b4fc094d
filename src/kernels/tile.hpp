// Index arithmetic within a tile. All divisors are compile-time constants.
#pragma once

#include "kernels/shape.hpp"

namespace fusefft::kernel {

/// An index along each axis of the tile, and then the line.
struct Point {
  int index[most_tile_axes + 1] = {};
};

/// Where the first value of a butterfly is.
struct Corner {
  Point signal;
  Point spectrum;
  int slot = 0;

  FUSEFFT_INLINE constexpr const Point& in(Domain domain) const { return domain == Domain::signal ? signal : spectrum; }
};

/// Removes and returns the lowest digit of `number`. Division is skipped for the last digit, which is all that is left.
template <int Base, bool Last>
FUSEFFT_INLINE constexpr int take_digit(unsigned& number) {
  const unsigned digit = Last && Base > 1 ? number : number % Base;
  number /= Base;
  return static_cast<int>(digit);
}

template <class Pass, int StepIndex>
FUSEFFT_INLINE Corner corner_of_butterfly(unsigned number) {
  constexpr int lane_count = Pass::shape.digit_count - 1;
  Corner corner;
  for_each_constant<lane_count>([&](auto lane) {
    constexpr Digit digit = Pass::shape.digits[Pass::shape.steps[StepIndex].lanes[lane.value]];
    const int value = take_digit < digit.extent(), lane.value + 1 == lane_count > (number);
    corner.signal.index[digit.axis] += value * digit.signal_weight;
    corner.spectrum.index[digit.axis] += value * digit.spectrum_weight;
    corner.slot += value * digit.pitch;
  });
  return corner;
}

template <class Pass, int StepIndex, Port End>
FUSEFFT_INLINE Point point_of_copy(unsigned number) {
  constexpr int lane_count = Pass::shape.axis_count + 1;
  Point point;
  for_each_constant<lane_count>([&](auto lane) {
    constexpr int axis = Pass::shape.steps[StepIndex].lanes[lane.value];
    point.index[axis] = take_digit < Pass::shape.stored_length(End, axis), lane.value + 1 == lane_count > (number);
  });
  return point;
}

/// The slot of a point. Two reals share one: their first digit halved picks the slot, and its parity the part.
template <class Pass, Domain In>
FUSEFFT_INLINE int slot_of(const Point& point) {
  unsigned slot = 0;
  for_each_constant<Pass::shape.digit_count>([&](auto index) {
    constexpr Digit digit = Pass::shape.digits[index.value];
    constexpr bool highest = digit.weight(In) * digit.radix == Pass::shape.lengths[digit.axis];
    const unsigned upper = static_cast<unsigned>(point.index[digit.axis]) / digit.weight(In);
    const unsigned value = highest ? upper : upper % digit.radix;
    slot += (digit.real && In == Domain::signal ? value / 2 : value) * digit.pitch;
  });
  return static_cast<int>(slot);
}

/// The bin at minus each frequency, which in the spectrum of real data holds the conjugate.
template <class Pass>
FUSEFFT_INLINE Point mirror_of(Point point) {
  for_each_constant<Pass::shape.axis_count>([&](auto axis) {
    constexpr int length = Pass::shape.lengths[axis.value];
    point.index[axis] = point.index[axis] == 0 ? 0 : length - point.index[axis];
  });
  return point;
}

}  // namespace fusefft::kernel
