#include "cpu/convolution_tables.hpp"

#include <algorithm>
#include <memory>

#include "cpu/four_step.hpp"
#include "cpu/scratch.hpp"
#include "cpu/unit_roots.hpp"
#include "kernels/chirp_arguments.hpp"
#include "problem/factors.hpp"
#include "support/integers.hpp"
#include "support/team.hpp"

namespace fusefft::cpu {
namespace {

int threads_for_table(std::int64_t entries) { return entries < 100000 ? 1 : default_threads(); }

/// Its pages are first touched by the threads that fill it.
using Taps = std::unique_ptr<Complex<double>[]>;

/// Calls `fill(first, end)` on all ranges of a table, in parallel if it is large. It must not throw.
void fill_table(std::int64_t entries, const auto& fill) {
  share_out(threads_for_table(entries), entries, [&](Index first, Index end, int /*member*/) { fill(first, end); });
}

/// For a smooth length. It takes the portable routines, so that a GPU's results do not depend on its host.
void transform(const Taps& values, std::int64_t length) {
  const Routines<double>& routines = portable.for_double;
  const std::vector<std::int64_t> factors = divisors(length);
  const Digits first(static_cast<int>(factors[factors.size() / 2]));
  const Digits second(static_cast<int>(length / first.length()));
  const FourStep<double>::Shape shape(routines, first, first.length(), second, second.length(),
                                      threads_for_table(length));
  const auto scratch = std::make_unique_for_overwrite<std::byte[]>(shape.scratch_bytes() + slot_alignment);
  const Line<double> line{&values[0].re};
  FourStep<double>(routines, shape, smooth_program(first, routines), smooth_program(second, routines))(
      line, line, aligned(scratch.get()));
}

/// Works in double whatever `Real` is, so that a float filter carries only its final rounding.
template <class Real>
std::vector<Complex<Real>> scaled_spectrum(const Taps& taps, std::int64_t length) {
  transform(taps, length);
  const auto count = static_cast<double>(length);
  std::vector<Complex<Real>> spectrum(length);
  fill_table(length, [&](Index bin, Index end) {
    for (; bin < end; ++bin)
      spectrum[bin] = {static_cast<Real>(taps[bin].re / count), static_cast<Real>(taps[bin].im / count)};
  });
  return spectrum;
}

template <class Real>
void write_chirp(std::int64_t length, Complex<Real>* values) {
  const UnitRoots roots(2 * length);
  fill_table(length, [&](Index n, Index end) {
    for (std::int64_t square = multiply_modulo(n, n, 2 * length); n < end; ++n) {
      values[n] = roots.at<Real>(square);
      square += 2 * n + 1;
      if (square >= 2 * length) square -= 2 * length;
    }
  });
}

}  // namespace

template <class Real>
std::vector<Complex<Real>> chirp(std::int64_t length) {
  std::vector<Complex<Real>> values(length);
  write_chirp(length, values.data());
  return values;
}

template <class Real>
std::vector<Complex<Real>> bluestein_filter(std::int64_t length, std::int64_t inputs, std::int64_t padded) {
  const Taps values = std::make_unique_for_overwrite<Complex<double>[]>(length);
  write_chirp(length, values.get());
  const Taps taps = std::make_unique_for_overwrite<Complex<double>[]>(padded);
  fill_table(padded, [&](Index tap, Index end) {
    for (; tap < end; ++tap) {
      const Index lag = kernel::lag_of_tap(tap, padded, inputs);
      taps[tap] = lag < length ? conjugate(values[lag]) : Complex<double>{};
    }
  });
  return scaled_spectrum<Real>(taps, padded);
}

std::vector<std::int64_t> rader_order(std::int64_t prime) {
  const std::int64_t root = primitive_root(prime);
  std::vector<std::int64_t> order{1};
  while (std::ssize(order) < prime - 1) order.push_back(multiply_modulo(order.back(), root, prime));
  return order;
}

template <class Real>
std::vector<Complex<Real>> rader_filter(std::int64_t prime) {
  std::vector<std::int64_t> inverse_order = rader_order(prime);
  std::reverse(inverse_order.begin() + 1, inverse_order.end());
  const UnitRoots roots(prime);
  const Taps taps = std::make_unique_for_overwrite<Complex<double>[]>(prime - 1);
  std::ranges::transform(inverse_order, taps.get(), [&](std::int64_t k) { return roots.at<double>(k); });
  return scaled_spectrum<Real>(taps, prime - 1);
}

template std::vector<Complex<float>> chirp(std::int64_t);
template std::vector<Complex<double>> chirp(std::int64_t);
template std::vector<Complex<float>> bluestein_filter(std::int64_t, std::int64_t, std::int64_t);
template std::vector<Complex<double>> bluestein_filter(std::int64_t, std::int64_t, std::int64_t);
template std::vector<Complex<float>> rader_filter(std::int64_t);
template std::vector<Complex<double>> rader_filter(std::int64_t);

}  // namespace fusefft::cpu
