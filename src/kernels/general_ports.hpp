// The steps of a general kernel that move the values of each butterfly between the tile and a common kind of port.
#pragma once

#include "kernels/general_loops.hpp"
#include "kernels/general_tile.hpp"

namespace fusefft::kernel {

/// Calls `body` with a `KnownPort`. The planner gives all other ports a copy step.
template <class Real>
FUSEFFT_INLINE void with_known(const Port& port, const auto& body) {
  if constexpr (sizeof(Real) == sizeof(float)) {
    if (port.medium == Medium::float16) return body(KnownPort<Complex<Float16>, Values::complex>{});
  }
  if (port.chirp) return body(KnownPort<Complex<Real>, Values::complex, true>{});
  if (port.values == Values::real) return body(KnownPort<Real, Values::real>{});
  body(KnownPort<Complex<Real>, Values::half_spectrum>{});
}

template <class Real>
FUSEFFT_INLINE void load_port(const GeneralTile<Real>& tile, const GeneralStep& step) {
  with_known<Real>(tile.arguments().side(End::input).port, [&]<class Known>(Known /*port*/) {
    constexpr int depth = 16;  // slots that a thread has reads in flight for
    for_each_butterfly(tile, step, [&](const ButterflyPlace<Real>& place) {
      auto site = place.template site<End::input, Known>();
      if constexpr (Known::values({}) == Values::real) {
        for_each_piece<2 * depth>(step.digit.radix, [&](int first, int count) {
          Complex<Real> values[depth] = {};
          for_each_below<2 * depth>(count, [&](int i) { packed_real(values, i) = site.fetch().re, site.advance(); });
          for_each_below<depth>((count + 1) / 2, [&](int i) { place.slot(first / 2 + i) = values[i]; });
        });
      } else {
        for_each_piece<depth>(step.size, [&](int first, int count) {
          Complex<Real> values[depth] = {};
          auto ahead = site;
          for_each_below<depth>(count, [&](int i) { values[i] = ahead.fetch(), ahead.advance(); });
          for_each_below<depth>(count, [&](int i) { place.slot(first + i) = site.finish(values[i]), site.advance(); });
        });
      }
    });
  });
}

template <class Real>
FUSEFFT_INLINE void store_port(const GeneralTile<Real>& tile, const GeneralStep& step) {
  with_known<Real>(tile.arguments().side(End::output).port, [&]<class Known>(Known /*port*/) {
    constexpr bool is_real = Known::values({}) == Values::real;
    constexpr int depth = 4;
    constexpr int elements = is_real ? 2 * depth : depth;
    for_each_butterfly(tile, step, [&](const ButterflyPlace<Real>& place) {
      auto site = place.template site<End::output, Known>();
      for_each_piece<elements>(step.digit.radix, [&](int first, int count) {
        Complex<Real> values[depth] = {};
        FUSEFFT_UNROLL
        for (int i = 0; i < depth; ++i) {
          if (i * elements / depth < count) values[i] = place.slot(first * depth / elements + i);
        }
        for_each_below<elements>(count, [&](int i) {
          site.store(is_real ? Complex<Real>{packed_real(values, i), 0} : values[i % depth]);
          site.advance();
        });
      });
    });
  });
}

}  // namespace fusefft::kernel
