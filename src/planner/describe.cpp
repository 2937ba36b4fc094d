#include "planner/describe.hpp"

#include <array>
#include <span>
#include <utility>

#include "support/text.hpp"

namespace fusefft::planner {
namespace {

using kernel::Operation;
using kernel::Port;

std::string describe_transform(const Pass& pass) {
  const kernel::Shape& shape = pass.shape;
  if (point_count(pass.job.axes) == 1) return "copy";
  std::vector<std::string> axes;
  for (int axis = shape.axis_count - 1; axis >= 0; --axis) {
    std::vector<std::string> radices;
    for (const kernel::Digit& digit : std::span(shape.digits, shape.digit_count)) {
      if (digit.axis == axis) radices.push_back(formatted("{}{}", digit.real ? "real " : "", digit.radix));
    }
    axes.push_back(formatted("{} as {}", shape.lengths[axis], joined(radices, "*")));
  }
  std::string text = joined(axes, " by ");
  if (pass.is_general) text += " in a general kernel";
  switch (pass.job.method) {
    case Method::rader: return formatted("length {} by Rader at {}", pass.job.length, text);
    case Method::bluestein:
      return shape.part_of_long_axis ? formatted("convolution of {}", text)
                                     : formatted("length {} by Bluestein at {}", pass.job.length, text);
    case Method::filter: return formatted("filter of {}", text);
    case Method::dft: break;
  }
  return "length " + text;
}

std::string describe_port(const Port& port, bool copied, std::string_view verb) {
  constexpr std::array values{"complex", "real", "half spectrum"};
  return formatted("{} {}{}{}{}{}{}{}", verb, values.at(static_cast<std::size_t>(port.values)),
                   kernel::is_narrow(port.medium) ? " in 16 bits" : "",
                   port.medium == kernel::Medium::callback ? " by callback" : "",
                   port.medium == kernel::Medium::staged ? " in stages" : "", port.twiddle ? " with twiddles" : "",
                   port.chirp ? " with Bluestein's chirp" : "", copied ? " through shared memory" : "");
}

std::string_view name_of(const Sweep& sweep, const kernel::Shape& shape, const Port& port, Role role) {
  if (port.inner) return shape.meeting == kernel::Meeting::cluster ? "shared memory" : "L2 cache";
  const Place place = role == Role::source ? sweep.from : sweep.to;
  if (role == Role::scratch || place == Place::holding) return "work area";
  return place == Place::input ? "input" : "output";
}

std::string describe_launch(const Sweep& sweep, const Trip& trip) {
  const kernel::Shape& shape = trip.first_shape();
  std::vector<int> lines;
  lines.reserve(trip.passes.size());
  for (const Pass& pass : trip.passes) lines.push_back(pass.shape.lengths[kernel::line_axis]);
  return formatted("launches {}, blocks {}{}, threads {}, lines per block {}, shared memory {} bytes",
                   point_count(sweep.repeats), trip.blocks(),
                   shape.cluster.blocks > 1 ? formatted(" in clusters of {}", shape.cluster.blocks) : "", shape.threads,
                   joined(lines, " then "), trip.shared_bytes());
}

}  // namespace

std::string describe(const Recipe& recipe) {
  std::string text;
  for (const Sweep& sweep : recipe.sweeps) {
    int number = sweep.earlier_trips;
    for (const Trip& trip : sweep.trips) {
      std::string heading = formatted("pass {}:", ++number);
      for (const Pass& pass : trip.passes) {
        const kernel::Shape& shape = pass.shape;
        text += formatted("  {} {}, {} -> {}\n", std::exchange(heading, "and in the same trip:"),
                          describe_transform(pass), name_of(sweep, shape, shape.input, pass.job.from),
                          name_of(sweep, shape, shape.output, pass.job.to));
        text += formatted(
            "    {}; {}\n", describe_port(shape.input, shape.steps[0].operation == Operation::copy, "loads"),
            describe_port(shape.output, shape.steps[shape.step_count - 1].operation == Operation::copy, "stores"));
      }
      text += formatted("    {}\n", describe_launch(sweep, trip));
    }
  }
  return text + formatted("  trips to memory: {}\n", recipe.trips());
}

}  // namespace fusefft::planner
