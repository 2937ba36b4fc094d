// Two lines of reals are never taken as one complex line: a NaN or a huge value in one would reach the other.
#include "cpu/scheme.hpp"

#include <algorithm>

#include "cpu/convolution_tables.hpp"
#include "cpu/unit_roots.hpp"
#include "problem/factors.hpp"
#include "problem/transform.hpp"
#include "support/text.hpp"

namespace fusefft::cpu {
namespace {

using Algorithm = Scheme::Algorithm;

bool is_odd_and_real(Kind kind, int length) { return kind != Kind::complex_to_complex && length % 2 == 1; }

/// An odd line of reals is a complex one, of which one side needs only the first half.
int points_on(Side side, Kind kind, int length, int points) {
  return is_odd_and_real(kind, length) && !is_real(kind, side) ? static_cast<int>(halved(points)) : points;
}

template <class Real>
class SchemeWriter {
 public:
  SchemeWriter(const Scheme& scheme, const Routines<Real>& routines)
      : scheme_(scheme), writer_(scheme.digits, routines) {
    const int points = scheme.points;
    if (scheme.algorithm == Algorithm::bluestein) {
      inputs_ = writer_.points(count_on(Side::input));
      for (int bin = 0; bin < count_on(Side::output); ++bin) {
        outputs_.push_back(scheme.digits.slot(bin == 0 ? 0 : scheme.digits.length() - bin));
      }
    } else if (scheme.algorithm == Algorithm::rader) {
      inputs_.assign(points, writer_.spare_slot());
      int index = 0;
      for (const std::int64_t point : rader_order(points)) inputs_[point] = scheme.digits.slot(index++);
      outputs_ = inputs_;
    } else {
      inputs_ = writer_.points(points);
      outputs_ = writer_.bins(points);
    }
  }

  Program<Real> write() {
    if (scheme_.kind == Kind::complex_to_complex) {
      add_complex_transform();
      return writer_.finish(inputs_, outputs_);
    }
    const bool from_reals = scheme_.kind == Kind::real_to_complex;
    const bool is_odd = scheme_.length % 2 == 1;
    Program<Real> program = is_odd ? write_odd(from_reals) : write_even(from_reals);
    auto& reals = from_reals ? program.input : program.output;
    if (is_odd) std::erase_if(reals.places, [](int place) { return place % 2 == 1; });
    reals.points = scheme_.length;
    return program;
  }

 private:
  int count_on(Side side) const { return points_on(side, scheme_.kind, scheme_.length, scheme_.points); }

  void add_complex_transform() {
    const int points = scheme_.points;
    if (scheme_.algorithm == Algorithm::butterflies) return writer_.add_transform(Action::split);
    if (scheme_.algorithm == Algorithm::rader) {
      // The first point is added to every bin by way of the filter's first bin, which is -1 / (points - 1).
      return writer_.add_convolution(rader_filter<Real>(points), [&] {
        writer_.add(Action::exchange_sums, {0, writer_.spare_slot()}, {{static_cast<Real>(1 - points), 0}});
      });
    }
    const std::vector<Complex<Real>> factors = chirp<Real>(points);
    writer_.add(Action::multiply, inputs_, factors);
    writer_.add(Action::clear, writer_.all_but(inputs_));
    writer_.add_convolution(bluestein_filter<Real>(points, std::ssize(inputs_), scheme_.digits.length()));
    writer_.add(Action::multiply, outputs_, factors);
  }

  Program<Real> write_even(bool from_reals) {
    // The last bin has a slot beyond those of the complex transform.
    const int last = writer_.spare_slot() + 1;
    std::vector<int> bins = from_reals ? outputs_ : inputs_;
    bins.push_back(last);
    const auto untangle = [&] {
      writer_.add(Action::untangle, bins, untangling_factors<Real>(scheme_.length, from_reals));
    };
    if (from_reals) {
      add_complex_transform();
      writer_.add(Action::duplicate, {bins.front(), last});
      untangle();
    }
    writer_.add(Action::drop_imaginary, {bins.front(), last});
    if (!from_reals) {
      untangle();
      add_complex_transform();
    }
    Program<Real> program = from_reals ? writer_.finish(inputs_, bins, 0.5) : writer_.finish(bins, outputs_);
    ++program.slot_count;
    return program;
  }

  /// The way back to reals is twice the real part of the transform of half a spectrum, with its first bin halved.
  Program<Real> write_odd(bool from_reals) {
    const bool is_smooth = scheme_.algorithm == Algorithm::butterflies;
    if (is_smooth && !from_reals) std::swap(inputs_, outputs_);
    std::vector<int>& bins = from_reals ? outputs_ : inputs_;
    // The later half of the blocks of the first stage mirror the earlier, so their bins are taken from there.
    const int radix = is_smooth && scheme_.points > 1 ? scheme_.digits.radices().front() : 1;
    const int kept = radix / 2 + 1;
    std::vector<int> mirrored;
    for (int bin = 0; bin < halved(scheme_.length); ++bin) {
      if (bin % radix >= kept) mirrored.push_back(bins[bin] = bins[scheme_.length - bin]);
    }
    bins.resize(halved(scheme_.length));

    if (from_reals) {
      writer_.add(Action::drop_imaginary, inputs_);
      is_smooth ? writer_.add_transform(Action::split, kept) : add_complex_transform();
    }
    writer_.add(Action::conjugate, mirrored);
    writer_.add(Action::drop_imaginary, {bins.front()});
    if (!from_reals) {
      writer_.add(Action::multiply, {bins.front()}, {{0.5, 0}});
      if (scheme_.algorithm != Algorithm::bluestein) writer_.add(Action::clear, writer_.all_but(bins));
      is_smooth ? writer_.add_transform(Action::merge, kept) : add_complex_transform();
    }
    return writer_.finish(inputs_, outputs_, from_reals ? 1 : 2);
  }

  const Scheme& scheme_;
  ProgramWriter<Real> writer_;
  std::vector<int> inputs_;  ///< The slots of the complex transform.
  std::vector<int> outputs_;
};

}  // namespace

Scheme Scheme::choose(Kind kind, int length) {
  const int points = kind != Kind::complex_to_complex && length % 2 == 0 ? length / 2 : length;
  if (is_smooth(points)) return {kind, length, points, Algorithm::butterflies, Digits(points)};
  std::vector<Scheme> schemes;
  const int least = points_on(Side::input, kind, length, points) + points_on(Side::output, kind, length, points) - 1;
  for (const std::int64_t padded : padded_lengths(least)) {
    schemes.push_back({kind, length, points, Algorithm::bluestein, Digits(static_cast<int>(padded))});
  }
  if (is_smooth(points - 1) && prime_factors(points).size() == 1) {
    schemes.push_back({kind, length, points, Algorithm::rader, Digits(points - 1)});
  }
  return std::ranges::min(schemes, {}, &Scheme::cycles);
}

double Scheme::cycles() const {
  constexpr double pointwise = 2.5;
  const double for_reals = kind == Kind::complex_to_complex ? 0 : pointwise * points;
  if (algorithm == Algorithm::butterflies)
    return for_reals + digits.cycles() * (is_odd_and_real(kind, length) ? 0.7 : 1);
  return for_reals + 2 * digits.cycles() + (algorithm == Algorithm::rader ? 0 : pointwise * (points + digits.length()));
}

std::string Scheme::describe() const {
  if (length == 1) return "copy";
  std::string way;
  if (algorithm == Algorithm::rader) way = " by Rader";
  if (algorithm == Algorithm::bluestein) way = formatted(" by Bluestein at {}", digits.length());
  return formatted("length {}{} as {}{}", length, way, points < length ? "pairs, " : "",
                   points == 1 ? "1" : joined(digits.radices(), "*"));
}

template <class Real>
Program<Real> Scheme::program(const Routines<Real>& routines) const {
  return SchemeWriter<Real>(*this, routines).write();
}

template Program<float> Scheme::program(const Routines<float>&) const;
template Program<double> Scheme::program(const Routines<double>&) const;

}  // namespace fusefft::cpu
