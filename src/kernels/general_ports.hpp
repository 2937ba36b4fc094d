// The steps of a general kernel that move the values of each butterfly between the tile and a common kind of port.
#pragma once

#include "kernels/general_loops.hpp"
#include "kernels/general_tile.hpp"

namespace fusefft::kernel {

/// Calls `body` with a `KnownPort`. Butterflies serve plain complex values themselves, and a copy step all else.
template <class Real>
FUSEFFT_INLINE void with_known(const Port& port, const auto& body) {
  if constexpr (sizeof(Real) == sizeof(float)) {
    if (port.medium == Medium::float16) return body(KnownPort<Complex<Float16>, Values::complex>{});
  }
  if (port.chirp) return body(KnownPort<Complex<Real>, Values::complex, true>{});
  if (port.values == Values::real) return body(KnownPort<Real, Values::real>{});
  body(KnownPort<Complex<Real>, Values::half_spectrum>{});
}

template <int LargestRadix, class Real>
FUSEFFT_INLINE void load_port(const GeneralTile<Real>& tile, const GeneralStep& step) {
  using Value = Complex<Real>;
  with_known<Real>(tile.arguments().side(End::input).port, [&]<class Known>(Known /*port*/) {
    for_each_butterfly(tile, step, [&](const ButterflyPlace<Real>& place) {
      const int radix =
          opaque<2 * LargestRadix + 1>(step.digit.radix);  // or all that follows from it stays in registers
      const auto corner = place.template site<End::input, Known>();
      const auto fetch = [&](int i) { return corner.in_butterfly(i).fetch(); };
      if constexpr (Known::values({}) == Values::real) {
        const Real odd_one = radix % 2 == 1 ? fetch(radix - 1) : 0;
        if (radix > 1) {
          fetch_then_finish<LargestRadix>(
              radix / 2, [&](int i) { return Value{fetch(2 * i), fetch(2 * i + 1)}; },
              [&](int i, Value pair) { place.slot(i) = pair; });
        }
        if (radix % 2 == 1) place.slot(radix / 2) = {odd_one, 0};
      } else {
        const int count = corner.has_chirp() ? corner.reach(radix) : radix;
        fetch_then_finish<LargestRadix>(
            count, fetch, [&](int i, auto fetched) { place.slot(i) = corner.in_butterfly(i).finish(fetched); });
        FUSEFFT_KEEP_LOOP
        for (int i = count; i < radix; ++i) place.slot(i) = {};
      }
    });
  });
}

template <class Real>
FUSEFFT_INLINE void store_port(const GeneralTile<Real>& tile, const GeneralStep& step) {
  const int radix = step.digit.radix;
  with_known<Real>(tile.arguments().side(End::output).port, [&]<class Known>(Known /*port*/) {
    for_each_butterfly(tile, step, [&](const ButterflyPlace<Real>& place) {
      const auto corner = place.template site<End::output, Known>();
      if constexpr (Known::values({}) == Values::real) {
        FUSEFFT_UNROLL_BY_FOUR
        for (int i = 0; i < radix / 2; ++i) {
          const Complex<Real> pair = place.slot(i);
          corner.in_butterfly(2 * i).store({pair.re, 0});
          corner.in_butterfly(2 * i + 1).store({pair.im, 0});
        }
        if (radix % 2 == 1) corner.in_butterfly(radix - 1).store({place.slot(radix / 2).re, 0});
      } else {
        const int count = corner.reach(radix);
        FUSEFFT_UNROLL_BY_FOUR
        for (int i = 0; i < count; ++i) {
          const auto site = corner.in_butterfly(i);
          if (!site.has_chirp() || site.is_stored()) site.store(place.slot(i));
        }
      }
    });
  });
}

}  // namespace fusefft::kernel
