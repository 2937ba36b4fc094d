#include "cpu/cpu_plan.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cpu/line_transform.hpp"
#include "problem/route.hpp"

namespace fusefft::cpu {
namespace {

using kernel::Complex;

/// `sign` is -1 to conjugate. Data is addressed as reals, which asks no more alignment of it than std::complex does.
template <class Real>
void gather(const Transform& transform, const Real* from, Real sign, Complex<Real>* line) {
  const auto [length, stride, unused] = transform.axes.front();
  if (transform.kind == Kind::real_to_complex) {
    for (std::int64_t n = 0; n < length; ++n) line[n] = {from[n * stride], 0};
    return;
  }
  const bool half = transform.kind == Kind::complex_to_real;
  for (std::int64_t n = 0; n < (half ? halved(length) : length); ++n) {
    line[n] = {from[2 * n * stride], from[2 * n * stride + 1] * sign};
  }
  if (!half) return;
  for (std::int64_t k = halved(length); k < length; ++k) line[k] = conjugate(line[length - k]);
  line[0].im = 0;
  if (length % 2 == 0) line[length / 2].im = 0;
}

template <class Real>
void scatter(const Transform& transform, const Complex<Real>* line, Real sign, Real scale, Real* to) {
  const auto [length, unused, stride] = transform.axes.front();
  if (transform.kind == Kind::complex_to_real) {
    for (std::int64_t n = 0; n < length; ++n) to[n * stride] = line[n].re * scale;
    return;
  }
  const bool half = transform.kind == Kind::real_to_complex;
  for (std::int64_t k = 0; k < (half ? halved(length) : length); ++k) {
    to[2 * k * stride] = line[k].re * scale;
    to[2 * k * stride + 1] = half && (k == 0 || 2 * k == length) ? 0 : line[k].im * sign * scale;
  }
}

template <class Real>
class LineExecutor final : public Executor {
 public:
  explicit LineExecutor(Route route) : route_(std::move(route)) {
    for (const Leg& leg : route_.legs) lines_.emplace_back(leg.transform.axes.front().length);
  }

  void run(const Call& call) const override {
    auto* line = reinterpret_cast<Complex<Real>*>(call.address_of(Place::holding) + route_.holding_bytes);
    const Real sign = call.direction == Direction::forward ? 1 : -1;
    for (std::size_t index = 0; index < lines_.size(); ++index) {
      const Leg& leg = route_.legs[index];
      const auto scale = static_cast<Real>(index + 1 == lines_.size() ? call.scale : 1);
      const auto element = [&](Place place, Side side, std::int64_t offset) {
        return reinterpret_cast<Real*>(call.address_of(place)) + offset * (is_real(leg.transform.kind, side) ? 1 : 2);
      };
      for_each_offset(leg.transform.batch, [&](std::int64_t input, std::int64_t output) {
        gather(leg.transform, element(leg.from, Side::input, input), sign, line);
        lines_[index].run(line);
        scatter(leg.transform, line, sign, scale, element(leg.to, Side::output, output));
      });
    }
  }

 private:
  Route route_;
  std::vector<LineTransform<Real>> lines_;
};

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
  for (const Leg& leg : chosen.legs) {
    const std::int64_t length = leg.transform.axes.front().length;
    longest = std::max(longest, working_length(length));
    description += fmt::format("  pass {}: {}\n", ++number, describe_line(length));
  }
  description += fmt::format("  trips to memory: {}\n", number);
  return {
      .work_bytes = static_cast<std::size_t>(chosen.holding_bytes + 2 * longest * complex_bytes(transform.precision)),
      .description = description,
      .build = [chosen, precision = transform.precision]() -> std::unique_ptr<Executor> {
        if (precision == Precision::float32) return std::make_unique<LineExecutor<float>>(chosen);
        return std::make_unique<LineExecutor<double>>(chosen);
      }};
}

}  // namespace fusefft::cpu
