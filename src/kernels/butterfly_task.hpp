#pragma once

#include "kernels/filter.hpp"
#include "kernels/ports.hpp"
#include "kernels/real_butterfly.hpp"
#include "kernels/twiddle.hpp"

namespace fusefft::kernel {

/// One butterfly of a step. The first step of a pass reads its input port and the last writes its output port; all
/// other traffic goes through the tile in shared memory.
template <class Pass, int StepIndex>
class ButterflyTask {
  using Real = typename Pass::Real;
  using Value = Complex<Real>;
  static constexpr Operation operation = Pass::shape.steps[StepIndex].operation;
  static constexpr Digit digit = Pass::shape.digits[Pass::shape.steps[StepIndex].digit];
  static constexpr int axis = digit.axis;
  static constexpr int pitch = digit.pitch;
  static constexpr bool first = StepIndex == 0;
  static constexpr bool last = StepIndex + 1 == Pass::shape.step_count;

 public:
  static constexpr bool reads_global_memory = first;
  static constexpr int size = digit.extent();
  static constexpr int count = Pass::shape.point_count() / size;

  FUSEFFT_INLINE ButterflyTask(const Arguments<Real>& arguments, unsigned number)
      : arguments_(arguments), corner_(corner_of_butterfly<Pass, StepIndex>(number)) {}

  /// Within shared memory it is cheaper to work on a spare line than to check for one.
  FUSEFFT_INLINE bool is_needed() const { return !(first || last) || line_exists<Pass>(arguments_, line()); }

  FUSEFFT_INLINE void fetch(Value (&values)[size]) const {
    FUSEFFT_UNROLL
    for (int i = 0; i < size; ++i) values[i] = first ? Value{} : slots()[i * pitch];
    if constexpr (first) {
      for_each_site<End::input>([&](const auto& site, int i) {
        if constexpr (holds_reals<End::input>) {
          packed_real(values, i) = kernel::fetch(arguments_, site).re;
        } else {
          values[i] = kernel::fetch(arguments_, site);
        }
      });
    }
  }

  FUSEFFT_INLINE void finish(Value (&values)[size]) const {
    compute(values);
    put(values);
  }

  FUSEFFT_INLINE void compute(Value (&values)[size]) const {
    if constexpr (first && !holds_reals<End::input>) {
      for_each_site<End::input>([&](const auto& site, int i) { values[i] = after_fetch(arguments_, site, values[i]); });
      twiddle_at<End::input>(values);
    }
    transform(values);
    if constexpr (last) twiddle_at<End::output>(values);
  }

  FUSEFFT_INLINE void put(Value (&values)[size]) const {
    if constexpr (last) {
      for_each_site<End::output>([&](const auto& site, int i) {
        if constexpr (holds_reals<End::output>) {
          store(arguments_, site, Value{packed_real(values, i), 0});
        } else {
          store(arguments_, site, values[i]);
        }
      });
    } else {
      FUSEFFT_UNROLL
      for (int i = 0; i < size; ++i) slots()[i * pitch] = values[i];
    }
  }

 private:
  template <End At>
  static constexpr bool holds_reals = digit.real && Site<Pass, At>::port.values == Values::real;

  FUSEFFT_INLINE int line() const { return corner_.signal.index[line_axis]; }
  static FUSEFFT_INLINE Value* tile() { return static_cast<Value*>(shared_memory()); }
  FUSEFFT_INLINE Value* slots() const { return tile() + corner_.slot; }

  template <End At, class Visitor>
  FUSEFFT_INLINE void for_each_site(const Visitor& visit) const {
    constexpr Port port = Site<Pass, At>::port;
    constexpr int weight = digit.weight(port.domain);
    constexpr int within_reach = (port.reach + weight - 1) / weight;
    constexpr int all = holds_reals<At> ? digit.radix : size;
    constexpr int sites = port.chirp ? within_reach : all;
    const Site<Pass, At> corner(arguments_, corner_.in(port.domain));
    FUSEFFT_UNROLL
    for (int i = 0; i < sites; ++i) visit(corner.template in_butterfly<axis, weight>(i), i);
  }

  template <End At>
  FUSEFFT_INLINE void twiddle_at(Value (&values)[size]) const {
    constexpr Port port = Site<Pass, At>::port;
    if constexpr (port.twiddle) {
      constexpr int weight = digit.weight(port.domain);
      const Site<Pass, At> corner(arguments_, corner_.in(port.domain));
      twiddle_line(values, size, arguments_, corner.line_position(), corner.point().index[0], weight);
    }
  }

  FUSEFFT_INLINE void transform(Value (&values)[size]) const {
    constexpr Digit along = digit;
    const unsigned column = static_cast<unsigned>(corner_.signal.index[axis]) % along.signal_weight;
    if constexpr (operation == Operation::merge) twiddle_digit(values, arguments_, along, column);
    run_butterfly<operation == Operation::merge>(values);
    if constexpr (operation == Operation::split) twiddle_digit(values, arguments_, along, column);
    if constexpr (operation == Operation::convolve) {
      apply_filter(values);
      run_butterfly<true>(values);
    }
  }

  template <bool Merges>
  static FUSEFFT_INLINE void run_butterfly(Value (&values)[size]) {
    if constexpr (digit.real) {
      real_butterfly<digit.radix>(values, Merges);
    } else {
      butterfly(values);
    }
  }

  FUSEFFT_INLINE void apply_filter(Value (&values)[size]) const {
    constexpr int weight = Pass::shape.filter_weight(Pass::shape.steps[StepIndex].digit);
    constexpr int length = Pass::shape.filter_weight(Pass::shape.digit_count);
    constexpr bool rader = Pass::shape.rader;
    const int bin = corner_.filter_entry;
    const Value* filter = arguments_.filter + bin;
    if constexpr (Pass::shape.filter_rows != FilterRows::one) {
      // A spare line of the last tile takes the first line's filter, to stay inside the table.
      const Index number = line_exists<Pass>(arguments_, line()) ? line_number<Pass>(line()) : 0;
      filter += find_line<Pass>(arguments_, number).filter_row * length;
    }
    const Value sum = values[0];
    FUSEFFT_UNROLL
    for (int i = 0; i < size; ++i) values[i] = filtered(values[i], read_table(filter + i * weight), rader);
    if constexpr (rader) {
      constexpr int beyond = Pass::shape.digits[1].radix * Pass::shape.digits[1].pitch;
      if (bin == 0) add_point_zero(values[0], sum, slots()[beyond]);
    }
  }

  const Arguments<Real>& arguments_;
  Corner corner_;
};

}  // namespace fusefft::kernel
