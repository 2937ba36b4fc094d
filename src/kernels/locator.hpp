// From the offset that a staged port is given, to an element of its array.
#pragma once

#include "kernels/stages.hpp"

namespace fusefft::kernel {

/// An index in two parts, of which the first is common to a butterfly and the second usually a constant. The bounds of
/// their sum are constants too, so most values of a butterfly need no test for which side of an edge they are on.
struct Split {
  static constexpr Index far = Index{1} << 60;

  Index base = 0;
  Index step = 0;
  Index least = -far;
  Index most = far;

  FUSEFFT_INLINE Index value() const { return base + step; }
  FUSEFFT_INLINE bool is_below(Index bound) const { return most < bound || (least < bound && base < bound - step); }
  FUSEFFT_INLINE bool is_zero() const { return least <= 0 && most >= 0 && value() == 0; }

  FUSEFFT_INLINE Split on(const Ramp& ramp) const {
    return {ramp.first + ramp.step * base, ramp.step * step, ramp.first + ramp.step * (ramp.step < 0 ? most : least),
            ramp.first + ramp.step * (ramp.step < 0 ? least : most)};
  }
};

/// An element, if there is one. Its offset lacks `step`, which is as in a `Split`.
struct Spot {
  Element element = {};
  Index step = 0;
  Index factor = 0;
  bool exists = true;
};

struct Locator {
  const StageArguments& arguments;
  Index base;  ///< The offset, less the step of `move`.
  Move move;

  FUSEFFT_INLINE Split point(const Dimension& dimension) const {
    const Field field = dimension.point;
    const Index step = move.step < 0 ? -field.of(-move.step) : field.of(move.step);
    const Index unit = field.of(move.stride);
    if (unit == 0) return {field.of(base), step, 0, field.of(-1)};
    return {field.of(base), step, move.least * unit + step, move.end * unit - 1 + step};
  }

  /// Moves a spot to an index along one dimension.
  FUSEFFT_INLINE Spot along(Spot spot, const Dimension& dimension, const Split& index) const {
    const Index most = dimension.most_extent;
    const Index extent = most != 0 && most == dimension.least_extent ? most : arguments.extents[dimension.number];
    const Index stride = dimension.stride != 0 ? dimension.stride : arguments.strides[dimension.number];
    if (dimension.is_bounded && (index.least < 0 || index.most >= dimension.least_extent)) {
      constexpr Index short_length = 1 << 30;
      const bool is_short =
          most != 0 && most < short_length && -short_length < index.least && index.most < short_length;
      spot.exists &= is_short ? index.least < most && index.most >= 0 &&
                                    static_cast<unsigned>(index.value()) < static_cast<unsigned>(extent)
                              : static_cast<unsigned long>(index.value()) < static_cast<unsigned long>(extent);
    }
    set_entry(spot.element.index, dimension.number, index.value());
    spot.element.offset += index.base * stride;
    spot.step += index.step * stride;
    spot.factor += index.value() * dimension.factor_stride;
    return spot;
  }

  /// The same for the index that the coordinates give.
  FUSEFFT_INLINE Spot follow(Spot spot, const Dimension& dimension) const {
    Split index = point(dimension);
    if (dimension.end != 0) spot.exists &= index.is_below(dimension.end);
    index = index.on({dimension.origin, 1});
    if (dimension.frame.bits > 0) index = {index.base + dimension.hop * dimension.frame.of(base), index.step};
    if (dimension.period != 0) {
      const bool wraps = index.is_below(0);
      const bool always_wraps = index.most < 0;
      index.step += wraps ? dimension.period : 0;
      index.most += index.least < 0 ? dimension.period : 0;
      index.least += always_wraps ? dimension.period : 0;
    }
    return along(spot, dimension, index.on({-dimension.start, 1}));
  }
};

}  // namespace fusefft::kernel
