#pragma once

#include "kernels/ports.hpp"

namespace fusefft::kernel {

/// One element of a copy step, which takes the elements in the order that global memory has them.
template <class Pass, int StepIndex>
class CopyTask {
  using Real = typename Pass::Real;
  using Value = Complex<Real>;
  static constexpr End end = StepIndex == 0 ? End::input : End::output;
  static constexpr Port port = Site<Pass, end>::port;
  static constexpr Digit first_digit = Pass::shape.digits[1];
  static constexpr bool packs_reals = first_digit.real && port.values == Values::real;
  static constexpr bool folds = first_digit.real && port.values == Values::half_spectrum;

 public:
  static constexpr int size = 1;
  static constexpr int count = Pass::shape.stored_count(port);
  static constexpr bool touches_global_memory = true;

  FUSEFFT_INLINE CopyTask(const Arguments<Real>& arguments, unsigned number)
      : arguments_(arguments), site_(arguments, point_of_copy<Pass, StepIndex, port>(number)) {}

  FUSEFFT_INLINE int line() const { return site_.point().index[line_axis]; }

  FUSEFFT_INLINE void fetch(Value (&value)[1]) const {
    if constexpr (end == End::input) {
      value[0] = kernel::fetch(arguments_, site_);
    } else if constexpr (packs_reals) {
      value[0] = {real_slot(), 0};
    } else {
      value[0] = as_held(slot(held_point()));
    }
  }

  FUSEFFT_INLINE void finish(Value (&value)[1]) const {
    if constexpr (end == End::output) {
      store(arguments_, site_, value[0]);
    } else if constexpr (packs_reals) {
      real_slot() = value[0].re;
    } else {
      slot(held_point()) = as_held(after_fetch(arguments_, site_, value[0]));
      if constexpr (port.values == Values::half_spectrum) clear_mirror();
    }
  }

 private:
  FUSEFFT_INLINE Value& slot(const Point& point) const {
    auto* tile = static_cast<Value*>(shared_memory());
    if constexpr (Pass::shape.rader) {
      constexpr int line_pitch = Pass::shape.digits[0].pitch;
      return tile[read_table(arguments_.rader_slots + point.index[0]) + line() * line_pitch];
    } else {
      return tile[slot_of<Pass, port.domain>(point)];
    }
  }

  FUSEFFT_INLINE Real& real_slot() const {
    constexpr unsigned weight = first_digit.signal_weight;
    return (&slot(site_.point()).re)[site_.point().index[0] / weight % 2];
  }

  /// The real digit keeps only its lower bins, so for some stored bins it is the mirror that has a slot.
  FUSEFFT_INLINE bool is_held_as_mirror() const {
    constexpr unsigned radix = first_digit.radix;
    return folds && site_.point().index[0] % radix > radix / 2;
  }
  FUSEFFT_INLINE Point held_point() const {
    return is_held_as_mirror() ? mirror_of<Pass>(site_.point()) : site_.point();
  }
  FUSEFFT_INLINE Value as_held(Value value) const { return is_held_as_mirror() ? conjugate(value) : value; }

  /// `after_fetch` has doubled this bin to stand for both.
  FUSEFFT_INLINE void clear_mirror() const {
    if (!site_.has_computed_mirror() || site_.is_on_rim()) return;
    Point mirror = mirror_of<Pass>(site_.point());
    if constexpr (Pass::shape.rader) ++mirror.index[0];
    slot(mirror) = {};
  }

  const Arguments<Real>& arguments_;
  Site<Pass, end> site_;
};

}  // namespace fusefft::kernel
