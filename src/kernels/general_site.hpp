// Where a point of a general pass is in global memory, and what it means there. It answers as site.hpp does.
#pragma once

#include "kernels/general_arguments.hpp"
#include "kernels/numbers.hpp"
#include "kernels/port_arithmetic.hpp"
#include "kernels/staging.hpp"

namespace fusefft::kernel {

/// The `Memory` of staging.hpp, for stages with no code of the user's.
template <class RealType>
struct GeneralMemory {
  using Real = RealType;

  const Stages& stages;
  void* address;

  FUSEFFT_INLINE const Fold& fold() const { return stages.fold; }
  FUSEFFT_INLINE const Dimension& main() const { return stages.main; }
  FUSEFFT_INLINE void for_each_other(const auto& visit) const {
    FUSEFFT_KEEP_LOOP
    for (int other = 0; other < stages.other_count; ++other) visit(stages.others[other]);
  }

  FUSEFFT_INLINE void* data() const { return address; }
  static FUSEFFT_INLINE Index opaque(Index offset) { return offset; }
  static FUSEFFT_INLINE auto read_table(const auto* entry) { return *entry; }
  static FUSEFFT_INLINE auto read_factor(const auto* array, Index offset, bool exists) {
    return read(array, offset, exists);
  }
  static FUSEFFT_INLINE void write(auto* place, auto value) { *place = value; }
  static FUSEFFT_INLINE Complex<Real> call_load(const Element& /*element*/) { return {}; }
  static FUSEFFT_INLINE void call_store(const Element& /*element*/, Complex<Real> /*value*/) {}

  template <class Type>
  static FUSEFFT_INLINE Type read(const Type* array, Index offset, bool exists) {
    return exists ? array[offset] : Type{};
  }
};

// What a piece of code knows of the ports that it serves. A cursor is a pointer to an element, or else its offset.
template <class Element, Values Of, bool Chirp = false>
struct KnownPort {
  using Cursor = Element*;
  using Distance = int;  ///< Within a line.
  static constexpr bool is_simple = false;
  static constexpr Values values(const Port& /*port*/) { return Of; }
  static constexpr bool has_chirp(const Port& /*port*/) { return Chirp; }
  static FUSEFFT_INLINE Cursor start(const Array& array) { return static_cast<Cursor>(array.address); }
};

/// Its tile has one axis, and its lines lie along one other.
template <class Element, Values Of>
struct SimplePort : KnownPort<Element, Of> {
  static constexpr bool is_simple = true;
};

template <bool IsPlain>
struct AnyPort {
  using Cursor = Index;
  using Distance = Index;
  static constexpr bool is_simple = false;
  static constexpr bool is_plain = IsPlain;
  static constexpr Values values(const Port& port) { return port.values; }
  static constexpr bool has_chirp(const Port& port) { return port.chirp; }
  static constexpr Cursor start(const Array& /*array*/) { return 0; }
};

template <class Real, End At, class Known>
class GeneralSite {
  using Value = Complex<Real>;
  using Cursor = typename Known::Cursor;
  using Distance = typename Known::Distance;

 public:
  FUSEFFT_INLINE explicit GeneralSite(const GeneralArguments<Real>& arguments) : arguments_(arguments) {}

  /// @param radix  Of the butterfly that starts here. A half spectrum must then have one axis, and a complex digit.
  FUSEFFT_INLINE void aim(const Line& line, GeneralPoint point, int radix = 1) {
    position_ = line.position + point.index() * arguments_.position_stride;
    Index offset = (At == End::input ? line.input_offset : line.output_offset) + point.index() * array().strides[0];
    if (!Known::is_simple && arguments_.axis_count > 1)
      offset += point.row() * array().strides[1] + point.plane() * array().strides[2];
    cursor_ = opaque(Known::start(array()) + offset);
    if (values() != Values::half_spectrum) return;

    to_mirror_ = static_cast<Distance>((arguments_.length - 2 * position_) * side().mirror_stride);
    const unsigned period = arguments_.long_fold_period;
    has_computed_mirror_ = period == 0 ? point.has_computed_mirror() : 2UL * line.position % period == 0;
    // A butterfly spans the axis, so only its middle value can be on either side of bin N / 2.
    const int middle = radix / 2;
    const Index beyond = 2 * (position_ + middle * side().position_step) - arguments_.length;
    stored_count_ = middle + (beyond <= 0 ? 1 : 0);
    rims_ = (position_ == 0 ? 1U : 0U) | (beyond == 0 ? 1U << middle : 0U);
    own_mirrors_ = point.is_in_own_mirror_row() ? rims_ : 0;
  }

  FUSEFFT_INLINE GeneralSite in_butterfly(int number) const {
    GeneralSite site = *this;
    site.number_ = number;
    return site;
  }

  /// Later values of the butterfly have no elements.
  FUSEFFT_INLINE int reach(int radix) const {
    if (has_chirp()) return side().chirped_values;
    return values() == Values::half_spectrum && has_computed_mirror_ ? stored_count_ : radix;
  }

  FUSEFFT_INLINE Values values() const { return Known::values(side().port); }
  FUSEFFT_INLINE bool has_chirp() const { return Known::has_chirp(side().port); }
  static FUSEFFT_INLINE bool takes_factors() { return true; }
  FUSEFFT_INLINE Index position() const { return position_ + number_ * side().position_step; }
  FUSEFFT_INLINE bool has_computed_mirror() const { return has_computed_mirror_; }
  FUSEFFT_INLINE bool is_on_rim() const { return (rims_ & 1U << number_) != 0; }
  FUSEFFT_INLINE bool is_own_mirror() const { return (own_mirrors_ & 1U << number_) != 0; }

  FUSEFFT_INLINE bool is_stored() const {
    if (values() == Values::half_spectrum) return number_ < stored_count_;
    return !has_chirp() || position() < arguments_.length;
  }

  /// Just the read, so that a thread can have many in flight.
  FUSEFFT_INLINE auto fetch(bool exists = true) const {
    // Reading a bin twice is cheaper than a branch.
    return exists && (!has_chirp() || is_stored()) ? read(element()) : decltype(read(element())){};
  }

  FUSEFFT_INLINE Value finish(auto fetched) const { return after_fetch(arguments_, *this, value_of(fetched)); }

  /// Only if it has an element.
  FUSEFFT_INLINE void store(Value value) const { write(element(), before_store(arguments_, *this, value)); }

 private:
  FUSEFFT_INLINE const auto& side() const { return arguments_.side(At); }
  FUSEFFT_INLINE const Array& array() const { return At == End::input ? arguments_.input : arguments_.output; }
  FUSEFFT_INLINE Cursor element() const {
    const Distance step = number_ * side().offset_step;
    return cursor_ + (values() == Values::half_spectrum && !is_stored() ? to_mirror_ - step : step);
  }

  template <class Number>
  static FUSEFFT_INLINE Value value_of(Number real) {
    return {widen(real), 0};
  }

  template <class Number>
  static FUSEFFT_INLINE Value value_of(Complex<Number> pair) {
    return {widen(pair.re), widen(pair.im)};
  }

  static FUSEFFT_INLINE auto read(auto* element) { return *element; }

  // In one register, since taking it apart would wait for the read.
  static FUSEFFT_INLINE unsigned read(Complex<Float16>* element) { return *reinterpret_cast<unsigned*>(element); }
  static FUSEFFT_INLINE Value value_of(unsigned pair) {
    return {widen(static_cast<Float16>(pair)), widen(static_cast<Float16>(pair >> 16))};
  }

  template <class Number>
  static FUSEFFT_INLINE void write(Number* real, Value value) {
    *real = round_to<Number>(value.re);
  }

  template <class Number>
  static FUSEFFT_INLINE void write(Complex<Number>* element, Value value) {
    *element = {round_to<Number>(value.re), round_to<Number>(value.im)};
  }

  /// Calls `use` with a pointer to the element, of a port that is not staged.
  FUSEFFT_INLINE auto with_pointer(Index offset, const auto& use) const {
    const auto as = [&]<class Number>(Number /*zero*/) {
      if (values() == Values::real) return use(static_cast<Number*>(array().address) + offset);
      return use(static_cast<Complex<Number>*>(array().address) + offset);
    };
    if constexpr (!Known::is_plain && sizeof(Real) == sizeof(float)) {
      if (side().port.medium == Medium::float16) return as(Float16{});
      if (side().port.medium == Medium::bfloat16) return as(Bfloat16{});
    }
    return as(Real{});
  }

  FUSEFFT_INLINE Value read(Index offset) const {
    if constexpr (!Known::is_plain) {
      const GeneralMemory<Real> memory{side().stages, array().address};
      if (side().port.medium == Medium::staged) return StagedValue(memory, arguments_.input_stages, offset, {}).load();
    }
    return with_pointer(offset, [](auto* pointer) { return GeneralSite::value_of(*pointer); });
  }

  FUSEFFT_INLINE void write(Index offset, Value value) const {
    if constexpr (!Known::is_plain) {
      const GeneralMemory<Real> memory{side().stages, array().address};
      if (side().port.medium == Medium::staged)
        return StagedValue(memory, arguments_.output_stages, offset, {}).store(value);
    }
    with_pointer(offset, [&](auto* pointer) { GeneralSite::write(pointer, value); });
  }

  const GeneralArguments<Real>& arguments_;
  int number_ = 0;  ///< In its butterfly. All else concerns the first value.
  Index position_ = 0;
  Cursor cursor_ = {};

  // Only for a half spectrum:
  Distance to_mirror_ = 0;
  bool has_computed_mirror_ = false;
  int stored_count_ = 0;
  unsigned rims_ = 0;  ///< A bit for each value.
  unsigned own_mirrors_ = 0;
};

}  // namespace fusefft::kernel
