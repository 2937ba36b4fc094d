// The steps of a general kernel that multiply the values of each butterfly: by a port's twiddles, or by a filter.
#pragma once

#include "kernels/filter.hpp"
#include "kernels/general_loops.hpp"
#include "kernels/general_tile.hpp"
#include "kernels/twiddle.hpp"

namespace fusefft::kernel {

template <int LargestRadix, class Real>
FUSEFFT_INLINE void run_line_twiddles(const GeneralTile<Real>& tile, const GeneralStep& step) {
  const GeneralArguments<Real>& arguments = tile.arguments();
  for_each_butterfly(tile, step, [&](const ButterflyPlace<Real>& place) {
    Complex<Real> values[LargestRadix + 1] = {};
    const auto for_each_value = [&](const auto& visit) { for_each_below<LargestRadix + 1>(step.size, visit); };
    if (step.reads_input) {
      const auto site = place.template plain_site<End::input>();
      for_each_value([&](int i) { values[i] = site.in_butterfly(i).fetch(); });
      FUSEFFT_UNROLL
      for (Complex<Real>& value : values) value = site.finish(value);
    } else {
      for_each_value([&](int i) { values[i] = place.slot(i); });
    }
    twiddle_line(values, step.size, arguments, tile.line(place.task).position, place.entry.corner.index(),
                 arguments.side(step.end).index_step);
    if (step.writes_output) {
      const auto site = place.template plain_site<End::output>();
      for_each_value([&](int i) { site.in_butterfly(i).store(values[i]); });
    } else {
      for_each_value([&](int i) { place.slot(i) = values[i]; });
    }
  });
}

template <int LargestRadix, class Real>
FUSEFFT_INLINE void run_filter(const GeneralTile<Real>& tile, const GeneralStep& step) {
  const GeneralArguments<Real>& arguments = tile.arguments();
  const bool rader = arguments.point_zero != 0;
  for_each_butterfly(tile, step, [&](const ButterflyPlace<Real>& place) {
    const Complex<Real>* factors =
        arguments.filter + tile.line(place.task).filter_row * arguments.filter_length + place.entry.column;
    const Complex<Real> sum = place.slot(0);
    fetch_then_finish<LargestRadix + 1>(
        opaque<LargestRadix + 2>(step.size), [&](int i) { return read_table(factors + i * step.filter_weight); },
        [&](int i, Complex<Real> factor) { place.slot(i) = filtered(place.slot(i), factor, rader); });
    if (rader && place.entry.column == 0)
      add_point_zero(place.slot(0), sum, tile.slots(place.task)[arguments.point_zero]);
  });
}

}  // namespace fusefft::kernel
