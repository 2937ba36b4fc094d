#include "gpu/kernel_source.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "gpu/stage_source.hpp"
#include "kernels/chirp_arguments.hpp"
#include "kernels/general_arguments.hpp"
#include "support/text.hpp"

namespace fusefft::gpu {
namespace {

using kernel::Shape;

template <class Enum, std::size_t Count>
std::string_view name_of(Enum value, const std::array<std::string_view, Count>& names) {
  return names.at(static_cast<std::size_t>(value));
}

std::string text_of(const kernel::Port& port) {
  return formatted(
      "{{Values::{}, Medium::{}, Domain::{}, {}, {}, {}, {}, {}, {{{}}}, {}, {}}}",
      name_of<kernel::Values, 3>(port.values, {"complex", "real", "half_spectrum"}),
      name_of<kernel::Medium, 6>(port.medium, {"plain", "shared_sectors", "float16", "bfloat16", "callback", "staged"}),
      name_of<kernel::Domain, 2>(port.domain, {"signal", "spectrum"}), port.inner, port.last_use, port.twiddle,
      port.chirp, port.reach, joined(port.strides, ", "), port.element_bytes, port.row_elements);
}

std::string text_of(const kernel::Digit& digit) {
  return formatted("{{{}, {}, {}, {}, {}, {}, {}}}", digit.axis, digit.radix, digit.real, digit.signal_weight,
                   digit.spectrum_weight, digit.pitch, digit.twiddles);
}

std::string text_of(const kernel::Timetable& plan) {
  return formatted("Timetable{{{}, {}, {}, {}, {{{}}}, {{{}}}}}", plan.rounds_per_slab, plan.lag, plan.ring_slabs,
                   plan.slab_elements, joined(plan.tiles_per_round, ", "), joined(plan.lines_per_slab, ", "));
}

std::string text_of(const kernel::Step& step) {
  return formatted("{{Operation::{}, {}, {{{}}}}}",
                   name_of<kernel::Operation, 4>(step.operation, {"split", "merge", "convolve", "copy"}), step.digit,
                   joined(step.lanes, ", "));
}

template <class Item>
std::string list_of(const Item* items, int count) {
  std::string text;
  for (const Item& item : std::span(items, count)) text += formatted("\n          {},", text_of(item));
  return text;
}

/// The member of `Pass` that calls it.
std::string text_of(const Import& import) {
  if (!import.stores) {
    return formatted(R"(  static FUSEFFT_INLINE auto load(void* data, Index offset, void* info, void* shared) {{
    return ::{}(data, offset, info, shared);
  }}
)",
                     import.callback->name);
  }
  return formatted(
      R"(  static FUSEFFT_INLINE void store(void* data, Index offset, auto value, void* info, void* shared) {{
    ::{}(data, offset, bit_cast<{}>(value), info, shared);
  }}
)",
      import.callback->name, import.element);
}

/// The members of a `Pass` for one of its ports. Adds what they need to the source.
std::string equip_port(const planner::Pass& pass, Side side, const Passage& passage, KernelSource& source) {
  const kernel::Port& port = side == Side::input ? pass.shape.input : pass.shape.output;
  const auto element = [&](bool real) -> std::string_view {
    if (pass.job.precision == Precision::float32) return real ? "float" : "float2";
    return real ? "double" : "double2";
  };
  if (port.medium == kernel::Medium::callback) {
    source.callback_shared_bytes = pass.job.callback_shared_bytes;
    source.may_read_early = source.has_user_code = true;
    return text_of(source.imports.emplace_back(
        Import{passage.callback, side == Side::output, element(port.values == kernel::Values::real)}));
  }
  if (port.medium != kernel::Medium::staged) return {};
  const Staging& staging = *(side == Side::input ? pass.job.input_staging : pass.job.output_staging);
  const std::string_view type = element(staging.stages.is_real);
  if (staging.stages.format == kernel::Format::code) source.has_user_code = true;
  if (staging.code.linked) source.imports.push_back({staging.code.linked, side == Side::output, type});
  if (staging.stages.format == kernel::Format::code) source.may_read_early = true;
  source.text += user_source(staging, side);
  return side_of_pass(staging, side, type);
}

std::string text_of(const planner::Pass& pass, std::string_view name, std::string_view real, std::string_view calls) {
  const Shape& shape = pass.shape;
  const kernel::Cluster& cluster = shape.cluster;
  return formatted(
      R"(struct {} {{
  using Real = {};
  static constexpr Shape shape{{
      .threads = {}, .resident_blocks = {}, .points_in_flight = {}, .slots = {},
      .meeting = Meeting::{}, .cluster = {{{}, {}, {}, {}, {}, {}}},
      .axis_count = {}, .lengths = {{{}}}, .line_axis_count = {}, .may_lack_lines = {},
      .part_of_long_axis = {}, .fold_period = {}, .rader = {}, .filter_rows = FilterRows::{},
      .input = {},
      .output = {},
      .digit_count = {}, .digits = {{{}}},
      .step_count = {}, .steps = {{{}}}}};
{}}};
)",
      name, real, shape.threads, shape.resident_blocks, shape.points_in_flight, shape.slots,
      name_of<kernel::Meeting, 3>(shape.meeting, {"none", "cluster", "cache"}), cluster.blocks, cluster.width,
      cluster.lines, cluster.inbox_lines, cluster.line_pitch, cluster.point_pitch, shape.axis_count,
      joined(shape.lengths, ", "), shape.line_axis_count, shape.may_lack_lines, shape.part_of_long_axis,
      shape.fold_period, shape.rader, name_of<kernel::FilterRows, 3>(shape.filter_rows, {"one", "shared", "own"}),
      text_of(shape.input), text_of(shape.output), shape.digit_count, list_of(shape.digits, shape.digit_count),
      shape.step_count, list_of(shape.steps, shape.step_count), calls);
}

}  // namespace

std::string KernelSource::identity() const {
  std::string whole = formatted("{}\n{}", callback_shared_bytes, text);
  for (const Import& import : imports) {
    whole += formatted("{}\n{}", import.callback->code.size(), import.callback->code);
  }
  return whole;
}

KernelSource general_source(Precision precision, int largest_radix, int shared_bytes) {
  const std::string_view real = precision == Precision::float32 ? "float" : "double";
  const int threads = kernel::most_general_threads(largest_radix, static_cast<int>(complex_bytes(precision) / 2));
  const std::string name = formatted("fusefft_general_{}_{}", real, largest_radix);
  return {.name = name,
          .text = formatted(R"(#include "kernels/general.hpp"
namespace fusefft::kernel {{
using Launch = LaunchArguments<GeneralArguments<{}>, 1>;
FUSEFFT_KERNEL({}, 1) {}(FUSEFFT_BY_VALUE(Launch) launch) {{
  run_general<{}>(launch.passes[0]);
}}
}}
)",
                            real, threads, name, largest_radix),
          .threads = threads,
          .shared_bytes = shared_bytes,
          .is_built_in = true};
}

KernelSource chirp_source() {
  return {.name = "fusefft_chirp",
          .text = R"(#include "kernels/chirp.hpp"
namespace fusefft::kernel {
FUSEFFT_KERNEL(chirp_threads, 1) fusefft_chirp(FUSEFFT_BY_VALUE(ChirpArguments) arguments) { run_chirp(arguments); }
}
)",
          .threads = kernel::chirp_threads,
          .is_built_in = true};
}

std::vector<KernelSource> built_in_sources() {
  std::vector<KernelSource> sources;
  // The slowest to compile come first.
  for (const int radix : kernel::general_radices | std::views::reverse) {
    for (const Precision precision : {Precision::float32, Precision::float64})
      sources.push_back(general_source(precision, radix));
  }
  sources.push_back(chirp_source());
  return sources;
}

KernelSource source_of(const planner::Trip& trip, const Passage& input, const Passage& output) {
  const Shape& shape = trip.first_shape();
  const std::string_view real = trip.passes.front().job.precision == Precision::float32 ? "float" : "double";
  const std::string_view form = name_of<kernel::Meeting, 3>(shape.meeting, {"pass", "cluster", "chain"});
  KernelSource source{.name = formatted("fusefft_{}_{}", form, real),
                      .text = formatted("#include \"kernels/{}.hpp\"\n", form),
                      .threads = shape.threads,
                      .shared_bytes = trip.shared_bytes(),
                      .resident_blocks = shape.resident_blocks,
                      .cluster_blocks = shape.cluster.blocks};
  std::string definitions;
  std::vector<std::string> names;
  for (const planner::Pass& pass : trip.passes) {
    std::string calls = equip_port(pass, Side::input, input, source);
    calls += equip_port(pass, Side::output, output, source);
    if (pass.job.method == planner::Method::filter) source.may_read_early = true;
    names.push_back(formatted("Pass{}", names.size() + 1));
    definitions += text_of(pass, names.back(), real, calls);
    source.name += formatted("_{}", joined(std::span(pass.shape.lengths, pass.shape.axis_count), "x"));
  }
  if (shape.meeting == kernel::Meeting::cache) names.insert(names.begin(), text_of(trip.timetable));
  source.text += formatted(R"(namespace fusefft::kernel {{
namespace {{
{1}using Launch = LaunchArguments<{8}Arguments<{2}>, {3}>;
}}
FUSEFFT_KERNEL({4}, {5}) {6}(FUSEFFT_BY_VALUE(Launch) launch) {{
  run_{0}<{7}>(launch);
}}
}}
)",
                           form, definitions, real, trip.passes.size(), shape.threads, shape.resident_blocks,
                           source.name, joined(names, ", "), input.staging || output.staging ? "Staged" : "");
  return source;
}

}  // namespace fusefft::gpu
