// Where a point of the tile is in global memory or an inbox, and what it means there.
#pragma once

#include "kernels/lines.hpp"
#include "kernels/tile.hpp"

namespace fusefft::kernel {

enum class End { input, output };

template <class Pass, End At>
class Site {
 public:
  using Real = typename Pass::Real;
  static constexpr Port port = At == End::input ? Pass::shape.input : Pass::shape.output;

  FUSEFFT_INLINE Site(const Arguments<Real>& arguments, const Point& point)
      : arguments_(arguments),
        point_(point),
        line_(find_line<Pass>(arguments, line_number<Pass>(point.index[line_axis]))),
        offset_(offset_along<0>(point.index[0]) + offset_across(point)) {}

  /// The site `steps` further along an axis. With constant steps and unit stride it costs no arithmetic.
  template <int Axis>
  FUSEFFT_INLINE Site moved(int steps) const {
    Site site = *this;
    site.point_.index[Axis] += steps;
    if constexpr (Axis != line_axis) {
      site.offset_ += offset_along<Axis>(steps);
    } else {
      site.line_ = later_line<Pass>(arguments_, line_, site.point_.index[line_axis], steps);
      site.offset_ += site.line_offset() - line_offset();
    }
    return site;
  }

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
    if constexpr (port.values == Values::half_spectrum) return 2 * position() <= length();
    return !port.chirp || position() < length();
  }

  /// On the way into an inbox, this is the number of the bin among those of its line.
  FUSEFFT_INLINE Index offset() const { return offset_; }

  /// True if the bin that mirrors this one is computed too. All others stand in for their mirror.
  FUSEFFT_INLINE bool has_computed_mirror() const {
    constexpr unsigned period = Pass::shape.fold_period;
    if constexpr (is_long) return 2 * static_cast<unsigned long>(line_.position) % period == 0;
    return 2 * static_cast<unsigned>(point_.index[0]) % period == 0;
  }

  /// Where the mirror of a bin that is not stored is.
  FUSEFFT_INLINE Index mirror_offset() const {
    if constexpr (is_long) return offset_ + (length() - 2 * position()) * arguments_.half_spectrum_stride;
    return offset_along<0>(length() - position()) + offset_across(mirror_of<Pass>(point_));
  }

  /// True for bins 0 and N / 2 of axis 0, whose mirrors are stored beside them.
  FUSEFFT_INLINE bool is_on_rim() const { return position() == 0 || 2 * position() == length(); }

  /// True for a bin that is its own mirror, and so has no imaginary part.
  FUSEFFT_INLINE bool is_own_mirror() const {
    const Point mirror = mirror_of<Pass>(point_);
    const int apart = (mirror.index[1] ^ point_.index[1]) | (mirror.index[2] ^ point_.index[2]);  // with no branch
    return is_on_rim() && apart == 0;
  }

 private:
  static constexpr bool is_long = Pass::shape.part_of_long_axis;
  static constexpr bool is_inbox = Pass::shape.is_inbox(port);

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
    if constexpr (is_inbox) {
      constexpr int weight =
          (Axis > 0 ? Pass::shape.stored_length(port, 0) : 1) * (Axis > 1 ? Pass::shape.lengths[1] : 1);
      return steps * weight * (At == End::input ? Pass::shape.cluster.point_pitch : 1);
    }
    if constexpr (Axis == 0 && port.unit_stride) return steps;
    return steps * (At == End::input ? arguments_.input : arguments_.output).strides[Axis];
  }

  FUSEFFT_INLINE Index offset_across(const Point& point) const {
    return line_offset() + offset_along<1>(point.index[1]) + offset_along<2>(point.index[2]);
  }

  const Arguments<Real>& arguments_;
  Point point_;
  Line line_;
  Index offset_;
};

}  // namespace fusefft::kernel
