#include "gpu/stage_source.hpp"

#include <span>
#include <utility>

#include "support/text.hpp"

namespace fusefft::gpu {
namespace {

std::string_view function_of(Side side) { return side == Side::input ? "load" : "store"; }

std::string text_of(const kernel::Dimension& along) {
  return formatted("{{{}, {{{}, {}}}, {{{}, {}}}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}}", along.number,
                   along.point.shift, along.point.bits, along.frame.shift, along.frame.bits, along.hop, along.origin,
                   along.period, along.start, along.end, along.is_bounded, along.least_extent, along.most_extent,
                   along.stride, along.factor_stride);
}

std::string text_of(const kernel::Stages& stages) {
  std::string others;
  for (const kernel::Dimension& other : std::span(stages.others, stages.other_count)) others += text_of(other) + ", ";
  const kernel::Fold& fold = stages.fold;
  return formatted(
      R"({{
        .format = Format{{{}}}, .is_real = {}, .has_real_values = {}, .factors = Multiplier{{{}}},
        .weights = Multiplier{{{}}}, .conjugates = {}, .form = Form{{{}}}, .sums = {},
        .fold = {{Fold::Kind{{{}}}, {{{}, {}}}, {{{}, {}}}, {}, {}, {}}},
        .main = {},
        .other_count = {}, .others = {{{}}}}})",
      std::to_underlying(stages.format), stages.is_real, stages.has_real_values, std::to_underlying(stages.factors),
      std::to_underlying(stages.weights), stages.conjugates, std::to_underlying(stages.form), stages.sums,
      std::to_underlying(fold.kind), fold.a.first, fold.a.step, fold.b.first, fold.b.step, fold.turn, fold.sign,
      fold.frame_points, text_of(stages.main), stages.other_count, others);
}

std::string pointer_to(std::string_view type) { return formatted("PointerTo<{}>", type.empty() ? "void" : type); }

std::string text_of(const Parameter& parameter) {
  const std::string type = parameter.is_pointer ? pointer_to(parameter.type) : std::string(parameter.type);
  return formatted(", code_argument<{}>(arguments, {})", type, parameter.offset);
}

/// @param value  With its comma, if the code takes one.
std::string call_of(const Code& code, Side side, std::string_view value) {
  if (code.linked) {
    return formatted("::{}(array.address, at.offset{}, array.callback_info, nullptr)", code.linked->name, value);
  }
  std::string arguments;
  for (const Parameter& parameter : code.parameters) arguments += text_of(parameter);
  return formatted("\n#line 1 \"the call of {0}\"\n::fusefft_{0}::{0}({1}{{array.address}}, at{2}{3})",
                   function_of(side), pointer_to(code.array_type), value, arguments);
}

std::string caller_of(const Staging& staging, Side side, std::string_view element) {
  if (staging.stages.format != kernel::Format::code) return {};
  if (side == Side::input) {
    return formatted(
        R"(    static FUSEFFT_INLINE {} load(const Array& array, const Element& at, const StageArguments& arguments) {{
      return {};
    }}
)",
        element, call_of(staging.code, side, ""));
  }
  return formatted(
      R"(    static FUSEFFT_INLINE void store(const Array& array, const Element& at, Complex<Real> value,
                                     const StageArguments& arguments) {{
      {};
    }}
)",
      call_of(staging.code, side, staging.stages.is_real ? ", value.re" : formatted(", bit_cast<{}>(value)", element)));
}

}  // namespace

std::string side_of_pass(const Staging& staging, Side side, std::string_view element) {
  return formatted("  struct {} {{\n    static constexpr Stages stages{};\n{}  }};\n",
                   side == Side::input ? "Input" : "Output", text_of(staging.stages),
                   caller_of(staging, side, element));
}

std::string user_source(const Staging& staging, Side side) {
  if (staging.code.source.empty()) return {};
  return formatted(R"(namespace fusefft_{0} {{
using fusefft::kernel::Element;
#line 1 "{0} code"
{1}

#line 1 "after the {0} code"
}}
)",
                   function_of(side), staging.code.source);
}

}  // namespace fusefft::gpu
