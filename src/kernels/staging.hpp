// What a staged port does to one value, on the GPU and on the CPU.
//
// A `Memory` has a `Real` and `stages`, which a kernel knows as a constant, so that all but what it needs of this file
// is compiled away. It also reads, writes and calls the user's code.
#pragma once

#include "kernels/locator.hpp"
#include "kernels/numbers.hpp"

namespace fusefft::kernel {

template <class Memory>
class StagedValue {
  using Real = typename Memory::Real;
  using Value = Complex<Real>;

 public:
  FUSEFFT_INLINE StagedValue(const Memory& memory, const StageArguments& arguments, Index offset, const Move& move)
      : memory_(memory), arguments_(arguments), locator_{arguments, offset - move.step, move} {
    memory.for_each_other([&](const Dimension& dimension) { row_ = locator_.follow(row_, dimension); });
  }

  FUSEFFT_INLINE Value load() const {
    const Fold fold = memory_.fold();
    switch (fold.kind) {
      case Fold::Kind::none: return weighted(read(locator_.follow(row_, memory_.main())));
      case Fold::Kind::bend: return weighted(read(on_bend(fold)) * sign_on_bend(fold));
      case Fold::Kind::pair: return weighted({read(on(fold.a)).re, read(on(fold.b)).re * static_cast<Real>(fold.sign)});
      case Fold::Kind::overlap: break;
    }
    return mean_of_frames(fold);
  }

  FUSEFFT_INLINE void store(Value value) const {
    const Fold fold = memory_.fold();
    value = weighted(value);
    if (fold.kind == Fold::Kind::none) return write(locator_.follow(row_, memory_.main()), value);
    if (fold.kind == Fold::Kind::bend) return write(on_bend(fold), value * sign_on_bend(fold));
    write(on(fold.a), value);
    const Ramp difference{fold.b.first - fold.a.first, fold.b.step - fold.a.step};
    if (!locator_.point(memory_.main()).on(difference).is_zero())
      write(on(fold.b), {value.im * static_cast<Real>(fold.sign), 0});
  }

  /// The element that is `steps` along the main dimension from where this value's frame starts, or else its row.
  FUSEFFT_INLINE Spot in_row(Index steps) const {
    Dimension main = memory_.main();
    main.is_bounded = true;
    const Index start = main.hop == 0 ? 0 : main.origin + main.hop * main.frame.of(locator_.base);
    return locator_.along(row_, main, {start, steps});
  }

 private:
  FUSEFFT_INLINE Index point() const { return locator_.point(memory_.main()).value(); }

  FUSEFFT_INLINE Spot on(const Ramp& ramp) const {
    return locator_.along(row_, memory_.main(), locator_.point(memory_.main()).on(ramp));
  }

  FUSEFFT_INLINE bool is_before_turn(const Fold& fold) const {
    return locator_.point(memory_.main()).is_below(fold.turn);
  }
  FUSEFFT_INLINE Spot on_bend(const Fold& fold) const { return is_before_turn(fold) ? on(fold.a) : on(fold.b); }
  FUSEFFT_INLINE Real sign_on_bend(const Fold& fold) const {
    return static_cast<Real>(is_before_turn(fold) ? 1 : fold.sign);
  }

  /// The least-squares estimate of a sample from its windowed copies (Griffin and Lim, 1984).
  FUSEFFT_INLINE Value mean_of_frames(const Fold& fold) const {
    const Dimension main = memory_.main();
    const Index sample = main.origin + point();
    Value sum{};
    Real energy = 0;
    for (Index frame = sample / main.hop; frame >= 0 && sample - frame * main.hop < fold.turn; --frame) {
      const Index place = sample - frame * main.hop;
      const Spot spot = locator_.along(row_, main, {frame * fold.frame_points + place});
      if (!spot.exists) continue;
      const Real weight = memory_.read_table(static_cast<const Real*>(arguments_.weights) + place);
      sum = multiply_add(read(spot), weight, sum);
      energy = multiply_add(weight, weight, energy);
    }
    // The window's peak is 1. Its farthest tails hold little but rounding errors.
    return energy > static_cast<Real>(1e-10) ? sum * (1 / energy) : Value{};
  }

  FUSEFFT_INLINE Value weighted(Value value) const {
    if (memory_.stages.weights == Multiplier::real) {
      return value * memory_.read_table(static_cast<const Real*>(arguments_.weights) + point());
    }
    if (memory_.stages.weights == Multiplier::none) return value;
    return value * memory_.read_table(static_cast<const Value*>(arguments_.weights) + point());
  }

  FUSEFFT_INLINE Value times_factor(Value value, const Spot& spot) const {
    if (memory_.stages.factors == Multiplier::real) {
      return value * memory_.read_factor(static_cast<const Real*>(arguments_.factors), spot.factor, spot.exists);
    }
    if (memory_.stages.factors == Multiplier::none) return value;
    return value * memory_.read_factor(static_cast<const Value*>(arguments_.factors), spot.factor, spot.exists);
  }

  FUSEFFT_INLINE Element element_of(const Spot& spot) const {
    Element element = spot.element;
    element.offset = memory_.opaque(element.offset) + spot.step;
    return element;
  }

  template <class Number>
  FUSEFFT_INLINE Value read_as(const Spot& spot) const {
    const Index offset = element_of(spot).offset;
    if (memory_.stages.is_real) {
      return {static_cast<Real>(widen(memory_.read(static_cast<const Number*>(memory_.data()), offset, spot.exists))),
              0};
    }
    const auto pair = memory_.read(static_cast<const Complex<Number>*>(memory_.data()), offset, spot.exists);
    return {static_cast<Real>(widen(pair.re)), static_cast<Real>(widen(pair.im))};
  }

  FUSEFFT_INLINE Value read(const Spot& spot) const {
    Value value{};
    switch (memory_.stages.format) {
      case Format::full: value = read_as<Real>(spot); break;
      case Format::float16: value = read_as<Float16>(spot); break;
      case Format::bfloat16: value = read_as<Bfloat16>(spot); break;
      case Format::int8: value = read_as<signed char>(spot); break;
      case Format::int16: value = read_as<short>(spot); break;
      case Format::code: value = spot.exists ? memory_.call_load(element_of(spot)) : Value{}; break;
    }
    value = times_factor(value, spot);
    return memory_.stages.conjugates ? conjugate(value) : value;
  }

  FUSEFFT_INLINE Value formed(Value value) const {
    switch (memory_.stages.form) {
      case Form::magnitude: return {magnitude(value), 0};
      case Form::power: return {multiply_add(value.re, value.re, value.im * value.im), 0};
      case Form::decibels: return {20 * decimal_logarithm(magnitude(value)), 0};
      case Form::value: break;
    }
    return value;
  }

  template <class Number>
  FUSEFFT_INLINE void write_as(Index offset, Value value) const {
    if (memory_.stages.is_real) {
      return memory_.write(static_cast<Number*>(memory_.data()) + offset, round_to<Number>(value.re));
    }
    memory_.write(static_cast<Complex<Number>*>(memory_.data()) + offset,
                  Complex<Number>{round_to<Number>(value.re), round_to<Number>(value.im)});
  }

  FUSEFFT_INLINE void write(const Spot& spot, Value value) const {
    if (memory_.stages.has_real_values) value.im = 0;
    value = formed(times_factor(value, spot));
    const Element element = element_of(spot);
    if (!spot.exists) return;
    if (memory_.stages.sums && arguments_.adds) {
      // Not an atomic addition, in which a subnormal float counts as 0.
      static_cast<Real*>(memory_.data())[element.offset] += value.re;
      return;
    }
    switch (memory_.stages.format) {
      case Format::float16: return write_as<Float16>(element.offset, value);
      case Format::bfloat16: return write_as<Bfloat16>(element.offset, value);
      case Format::code: return memory_.call_store(element, value);
      default: return write_as<Real>(element.offset, value);
    }
  }

  const Memory& memory_;
  const StageArguments& arguments_;
  Locator locator_;
  Spot row_;  ///< As far as the other dimensions say.
};

}  // namespace fusefft::kernel
