#include "cpu/long_line.hpp"

#include <algorithm>
#include <cmath>

#include "cpu/convolution_tables.hpp"
#include "cpu/four_step.hpp"
#include "cpu/scheme.hpp"
#include "cpu/scratch.hpp"
#include "cpu/unit_roots.hpp"
#include "problem/factors.hpp"
#include "problem/transform.hpp"
#include "support/team.hpp"
#include "support/text.hpp"

namespace fusefft::cpu {
namespace {

template <class Real>
using Table = std::vector<Complex<Real>>;

template <class Real>
class LineDesigner {
 public:
  LineDesigner(const Routines<Real>& routines, int threads) : routines_(routines), threads_(threads) {}

  LineMethod<Real> complex(Index length) const {
    constexpr Index longest_factor = 1 << 24;
    constexpr std::size_t most_candidates = 8;
    std::vector<Index> rows = divisors(length);
    std::erase_if(rows, [&](Index count) { return std::max(count, length / count) > longest_factor; });
    const auto imbalance = [&](Index count) { return std::max(count, length / count); };
    std::ranges::stable_sort(rows, {}, imbalance);
    rows.resize(std::min(rows.size(), most_candidates));
    std::vector<LineMethod<Real>> methods;
    methods.reserve(most_candidates);
    for (const Index count : rows)
      methods.push_back(four_step(static_cast<int>(count), static_cast<int>(length / count)));
    if (!is_smooth(length)) {
      for (const Index padded : padded_lengths(2 * length - 1)) methods.push_back(bluestein(length, padded));
    }
    return std::ranges::min(methods, {}, &LineMethod<Real>::cycles);
  }

  /// The reals are a complex line of half the length.
  LineMethod<Real> even_reals(Index length, bool from_reals) const {
    const Index half = length / 2;
    const LineMethod<Real> inner = complex(half);
    const Index own_bytes = from_reals ? 0 : room_for<Complex<Real>>(half);
    const auto build = [=, *this] {
      return [=, *this, transform = inner.build(), factors = untangling_factors<Real>(length, from_reals)](
                 const Line<Real>& from, const Line<Real>& to, std::byte* scratch) {
        if (from_reals) {
          const Line<Real> bins{to.address, to.stride};
          transform(in_pairs(from), bins, scratch);
          const Complex<Real> first{to.address[0], to.address[1]};
          untangle(bins, factors, {to.address, to.stride, to.factors * Real{0.5}}, half);
          put(to, 0, {(first.re + first.im) * to.factors.re, 0});
          put(to, half, {(first.re - first.im) * to.factors.re, 0});
        } else {
          const Line<Real> pairs{reinterpret_cast<Real*>(scratch)};
          untangle(from, factors, pairs, half);
          put(pairs, 0,
              {from.address[0] + from.address[half * from.stride], from.address[0] - from.address[half * from.stride]});
          transform(pairs, in_pairs(to), scratch + own_bytes);
        }
      };
    };
    return {.scratch_bytes = own_bytes + inner.scratch_bytes,
            .table_entries = inner.table_entries + half / 2,
            .cycles = inner.cycles + pointwise_cycles(half),
            .description = formatted("length {} as pairs, {}", length, inner.description),
            .build = build};
  }

  /// The way back to reals is twice the real part of the transform of half a spectrum, with its first bin halved.
  LineMethod<Real> odd_reals(Index length, bool from_reals) const {
    const LineMethod<Real> inner = complex(length);
    const Index own_bytes = room_for<Complex<Real>>(length);
    const auto build = [=, *this] {
      return [=, *this, transform = inner.build()](const Line<Real>& from, const Line<Real>& to, std::byte* scratch) {
        const Line<Real> whole{reinterpret_cast<Real*>(scratch)};
        load_padded(from, nullptr, from_reals ? length : halved(length), whole, length);
        if (!from_reals) put(whole, 0, {from.address[0] / 2, 0});
        transform(whole, whole, scratch + own_bytes);
        whole.address[1] = 0;
        const Real gain = from_reals ? 1 : 2;
        multiply({whole.address, 2, {gain, gain}}, nullptr, to, from_reals ? halved(length) : length);
      };
    };
    return {.scratch_bytes = own_bytes + inner.scratch_bytes,
            .table_entries = inner.table_entries,
            .cycles = inner.cycles + 3 * pointwise_cycles(length),
            .description = inner.description,
            .build = build};
  }

 private:
  LineMethod<Real> four_step(int rows, int columns) const {
    const Scheme first = Scheme::choose(Kind::complex_to_complex, rows);
    const Scheme second = Scheme::choose(Kind::complex_to_complex, columns);
    const typename FourStep<Real>::Shape shape(routines_, first.digits, rows, second.digits, columns, threads_);
    const auto cycles = [&](const Scheme& scheme, const TileShape& tile, int lines, double twiddle) {
      // Lines that do not fill a bundle are moved a real at a time.
      const double ragged = 4.0 * scheme.points * (lines % routines_.lanes);
      return ragged + divide_up(lines, routines_.lanes) *
                          tile_cycles(scheme.cycles() + twiddle * scheme.points, scheme.points, tile.bundle_bytes);
    };
    return {.scratch_bytes = shape.scratch_bytes(),
            .table_entries = first.table_entries() + second.table_entries() +
                             Index{rows} * (routines_.lanes + columns / routines_.lanes),
            .cycles = cycles(first, shape.first, columns, 4) + cycles(second, shape.second, rows, 0),
            .description = formatted("({}) by ({})", first.describe(), second.describe()),
            .build = [=, &routines = routines_] {
              return FourStep<Real>(routines, shape, first.program(routines), second.program(routines));
            }};
  }

  LineMethod<Real> bluestein(Index length, Index padded) const {
    const LineMethod<Real> inner = complex(padded);
    const Index own_bytes = room_for<Complex<Real>>(padded);
    const auto build = [=, *this] {
      return [=, *this, transform = inner.build(), factors = chirp<Real>(length),
              filter = bluestein_filter<Real>(length, length, padded)](const Line<Real>& from, const Line<Real>& to,
                                                                       std::byte* scratch) {
        const Line<Real> line{reinterpret_cast<Real*>(scratch)};
        const Line<Real> conjugated{line.address, 2, {1, -1}};
        load_padded(from, factors.data(), length, line, padded);
        transform(line, line, scratch + own_bytes);
        multiply(line, filter.data(), conjugated, padded);
        transform(line, line, scratch + own_bytes);
        multiply(conjugated, factors.data(), to, length);
      };
    };
    return {.scratch_bytes = own_bytes + inner.scratch_bytes,
            .table_entries = inner.table_entries + length + padded,
            .cycles = 2 * inner.cycles + pointwise_cycles(2 * (length + padded)),
            .description = formatted("length {} by Bluestein at {}", length, inner.description),
            .build = build};
  }

  double pointwise_cycles(Index points) const { return 8 * static_cast<double>(points) / routines_.lanes; }

  static Line<Real> in_pairs(const Line<Real>& reals) {
    return {.address = reals.address,
            .stride = 2 * reals.stride,
            .factors = {reals.factors.re, reals.factors.re},
            .gap = reals.stride};
  }

  static void put(const Line<Real>& line, Index point, Complex<Real> value) {
    line.address[point * line.stride] = value.re;
    line.address[point * line.stride + 1] = value.im;
  }

  void multiply(const Line<Real>& from, const Complex<Real>* factors, const Line<Real>& to, Index count) const {
    share_out(threads_, count,
              [&](Index first, Index end, int /*member*/) { routines_.multiply_line(from, factors, to, first, end); });
  }

  void load_padded(const Line<Real>& from, const Complex<Real>* factors, Index count, const Line<Real>& packed,
                   Index padded) const {
    multiply(from, factors, packed, count);
    share_out(threads_, 2 * (padded - count), [&](Index first, Index end, int /*member*/) {
      std::fill(packed.address + 2 * count + first, packed.address + 2 * count + end, Real{0});
    });
  }

  /// All but the first and the last bin.
  void untangle(const Line<Real>& from, const Table<Real>& factors, const Line<Real>& to, Index half) const {
    share_out(threads_, half / 2, [&](Index first, Index end, int /*member*/) {
      routines_.untangle_line(from, factors.data(), to, half, first + 1, end + 1);
    });
  }

  const Routines<Real>& routines_;
  int threads_;
};

}  // namespace

template <class Real>
LineMethod<Real> long_line_method(const Need<Real>& need) {
  const LineDesigner<Real> designer(need.routines, need.threads);
  if (need.kind == Kind::complex_to_complex) return designer.complex(need.length);
  const bool from_reals = need.kind == Kind::real_to_complex;
  return need.length % 2 == 0 ? designer.even_reals(need.length, from_reals)
                              : designer.odd_reals(need.length, from_reals);
}

template LineMethod<float> long_line_method(const Need<float>&);
template LineMethod<double> long_line_method(const Need<double>&);

}  // namespace fusefft::cpu
