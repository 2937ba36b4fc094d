#include "cpu/cpu_plan.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cpu/line_transform.hpp"
#include "cpu/port.hpp"
#include "problem/route.hpp"

namespace fusefft::cpu {
namespace {

using kernel::Complex;

/// `sign` is -1 to conjugate.
template <class Real>
void gather(const Transform& transform, const Port<Real>& from, std::int64_t start, Real sign, Complex<Real>* line) {
  const auto [length, stride, unused] = transform.axes.front();
  const bool half = transform.kind == Kind::complex_to_real;
  for (std::int64_t n = 0; n < (half ? halved(length) : length); ++n) {
    line[n] = from.load(start + n * stride);
    line[n].im = from.is_real ? 0 : line[n].im * sign;
  }
  if (!half) return;
  for (std::int64_t k = halved(length); k < length; ++k) line[k] = conjugate(line[length - k]);
  line[0].im = 0;
  if (length % 2 == 0) line[length / 2].im = 0;
}

template <class Real>
void scatter(const Transform& transform, const Complex<Real>* line, Real sign, Real scale, const Port<Real>& to,
             std::int64_t start) {
  const auto [length, unused, stride] = transform.axes.front();
  const bool half = transform.kind == Kind::real_to_complex && !to.is_real;
  for (std::int64_t k = 0; k < (half ? halved(length) : length); ++k) {
    const bool is_real = to.is_real || (half && (k == 0 || 2 * k == length));
    to.store(start + k * stride, {line[k].re * scale, is_real ? 0 : line[k].im * sign * scale});
  }
}

/// A leg with all that it needs made ready.
template <class Real>
class ReadyLeg {
 public:
  explicit ReadyLeg(Leg planned) : leg(std::move(planned)), lines(leg.transform.axes.front().length) {
    if (leg.transform.input.staging) input_weights_ = leg.transform.input.staging->template weights<Real>();
    if (leg.transform.output.staging) output_weights_ = leg.transform.output.staging->template weights<Real>();
  }

  Port<Real> port(Side side, const Call& call) const {
    const bool input = side == Side::input;
    Port<Real> port{.address = reinterpret_cast<Real*>(call.address_of(input ? leg.from : leg.to)),
                    .is_real = is_real(leg.transform.kind, side),
                    .staging = access_of(leg.transform, side).staging.get()};
    if (port.staging == nullptr) return port;
    port.arguments = port.staging->arguments;
    port.arguments.factors = (input ? call.load_stages : call.store_stages)->factors;
    port.arguments.weights = (input ? input_weights_ : output_weights_).data();
    port.arguments.adds = call.adds;
    return port;
  }

  Leg leg;
  LineTransform<Real> lines;

 private:
  std::vector<Real> input_weights_;
  std::vector<Real> output_weights_;
};

template <class Real>
class LineExecutor final : public Executor {
 public:
  explicit LineExecutor(const Route& route)
      : legs_(route.legs.begin(), route.legs.end()), holding_bytes_(route.holding_bytes) {}

  void run(const Call& whole) const override {
    const Axis terms = legs_.back().leg.transform.output.terms();
    Call call = whole;
    for (std::int64_t term = 0; term < terms.length; ++term) {
      for (const ReadyLeg<Real>& leg : legs_) run_leg(leg, call);
      call.input_start += terms.input_stride;
      call.adds = true;
    }
  }

 private:
  void run_leg(const ReadyLeg<Real>& ready, const Call& call) const {
    auto* line = reinterpret_cast<Complex<Real>*>(call.address_of(Place::holding) + holding_bytes_);
    const Real sign = call.direction == Direction::forward ? 1 : -1;
    const auto scale = static_cast<Real>(&ready == &legs_.back() ? call.scale : 1);
    const Leg& leg = ready.leg;
    const Port<Real> from = ready.port(Side::input, call);
    const Port<Real> to = ready.port(Side::output, call);
    const auto run_line = [&](std::int64_t input, std::int64_t output) {
      gather(leg.transform, from, input, sign, line);
      ready.lines.run(line);
      scatter(leg.transform, line, sign, scale, to, output);
    };
    for_each_offset(leg.transform.batch, run_line, call.start_of(leg.from), call.start_of(leg.to));
  }

  std::vector<ReadyLeg<Real>> legs_;
  std::int64_t holding_bytes_;
};

template <class Real>
class FilterExecutor final : public Executor {
 public:
  explicit FilterExecutor(const Filtering& filtering)
      : ready_(Leg{filtering.transform}), strides_(filtering.filter_strides) {}

  void run(const Call& call) const override {
    auto* line = static_cast<Complex<Real>*>(call.work_area);
    const Transform& transform = ready_.leg.transform;
    const std::int64_t length = transform.axes.front().length;
    const Port<Real> from = ready_.port(Side::input, call);
    Port<Real> to = ready_.port(Side::output, call);
    to.is_real = from.is_real;
    std::int64_t number = 0;
    const auto run_line = [&](std::int64_t input, std::int64_t output) {
      const Complex<Real>* filter = static_cast<const Complex<Real>*>(call.filter) + filter_of(number++) * length;
      gather(transform, from, input, Real{1}, line);
      ready_.lines.run(line);
      for (std::int64_t bin = 0; bin < length; ++bin) line[bin] = conjugate(line[bin] * filter[bin]);
      ready_.lines.run(line);
      scatter(transform, line, Real{-1}, static_cast<Real>(call.scale), to, output);
    };
    for_each_offset(transform.batch, run_line, call.input_start, call.output_start);
  }

 private:
  std::int64_t filter_of(std::int64_t line) const {
    std::int64_t filter = 0;
    for (std::size_t axis = 0; axis < strides_.size(); ++axis) {
      const std::int64_t length = ready_.leg.transform.batch[axis].length;
      filter += line % length * strides_[axis];
      line /= length;
    }
    return filter;
  }

  ReadyLeg<Real> ready_;
  std::vector<std::int64_t> strides_;
};

template <template <class> class Type>
auto builder(Precision precision, const auto& work) {
  return [=]() -> std::unique_ptr<Executor> {
    if (precision == Precision::float32) return std::make_unique<Type<float>>(work);
    return std::make_unique<Type<double>>(work);
  };
}

/// About a nanosecond for each point and each halving of the length, and ten to move a point.
double microseconds_of(const Transform& leg) {
  const auto length = static_cast<double>(working_length(leg.axes.front().length));
  return 1e-3 * static_cast<double>(point_count(leg.batch)) * length * (10 + std::log2(length));
}

std::string describe_line(std::int64_t length) {
  if (length == 1) return "copy";
  const std::int64_t padded = working_length(length);
  return fmt::format("length {}{} as {}", length, padded == length ? "" : fmt::format(" by Bluestein at {}", padded),
                     fmt::join(stockham_radices(padded), "*"));
}

}  // namespace

Blueprint plan_lines(const Transform& transform) {
  const Route chosen = route(transform, std::vector(transform.axes.size(), 1));
  std::string description;
  std::int64_t longest = 0;
  int number = 0;
  double microseconds = 0;
  for (const Leg& leg : chosen.legs) {
    const std::int64_t length = leg.transform.axes.front().length;
    longest = std::max(longest, working_length(length));
    microseconds += microseconds_of(leg.transform);
    description += fmt::format("  pass {}: {}\n", ++number, describe_line(length));
  }
  description += fmt::format("  trips to memory: {}\n", number);
  return {
      .work_bytes = static_cast<std::size_t>(chosen.holding_bytes + 2 * longest * complex_bytes(transform.precision)),
      .description = description,
      .build = builder<LineExecutor>(transform.precision, chosen),
      .microseconds = microseconds};
}

Blueprint plan_filtered_lines(const Filtering& filtering) {
  const Transform& transform = filtering.transform;
  const std::int64_t length = transform.axes.front().length;
  return {.work_bytes = static_cast<std::size_t>(2 * length * complex_bytes(transform.precision)),
          .description = fmt::format("  pass 1: filter of {}\n  trips to memory: 1\n", describe_line(length)),
          .build = builder<FilterExecutor>(transform.precision, filtering),
          .microseconds = 2 * microseconds_of(transform),
          .filter_order = {{length, 1, 1}}};
}

}  // namespace fusefft::cpu
