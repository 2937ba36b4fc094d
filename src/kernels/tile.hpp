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
  int filter_entry = 0;

  FUSEFFT_INLINE constexpr const Point& in(Domain domain) const { return domain == Domain::signal ? signal : spectrum; }
};

/// Takes the digits of a number below `Count`, lowest first.
template <int Count>
struct DigitReader {
  unsigned number;
  unsigned bound = Count;  ///< Of what is left. It is known at compile time, and spares the highest digit a division.

  FUSEFFT_INLINE constexpr int take(unsigned base) {
    const unsigned digit = bound > base || base == 1 ? number % base : number;
    number /= base;
    bound /= base;
    return static_cast<int>(digit);
  }
};

template <class Pass, int StepIndex>
FUSEFFT_INLINE Corner corner_of_butterfly(unsigned number) {
  constexpr Step step = Pass::shape.steps[StepIndex];
  DigitReader<Pass::shape.point_count() / Pass::shape.digits[step.digit].extent()> reader{number};
  Corner corner;
  for_each_constant<Pass::shape.digit_count - 1>([&](auto lane) {
    constexpr int place = Pass::shape.steps[StepIndex].lanes[lane.value];
    constexpr Digit digit = Pass::shape.digits[place];
    constexpr int filter_weight = place == 0 ? 0 : Pass::shape.filter_weight(place);
    const int value = reader.take(digit.extent());
    corner.signal.index[digit.axis] += value * digit.signal_weight;
    corner.spectrum.index[digit.axis] += value * digit.spectrum_weight;
    corner.slot += value * digit.pitch;
    corner.filter_entry += value * filter_weight;
  });
  return corner;
}

template <class Pass, int StepIndex>
FUSEFFT_INLINE Point point_of_copy(unsigned number) {
  constexpr int depth = Pass::shape.copies_along_digit(StepIndex) ? 1 : Pass::shape.copy_depth(StepIndex);
  DigitReader<Pass::shape.copy_count(StepIndex)> reader{number};
  Point point;
  for_each_constant<Pass::shape.axis_count + 1>([&](auto lane) {
    constexpr int axis = Pass::shape.steps[StepIndex].lanes[lane.value];
    constexpr int extent = Pass::shape.copy_extent(StepIndex, axis) / (axis == line_axis ? depth : 1);
    point.index[axis] = reader.take(extent);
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
