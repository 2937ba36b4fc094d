// Where a point of the tile is in global memory or an inbox, and what it means there.
#pragma once

#include "kernels/lines.hpp"
#include "kernels/tile.hpp"

namespace fusefft::kernel {

template <class Pass, End At>
class Site {
 public:
  using Real = typename Pass::Real;
  static constexpr Port port = At == End::input ? Pass::shape.input : Pass::shape.output;

  FUSEFFT_INLINE Site(const Arguments<Real>& arguments, const Point& point)
      : arguments_(arguments),
        point_(point),
        line_(find_line<Pass>(arguments, line_number<Pass>(point.index[line_axis]))),
        offset_(line_offset() + offset_along<0>(point.index[0]) + offset_along<1>(point.index[1]) +
                offset_along<2>(point.index[2])),
        opposite_(find_opposite()) {}

  /// Value `number` of a butterfly that starts here, along the highest digit of an axis. With a constant number and
  /// stride it costs no arithmetic.
  template <int Axis, int Weight>
  FUSEFFT_INLINE Site in_butterfly(int number) const {
    Site site = *this;
    const int steps = number * Weight;
    site.point_.index[Axis] += steps;
    constexpr bool is_bounded = !port.chirp && Pass::shape.lengths[Axis] > 1;
    site.move_ = {offset_along<Axis>(steps), offset_along<Axis>(is_bounded ? 1 : 0), 0, Weight};
    site.offset_ = as_base(offset_) + site.move_.step;
    site.opposite_ = as_base(opposite_) - site.move_.step;
    if constexpr (Axis == 0 && !port.chirp) {
      constexpr int length = Pass::shape.lengths[0];
      site.is_below_middle_ = 2 * (steps + Weight) <= length;
      site.is_above_middle_ = 2 * steps > length;
      site.is_past_start_ = steps > 0;
    }
    return site;
  }

  FUSEFFT_INLINE Site in_later_line(int steps) const {
    Site site = *this;
    site.point_.index[line_axis] += steps;
    site.line_ = later_line<Pass>(arguments_, line_, site.point_.index[line_axis], steps);
    site.offset_ += site.line_offset() - line_offset();
    site.opposite_ += site.line_offset() - line_offset();
    return site;
  }

  static constexpr Values values() { return port_values; }
  static constexpr bool has_chirp() { return port_has_chirp; }
  /// For the direction and the scale. A staged port is the end of a transform, even between two passes of a launch.
  static constexpr bool takes_factors() { return is_end; }

  FUSEFFT_INLINE const Point& point() const { return point_; }
  FUSEFFT_INLINE Index line_position() const { return line_.position; }

  /// The index along the whole of axis 0.
  FUSEFFT_INLINE auto position() const {
    if constexpr (is_long) {
      return line_.position + point_.index[0] * arguments_.position_stride;
    } else {
      return point_.index[0];
    }
  }

  /// False for Bluestein's padding, and for the upper bins of a half spectrum.
  FUSEFFT_INLINE bool is_stored() const {
    if constexpr (port.values == Values::half_spectrum) {
      return is_below_middle_ || (!is_above_middle_ && 2 * position() <= length());
    }
    return !port.chirp || position() < length();
  }

  /// On the way into an inbox, this is the number of the bin among those of its line.
  FUSEFFT_INLINE Index offset() const { return offset_; }

  /// That of its mirror, if a half spectrum has only that.
  FUSEFFT_INLINE Index element_offset() const {
    return values() == Values::half_spectrum && !is_stored() ? mirror_offset() : offset_;
  }

  FUSEFFT_INLINE const Move& move() const { return move_; }

  FUSEFFT_INLINE Move mirror_move() const {
    if constexpr (is_long || Pass::shape.axis_count > 1) return {-move_.step};
    return {-move_.step, move_.stride, length() + 1 - move_.end, length() + 1};
  }

  /// True if the bin that mirrors this one is computed too. All others stand in for their mirror.
  FUSEFFT_INLINE bool has_computed_mirror() const {
    constexpr unsigned period = Pass::shape.fold_period;
    if constexpr (is_long) return 2 * static_cast<unsigned long>(line_.position) % period == 0;
    return 2 * static_cast<unsigned>(has_real_digit_alone ? point_.index[0] : low_index_) % period == 0;
  }

  /// Where the mirror of a bin that is not stored is.
  FUSEFFT_INLINE Index mirror_offset() const {
    constexpr int rows = Pass::shape.lengths[1];
    constexpr int planes = Pass::shape.lengths[2];
    return opposite_ + (point_.index[1] == 0 ? 0 : offset_along<1>(rows)) +
           (point_.index[2] == 0 ? 0 : offset_along<2>(planes));
  }

  /// True for bins 0 and N / 2 of axis 0, whose mirrors are stored beside them.
  FUSEFFT_INLINE bool is_on_rim() const {
    return (!is_past_start_ && position() == 0) ||
           (!is_below_middle_ && !is_above_middle_ && 2 * position() == length());
  }

  /// True for a bin that is its own mirror, and so has no imaginary part.
  FUSEFFT_INLINE bool is_own_mirror() const {
    const Point mirror = mirror_of<Pass>(point_);
    const int apart = (mirror.index[1] ^ point_.index[1]) | (mirror.index[2] ^ point_.index[2]);  // with no branch
    return is_on_rim() && apart == 0;
  }

 private:
  static constexpr Values port_values = port.values;
  static constexpr bool port_has_chirp = port.chirp;
  static constexpr bool is_end = !port.inner || port.medium == Medium::staged;
  static constexpr bool is_long = Pass::shape.part_of_long_axis;
  static constexpr bool is_inbox = Pass::shape.is_inbox(port);
  static constexpr bool has_real_digit_alone = Pass::shape.fold_period == Pass::shape.lengths[0];

  FUSEFFT_INLINE auto length() const {
    if constexpr (is_long) {
      return arguments_.length;
    } else {
      constexpr int known = Pass::shape.lengths[0] + (Pass::shape.rader ? 1 : 0);
      return port.chirp ? static_cast<int>(arguments_.length) : known;
    }
  }

  FUSEFFT_INLINE Index line_offset() const {
    if constexpr (is_inbox) return At == End::input ? point_.index[line_axis] * Pass::shape.cluster.line_pitch : 0;
    return At == End::input ? line_.input_offset : line_.output_offset;
  }

  template <int Axis>
  FUSEFFT_INLINE Index offset_along(Index steps) const {
    constexpr Index stride = port.strides[Axis];
    if constexpr (is_inbox) {
      constexpr int weight =
          (Axis > 0 ? Pass::shape.stored_length(port, 0) : 1) * (Axis > 1 ? Pass::shape.lengths[1] : 1);
      return steps * weight * (At == End::input ? Pass::shape.cluster.point_pitch : 1);
    }
    return steps * (stride != 0 ? stride : (At == End::input ? arguments_.input : arguments_.output).strides[Axis]);
  }

  /// The compiler would otherwise fold each step of a butterfly into the sum, and work out every address from scratch.
  static FUSEFFT_INLINE Index as_base(Index offset) {
    return is_inbox || port.medium == Medium::staged ? offset : opaque(offset);
  }

  FUSEFFT_INLINE Index find_opposite() const {
    if constexpr (is_long) return offset_ + (length() - 2 * position()) * arguments_.half_spectrum_stride;
    return 2 * line_offset() + offset_along<0>(length()) - offset_;
  }

  const Arguments<Real>& arguments_;
  Point point_;
  Line line_;
  Index offset_;
  Index opposite_;                   ///< The offset of N - k along axis 0, and of minus each other index.
  int low_index_ = point_.index[0];  ///< Before any move along a butterfly, which later digits leave the same.

  Move move_ = {};

  // What is known of the position when the kernel is compiled:
  bool is_past_start_ = false;
  bool is_below_middle_ = false;
  bool is_above_middle_ = false;
};

}  // namespace fusefft::kernel
