#include "planner/recipe.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fusefft::planner {
namespace {

using kernel::Operation;
using kernel::Port;
using kernel::Values;

std::string describe_transform(const Pass& pass) {
  const kernel::Shape& shape = pass.shape;
  if (point_count(pass.job.axes) == 1) return "copy";
  std::vector<std::string> axes;
  for (int axis = shape.axis_count - 1; axis >= 0; --axis) {
    std::vector<std::string> radices;
    for (const kernel::Digit& digit : std::span(shape.digits, shape.digit_count)) {
      if (digit.axis == axis) radices.push_back(fmt::format("{}{}", digit.real ? "real " : "", digit.radix));
    }
    axes.push_back(fmt::format("{} as {}", shape.lengths[axis], fmt::join(radices, "*")));
  }
  std::string text = fmt::format("{}", fmt::join(axes, " by "));
  switch (pass.job.method) {
    case Method::rader: return fmt::format("length {} by Rader at {}", pass.job.length, text);
    case Method::bluestein:
      return shape.part_of_long_axis ? fmt::format("convolution of {}", text)
                                     : fmt::format("length {} by Bluestein at {}", pass.job.length, text);
    case Method::dft: break;
  }
  return "length " + text;
}

std::string describe_port(const Port& port, bool copied, std::string_view verb) {
  constexpr std::array values{"complex", "real", "half spectrum"};
  return fmt::format("{} {}{}{}{}{}{}", verb, values.at(static_cast<std::size_t>(port.values)),
                     kernel::is_narrow(port.medium) ? " in 16 bits" : "",
                     port.medium == kernel::Medium::callback ? " by callback" : "",
                     port.twiddle ? " with twiddles" : "", port.chirp ? " with Bluestein's chirp" : "",
                     copied ? " through shared memory" : "");
}

std::string_view name_of(const Sweep& sweep, Role role) {
  const Place place = role == Role::source ? sweep.from : sweep.to;
  if (role == Role::scratch || place == Place::holding) return "work area";
  return place == Place::input ? "input" : "output";
}

}  // namespace

int element_bytes(const Job& job, const Port& port) {
  const int pair = kernel::is_narrow(port.medium) ? 4 : static_cast<int>(complex_bytes(job.precision));
  return port.values == Values::real ? pair / 2 : pair;
}

double Sweep::microseconds() const {
  double total = 0;
  for (const Pass& pass : passes) total += pass.microseconds;
  return total * static_cast<double>(point_count(repeats));
}

std::int64_t Recipe::work_bytes() const {
  return holding_bytes + std::ranges::max_element(sweeps, {}, &Sweep::scratch_bytes)->scratch_bytes;
}

int Recipe::trips() const {
  int count = 0;
  for (const Sweep& sweep : sweeps) count = std::max(count, sweep.trip + static_cast<int>(sweep.passes.size()));
  return count;
}

double Recipe::microseconds() const {
  double total = 0;
  for (const Sweep& sweep : sweeps) total += sweep.microseconds();
  return total;
}

std::string describe(const Recipe& recipe) {
  std::string text;
  for (const Sweep& sweep : recipe.sweeps) {
    int trip = sweep.trip;
    for (const Pass& pass : sweep.passes) {
      const kernel::Shape& shape = pass.shape;
      text += fmt::format("  pass {}: {}, {} -> {}\n", ++trip, describe_transform(pass), name_of(sweep, pass.job.from),
                          name_of(sweep, pass.job.to));
      text += fmt::format(
          "    {}; {}\n", describe_port(shape.input, shape.steps[0].operation == Operation::copy, "loads"),
          describe_port(shape.output, shape.steps[shape.step_count - 1].operation == Operation::copy, "stores"));
      text += fmt::format("    launches {}, blocks {}, threads {}, lines per block {}, shared memory {} bytes\n",
                          point_count(sweep.repeats), pass.blocks(), shape.threads, shape.lengths[kernel::line_axis],
                          pass.shared_bytes());
    }
  }
  return text + fmt::format("  trips to memory: {}\n", recipe.trips());
}

}  // namespace fusefft::planner
