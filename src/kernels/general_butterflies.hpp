// The butterflies of a general kernel, with the twiddles of their digit.
#pragma once

#include "kernels/general_loops.hpp"
#include "kernels/general_tile.hpp"
#include "kernels/real_butterfly.hpp"
#include "kernels/twiddle.hpp"

namespace fusefft::kernel {

/// What is the same for every radix is worked out first, so that the library has that code once.
template <class Real>
class GeneralButterflyTask {
  using Value = Complex<Real>;
  using Known = KnownPort<Value, Values::complex>;

 public:
  FUSEFFT_INLINE explicit GeneralButterflyTask(const ButterflyPlace<Real>& place)
      : place_(place),
        step_(place.step),
        input_(place.template plain_site<End::input>()),
        output_(place.template plain_site<End::output>()),
        powers_(digit_powers(place.tile.arguments(), step_.digit, place.entry.column)) {}

  /// @tparam Points  Of the complex butterfly. A real digit has twice as many reals, or else an odd number.
  template <int Points>
  FUSEFFT_INLINE void run() {
    const bool is_even = step_.size > Points;
    const bool is_odd = Points % 2 == 1 && step_.digit.real && !is_even;
    Value powers[Digit{.radix = Points + 1}.twiddle_rows()] = {};
    if (step_.twiddle_rows > 0) read_powers<Points>(powers);
    Value values[Points + 1] = {};
    const auto twiddle = [&] {
      if (step_.twiddle_rows > 0)
        multiply_by_powers<false>(values, Points + 1, {}, [&](int bit) { return powers[bit]; });
    };

    if (step_.reads_input) {
      FUSEFFT_UNROLL
      for (int i = 0; i < Points; ++i) values[i] = input_.finish(input_.in_butterfly(i).fetch());
    } else {
      for_each_slot<Points>(is_even, is_odd, [&](const Value& slot, int i) { values[i] = slot; });
    }
    if (step_.merges) {
      twiddle();
      if (is_even) before_complex_butterfly<2 * Points>(values, true);
    }
    if (is_odd) before_complex_butterfly<Points>(values, step_.merges);
    leading_butterfly<Points>(values);
    if (is_odd) after_complex_butterfly<Points>(values, step_.merges);
    if (!step_.merges) {
      if (is_even) after_complex_butterfly<2 * Points>(values, false);
      twiddle();
    }
    if (step_.writes_output) {
      FUSEFFT_UNROLL
      for (int i = 0; i < Points; ++i) output_.in_butterfly(i).store(values[i]);
    } else {
      for_each_slot<Points>(is_even, is_odd, [&](Value& slot, int i) { slot = values[i]; });
    }
  }

 private:
  /// An even real digit has one slot more than its complex butterfly has points, and an odd one about half as many.
  template <int Points>
  FUSEFFT_INLINE void for_each_slot(bool is_even, bool is_odd, const auto& visit) const {
    FUSEFFT_UNROLL
    for (int i = 0; i <= Points; ++i) {
      if (i <= Points / 2 || (i < Points ? !is_odd : is_even)) visit(place_.slot(i), i);
    }
  }

  template <int Points>
  FUSEFFT_INLINE void read_powers(Value* powers) const {
    constexpr int least_rows = Digit{.radix = Points % 2 == 1 ? Points / 2 + 1 : Points}.twiddle_rows();
    const Value* power = powers_;
    FUSEFFT_UNROLL
    for (int bit = 0; 1 << bit <= Points; ++bit, power += step_.digit.signal_weight) {
      if (bit < least_rows || bit < step_.twiddle_rows) powers[bit] = read_table(power);
    }
  }

  const ButterflyPlace<Real>& place_;
  const GeneralStep& step_;
  GeneralSite<Real, End::input, Known> input_;
  GeneralSite<Real, End::output, Known> output_;
  const Value* powers_;
};

template <int LargestRadix, class Real>
FUSEFFT_INLINE void run_butterflies(const GeneralTile<Real>& tile, const GeneralStep& step) {
  for_each_butterfly(tile, step, [&](const ButterflyPlace<Real>& place) FUSEFFT_INLINE_LAMBDA {
    GeneralButterflyTask<Real> task(place);
    with_constant<1, LargestRadix>(step.points, [&](auto points) {
      if constexpr (has_butterfly(points.value, sizeof(Real))) task.template run<points.value>();
    });
  });
}

}  // namespace fusefft::kernel
