// A general kernel runs any pass from its arguments alone, so it is built once, with the library. It calls the same
// arithmetic in the same order as a specialised kernel, and so gives the same bits.
//
// A butterfly's values stay in one array of registers. Only the butterfly itself has code for each radix; all that
// comes before and after it is there once, and stops at the end of the values.
#pragma once

#include "kernels/filter.hpp"
#include "kernels/general_copy.hpp"
#include "kernels/real_butterfly.hpp"
#include "kernels/twiddle.hpp"

namespace fusefft::kernel {

/// Calls `body(Constant<value>)`, for a value from `Least` to `Most`.
template <int Least, int Most>
FUSEFFT_INLINE void with_constant(int value, const auto& body) {
  if constexpr (Least == Most) {
    body(Constant<Least>{});
  } else if (value <= (Least + Most) / 2) {
    with_constant<Least, (Least + Most) / 2>(value, body);
  } else {
    with_constant<(Least + Most) / 2 + 1, Most>(value, body);
  }
}

template <class Real, int LargestRadix>
class GeneralButterflies {
  using Value = Complex<Real>;
  using Task = typename GeneralTile<Real>::Task;
  static constexpr int room = LargestRadix + 1;

 public:
  FUSEFFT_INLINE GeneralButterflies(const GeneralArguments<Real>& arguments, const GeneralTile<Real>& tile, int step)
      : arguments_(arguments),
        tile_(tile),
        step_(arguments.steps[step]),
        digit_(step_.digit),
        is_first_(step == 0),
        is_last_(step + 1 == arguments.step_count) {}

  FUSEFFT_INLINE void run() {
    FUSEFFT_KEEP_LOOP
    for (number_ = thread_index<1024>(); number_ < tile_.task_count(step_); number_ += arguments_.threads) {
      const Task own = task();
      if (!tile_.exists(own)) continue;
      const auto butterfly = tile_.template entry<GeneralButterfly>(step_, own);
      slots_ = tile_.slots(own) + butterfly.corner.slot;
      column_ = butterfly.column;
      if (is_first_) {
        load(tile_.line(own), butterfly.corner);
      } else {
        for_each_slot([&](Value& slot, int i) { values_[i] = slot; });
      }
      if (step_.twiddles_input) twiddle_at(End::input);
      transform();
      if (step_.twiddles_output) twiddle_at(End::output);
      if (is_last_) {
        store(task());
      } else {
        for_each_slot([&](Value& slot, int i) { slot = values_[i]; });
      }
    }
  }

 private:
  /// Worked out anew each time, since registers are scarce while the butterfly runs.
  FUSEFFT_INLINE Task task() const { return tile_.task(step_, opaque<1U << 20>(number_)); }
  FUSEFFT_INLINE GeneralPoint corner_of(const Task& own) const {
    return tile_.template entry<GeneralButterfly>(step_, own).corner;
  }

  FUSEFFT_INLINE void for_each_slot(const auto& visit) const {
    Value* slot = slots_;
    const int pitch = digit_.pitch;
    for_each_below<room>(step_.size, [&](int i) {
      visit(*slot, i);
      slot += pitch;
    });
  }

  /// Calls `body` with a `KnownPort`. The planner gives all other ports a copy step.
  FUSEFFT_INLINE void with_known(End end, const auto& body) const {
    const Port& port = arguments_.side(end).port;
    if constexpr (sizeof(Real) == sizeof(float)) {
      if (port.medium == Medium::float16) return body(KnownPort<Complex<Float16>, Values::complex>{});
    }
    if (port.chirp) return body(KnownPort<Value, Values::complex, true>{});
    if (port.values == Values::real) return body(KnownPort<Real, Values::real>{});
    if (port.values == Values::half_spectrum) return body(KnownPort<Value, Values::half_spectrum>{});
    body(KnownPort<Value, Values::complex>{});
  }

  template <End At, class Known>
  FUSEFFT_INLINE void for_each_site(GeneralSite<Real, At, Known> site, const auto& visit) const {
    for_each_below<(Known::values({}) == Values::real ? 2 : 1) * LargestRadix>(digit_.radix, [&](int i) {
      visit(site, i);
      site.advance();
    });
  }

  FUSEFFT_INLINE void load(const Line& line, GeneralPoint point) {
    with_known(End::input, [&]<class Known>(Known /*port*/) {
      const GeneralSite<Real, End::input, Known> corner(arguments_, line, point);
      if constexpr (Known::values({}) == Values::real) {
        for_each_site(corner, [&](const auto& site, int i) { packed_real(values_, i) = site.fetch().re; });
      } else {
        for_each_site(corner, [&](const auto& site, int i) { values_[i] = site.fetch(); });
        for_each_site(corner, [&](const auto& site, int i) { values_[i] = after_fetch(arguments_, site, values_[i]); });
      }
    });
  }

  FUSEFFT_INLINE void store(const Task& own) {
    const Line line = tile_.line(own);
    const GeneralPoint point = corner_of(own);
    with_known(End::output, [&]<class Known>(Known /*port*/) {
      for_each_site(GeneralSite<Real, End::output, Known>(arguments_, line, point), [&](const auto& site, int i) {
        site.store(Known::values({}) == Values::real ? Value{packed_real(values_, i), 0} : values_[i % room]);
      });
    });
  }

  FUSEFFT_INLINE void twiddle_at(End end) {
    const Task own = task();
    twiddle_line(values_, step_.size, arguments_, tile_.line(own).position, corner_of(own).index,
                 arguments_.side(end).index_step);
  }

  FUSEFFT_INLINE void transform() {
    bool merges = step_.operation == Operation::merge;
    if (merges) twiddle_digit(values_, arguments_, digit_, column_);
    FUSEFFT_KEEP_LOOP
    for (;; merges = true) {
      run_butterfly(merges);
      if (merges || step_.operation != Operation::convolve) break;
      apply_filter();
    }
    if (!merges) twiddle_digit(values_, arguments_, digit_, column_);
  }

  FUSEFFT_INLINE void with_real_radix(const auto& body) {
    with_constant<1, 2 * LargestRadix>(digit_.radix, [&](auto radix) {
      constexpr int points = complex_radix(radix.value);
      if constexpr (points <= LargestRadix && has_butterfly(points, sizeof(Real))) body(radix);
    });
  }

  FUSEFFT_INLINE void run_butterfly(bool merges) {
    if (digit_.real) with_real_radix([&](auto radix) { before_complex_butterfly<radix.value>(values_, merges); });
    with_constant<1, LargestRadix>(step_.points, [&](auto radix) {
      if constexpr (has_butterfly(radix.value, sizeof(Real))) leading_butterfly<radix.value>(values_);
    });
    if (digit_.real) with_real_radix([&](auto radix) { after_complex_butterfly<radix.value>(values_, merges); });
  }

  FUSEFFT_INLINE void apply_filter() {
    const Task own = task();
    const Value* row = arguments_.filter + tile_.line(own).filter_row * arguments_.filter_length;
    const bool rader = arguments_.point_zero != 0;
    const Value sum = values_[0];
    multiply_by_filter(values_, step_.size, row + column_, step_.filter_weight, rader);
    if (rader && column_ == 0) add_point_zero(values_[0], sum, tile_.slots(own)[arguments_.point_zero]);
  }

  const GeneralArguments<Real>& arguments_;
  const GeneralTile<Real>& tile_;
  const GeneralStep& step_;
  const Digit& digit_;
  bool is_first_;
  bool is_last_;
  unsigned number_ = 0;
  Value* slots_ = nullptr;
  unsigned column_ = 0;
  Value values_[room] = {};
};

template <int LargestRadix, class Real>
FUSEFFT_INLINE void run_general(const GeneralArguments<Real>& arguments) {
  const GeneralTile<Real> tile(arguments);
  const GeneralStep& first = arguments.steps[0];
  const GeneralStep& last = arguments.steps[arguments.step_count - 1];
  if (first.operation == Operation::copy) GeneralCopy<Real>(arguments, tile, first).load();
  FUSEFFT_KEEP_LOOP
  for (int step = 0; step < arguments.step_count; ++step) {
    if (step > 0) synchronize_block();
    if (arguments.steps[step].operation != Operation::copy)
      GeneralButterflies<Real, LargestRadix>(arguments, tile, step).run();
  }
  if (last.operation == Operation::copy) GeneralCopy<Real>(arguments, tile, last).store();
}

}  // namespace fusefft::kernel
