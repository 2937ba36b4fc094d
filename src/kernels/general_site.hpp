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

 public:
  FUSEFFT_INLINE explicit GeneralSite(const GeneralArguments<Real>& arguments) : arguments_(arguments) {}
  FUSEFFT_INLINE GeneralSite(const GeneralArguments<Real>& arguments, const Line& line, GeneralPoint point)
      : arguments_(arguments) {
    aim(line, point);
  }

  FUSEFFT_INLINE void aim(const Line& line, GeneralPoint point) {
    position_ = line.position + point.index() * arguments_.position_stride;
    has_computed_mirror_ = point.has_computed_mirror();
    is_in_own_mirror_row_ = point.is_in_own_mirror_row();
    Index offset = (At == End::input ? line.input_offset : line.output_offset) + point.index() * array().strides[0];
    if (!Known::is_simple && arguments_.axis_count > 1)
      offset += point.row() * array().strides[1] + point.plane() * array().strides[2];
    cursor_ = mirror_ = Known::start(array()) + offset;
    if (values() != Values::half_spectrum) return;
    mirror_ += (arguments_.length - 2 * position_) * side().mirror_stride;
    if (arguments_.long_fold_period != 0) has_computed_mirror_ = 2 * line.position % arguments_.long_fold_period == 0;
  }

  /// To the next value of a butterfly. A half spectrum must have one axis, and the butterfly must not be a real one.
  FUSEFFT_INLINE void advance() {
    position_ += side().position_step;
    cursor_ += side().offset_step;
    mirror_ -= side().offset_step;
  }

  FUSEFFT_INLINE Values values() const { return Known::values(side().port); }
  FUSEFFT_INLINE bool has_chirp() const { return Known::has_chirp(side().port); }
  static FUSEFFT_INLINE bool takes_factors() { return true; }
  FUSEFFT_INLINE Index position() const { return position_; }
  FUSEFFT_INLINE bool has_computed_mirror() const { return has_computed_mirror_; }
  FUSEFFT_INLINE bool is_on_rim() const { return position_ == 0 || 2 * position_ == arguments_.length; }
  FUSEFFT_INLINE bool is_own_mirror() const { return is_on_rim() && is_in_own_mirror_row_; }

  FUSEFFT_INLINE bool is_stored() const {
    if (values() == Values::half_spectrum) return position_ <= arguments_.length >> 1;
    return !has_chirp() || position_ < arguments_.length;
  }

  /// Just the read, so that a thread can have many in flight.
  FUSEFFT_INLINE Value fetch(bool exists = true) const {
    // Reading a bin twice is cheaper than a branch.
    return exists && (!has_chirp() || is_stored()) ? read(element()) : Value{};
  }

  FUSEFFT_INLINE Value finish(Value fetched) const { return after_fetch(arguments_, *this, fetched); }

  FUSEFFT_INLINE void store(Value value, bool exists = true) const {
    if (exists && has_element(*this)) write(element(), before_store(arguments_, *this, value));
  }

 private:
  FUSEFFT_INLINE const auto& side() const { return arguments_.side(At); }
  FUSEFFT_INLINE const Array& array() const { return At == End::input ? arguments_.input : arguments_.output; }
  FUSEFFT_INLINE Cursor element() const {
    return values() == Values::half_spectrum && !is_stored() ? mirror_ : cursor_;
  }

  template <class Number>
  static FUSEFFT_INLINE Value read(Number* real) {
    return {widen(*real), 0};
  }

  template <class Number>
  static FUSEFFT_INLINE Value read(Complex<Number>* element) {
    const Complex<Number> pair = *element;
    return {widen(pair.re), widen(pair.im)};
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
    return with_pointer(offset, [](auto* pointer) { return GeneralSite::read(pointer); });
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
  Index position_ = 0;
  Cursor cursor_ = {};
  Cursor mirror_ = {};
  bool has_computed_mirror_ = false;
  bool is_in_own_mirror_row_ = false;
};

}  // namespace fusefft::kernel
