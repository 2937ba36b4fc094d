#include "gpu/kernel_source.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fusefft::gpu {
namespace {

using kernel::Shape;

template <class Enum, std::size_t Count>
std::string_view name_of(Enum value, const std::array<std::string_view, Count>& names) {
  return names.at(static_cast<std::size_t>(value));
}

std::string text_of(const kernel::Port& port) {
  return fmt::format(
      "{{Values::{}, Medium::{}, Domain::{}, {}, {}, {}, {}}}",
      name_of<kernel::Values, 3>(port.values, {"complex", "real", "half_spectrum"}),
      name_of<kernel::Medium, 5>(port.medium, {"plain", "shared_sectors", "float16", "bfloat16", "callback"}),
      name_of<kernel::Domain, 2>(port.domain, {"signal", "spectrum"}), port.unit_stride, port.twiddle, port.chirp,
      port.reach);
}

std::string text_of(const kernel::Digit& digit) {
  return fmt::format("{{{}, {}, {}, {}, {}, {}, {}}}", digit.axis, digit.radix, digit.real, digit.signal_weight,
                     digit.spectrum_weight, digit.pitch, digit.twiddles);
}

std::string text_of(const kernel::Step& step) {
  return fmt::format("{{Operation::{}, {}, {{{}}}}}",
                     name_of<kernel::Operation, 4>(step.operation, {"split", "merge", "convolve", "copy"}), step.digit,
                     fmt::join(step.lanes, ", "));
}

template <class Item>
std::string list_of(const Item* items, int count) {
  std::string text;
  for (const Item& item : std::span(items, count)) text += fmt::format("\n          {},", text_of(item));
  return text;
}

std::vector<Import> imports_of(const planner::Pass& pass, const Access& input, const Access& output) {
  std::vector<Import> imports;
  for (const bool stores : {false, true}) {
    const kernel::Port& port = stores ? pass.shape.output : pass.shape.input;
    if (port.medium != kernel::Medium::callback) continue;
    const bool real = port.values == kernel::Values::real;
    const std::string_view single = real ? "float" : "float2";
    const std::string_view twice = real ? "double" : "double2";
    imports.push_back(
        {(stores ? output : input).callback, stores, pass.job.precision == Precision::float32 ? single : twice});
  }
  return imports;
}

/// The member of `Pass` that calls it.
std::string text_of(const Import& import) {
  if (!import.stores) {
    return fmt::format(R"(  static FUSEFFT_INLINE auto load(void* data, Index offset, void* info, void* shared) {{
    return ::{}(data, offset, info, shared);
  }}
)",
                       import.callback->name);
  }
  return fmt::format(
      R"(  static FUSEFFT_INLINE void store(void* data, Index offset, auto value, void* info, void* shared) {{
    ::{}(data, offset, bit_cast<{}>(value), info, shared);
  }}
)",
      import.callback->name, import.element);
}

}  // namespace

std::string KernelSource::identity() const {
  std::string whole = fmt::format("{}\n{}", callback_shared_bytes, text);
  for (const Import& import : imports) {
    whole += fmt::format("{}\n{}", import.callback->code.size(), import.callback->code);
  }
  return whole;
}

KernelSource source_of(const planner::Pass& pass, const Access& input, const Access& output) {
  const std::vector<Import> imports = imports_of(pass, input, output);
  std::string calls;
  for (const Import& import : imports) calls += text_of(import);
  const Shape& shape = pass.shape;
  const std::string_view real = pass.job.precision == Precision::float32 ? "float" : "double";
  const std::string name =
      fmt::format("fusefft_{}_{}", real, fmt::join(std::span(shape.lengths, shape.axis_count), "_"));
  const std::string text = fmt::format(
      R"(#include "kernels/pass.hpp"
namespace fusefft::kernel {{
namespace {{
struct Pass {{
  using Real = {};
  static constexpr Shape shape{{
      .threads = {}, .resident_blocks = {}, .points_in_flight = {}, .slots = {},
      .axis_count = {}, .lengths = {{{}}}, .line_axis_count = {},
      .part_of_long_axis = {}, .fold_period = {}, .rader = {},
      .input = {},
      .output = {},
      .digit_count = {}, .digits = {{{}}},
      .step_count = {}, .steps = {{{}}}}};
{}}};
}}
FUSEFFT_KERNEL(Pass::shape.threads, Pass::shape.resident_blocks) {}(FUSEFFT_BY_VALUE(Arguments<Pass::Real>) arguments) {{
  run_pass<Pass>(arguments);
}}
}}
)",
      real, shape.threads, shape.resident_blocks, shape.points_in_flight, shape.slots, shape.axis_count,
      fmt::join(shape.lengths, ", "), shape.line_axis_count, shape.part_of_long_axis, shape.fold_period, shape.rader,
      text_of(shape.input), text_of(shape.output), shape.digit_count, list_of(shape.digits, shape.digit_count),
      shape.step_count, list_of(shape.steps, shape.step_count), calls, name);
  return {.name = name,
          .text = text,
          .threads = shape.threads,
          .shared_bytes = pass.shared_bytes(),
          .resident_blocks = shape.resident_blocks,
          .imports = imports,
          .callback_shared_bytes = imports.empty() ? 0 : pass.job.callback_shared_bytes};
}

}  // namespace fusefft::gpu
