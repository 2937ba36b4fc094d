#include "problem/validate.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <regex>

#include "support/fail.hpp"

namespace fusefft {
namespace {

std::vector<Axis> all_axes(const Layout& layout) {
  std::vector<Axis> axes = layout.axes;
  axes.insert(axes.end(), layout.batch.begin(), layout.batch.end());
  return axes;
}

std::string describe(Kind kind, Precision precision, const Layout& layout) {
  const auto lengths = [](const std::vector<Axis>& axes) {
    std::string text;
    for (const Axis& axis : axes) text += formatted("{}{}", text.empty() ? "" : "x", axis.length);
    return text;
  };
  return formatted("{} {}-to-{} transform{}{}{}{}", precision == Precision::float32 ? "float32" : "float64",
                   is_real(kind, Side::input) ? "real" : "complex", is_real(kind, Side::output) ? "real" : "complex",
                   layout.axes.empty() ? "" : " of ", lengths(layout.axes), layout.batch.empty() ? "" : ", batch ",
                   lengths(layout.batch));
}

void check_sizes(Kind kind, Precision precision, const Layout& layout) {
  const auto refuse = [&](ErrorCode code, std::string_view reason) {
    fail(code, "cannot plan a {}: {}", describe(kind, precision, layout), reason);
  };
  if (layout.axes.empty()) refuse(ErrorCode::invalid_argument, "it has no axis to transform. Give at least one.");
  if (std::ranges::any_of(layout.axes, [](const Axis& axis) { return axis.length < 1; })) {
    refuse(ErrorCode::invalid_size, "a transform needs points. Make every length at least 1.");
  }
  if (std::ranges::any_of(layout.batch, [](const Axis& axis) { return axis.length < 0; })) {
    refuse(ErrorCode::invalid_size, "a batch length is negative. Make it 0 or more.");
  }
  double points = 1;
  double reach = 0;
  for (const Axis& axis : all_axes(layout)) {
    const double length = std::max(1.0, static_cast<double>(axis.length));
    points *= length;
    reach += (length - 1) * std::max(std::abs(static_cast<double>(axis.input_stride)),
                                     std::abs(static_cast<double>(axis.output_stride)));
  }
  if (points > most_points) refuse(ErrorCode::invalid_size, "it has over 2^40 points in all. Split the batch.");
  if (reach > farthest_element) {
    refuse(ErrorCode::invalid_size, "its strides reach past 2^56 elements. Check that they count elements.");
  }
}

void check_access(const Problem& problem, const Access& access, std::string_view side) {
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorCode::invalid_argument, "cannot plan a {}: its {} {}", describe(problem), side, reason);
  };
  const bool narrow = access.storage != Storage::full;
  if ((narrow && access.is_indirect()) || (access.callback && access.relay)) {
    refuse("has more than one of 16-bit storage, a callback and a relay. Choose one.");
  }
  if (access.storage == Storage::int8 || access.storage == Storage::int16) refuse("has integers. Use a Pipeline.");
  if (narrow && problem.precision != Precision::float32) refuse("has 16 bits, which go with float32 arithmetic only.");
  if (!access.callback) return;
  if (!is_function_name(access.callback->name)) {
    refuse(formatted("callback is named \"{:.80}\", which is no C++ function name. Give the name as the source has it.",
                     access.callback->name));
  }
  constexpr int most_shared_bytes = 16 << 10;
  if (access.callback->most_shared_bytes < 0 || access.callback->most_shared_bytes > most_shared_bytes) {
    refuse("callback may have from 0 to 16 KiB of shared memory.");
  }
}

}  // namespace

bool outputs_collide(const std::vector<Axis>& axes) {
  for (std::size_t first = 0; first < axes.size(); ++first) {
    if (axes[first].length == 1) continue;
    const std::int64_t stride = std::abs(axes[first].output_stride);
    if (stride == 0) return true;
    for (std::size_t second = 0; second < first; ++second) {
      const std::int64_t other = std::abs(axes[second].output_stride);
      const std::int64_t common = std::gcd(stride, other);
      if (other != 0 && other / common < axes[first].length && stride / common < axes[second].length) return true;
    }
  }
  return false;
}

bool is_function_name(const std::string& name) {
  constexpr std::size_t longest_name = 1024;
  return name.size() <= longest_name && std::regex_match(name, std::regex(R"([A-Za-z_]\w*(::[A-Za-z_]\w*)*)"));
}

Transform simplify(Kind kind, Precision precision, const Layout& layout) {
  Transform transform{.kind = kind, .precision = precision, .axes = {layout.axes.rbegin(), layout.axes.rend()}};
  const bool empty = point_count(layout.batch) == 0;
  transform.batch = empty ? std::vector<Axis>{{.length = 0}} : merge_axes(layout.batch);

  const auto is_unit = [](const Axis& axis) { return axis.length == 1; };
  auto& axes = transform.axes;
  const std::ptrdiff_t pinned = kind == Kind::complex_to_complex ? 0 : 1;  // the halved axis stays, even of length 1
  axes.erase(std::remove_if(axes.begin() + pinned, axes.end(), is_unit), axes.end());
  std::ranges::stable_sort(axes.begin() + pinned, axes.end(), {},
                           [](const Axis& axis) { return std::abs(axis.output_stride); });
  if (axes.empty()) axes.emplace_back();
  if (is_unit(axes.front())) axes.front() = {.length = 1, .input_stride = 1, .output_stride = 1};
  return transform;
}

std::string describe(const Problem& problem) {
  return describe(problem.kind, problem.precision, problem.out_of_place.value_or(problem.in_place.value_or(Layout{})));
}

std::vector<Transform> validate(const Problem& problem, const Options& options) {
  check_access(problem, problem.input, "input");
  check_access(problem, problem.output, "output");
  std::vector<Transform> transforms;
  for (const bool in_place : {false, true}) {
    const std::optional<Layout>& layout = in_place ? problem.in_place : problem.out_of_place;
    if (!layout) continue;
    check_sizes(problem.kind, problem.precision, *layout);
    Transform transform = simplify(problem.kind, problem.precision, *layout);
    if (point_count(transform.batch) > 0 && outputs_collide(stored_axes(transform, Side::output))) {
      fail(ErrorCode::invalid_argument,
           "cannot plan a {}: its output strides put two results at one address. Spread them so that each axis steps "
           "over the ones inside it.",
           describe(problem.kind, problem.precision, *layout));
    }
    transform.in_place = in_place;
    transform.may_overwrite_input = options.may_overwrite_input || in_place;
    transform.least_work_area = options.least_work_area;
    transform.input = {problem.input};
    transform.output = {problem.output};
    transforms.push_back(std::move(transform));
  }
  if (transforms.empty()) {
    fail(ErrorCode::invalid_argument, "cannot plan a problem with no layout. Set out_of_place, in_place or both.");
  }
  return transforms;
}

Problem Problem::packed(Kind kind, Precision precision, const std::vector<std::int64_t>& lengths, std::int64_t batch) {
  Layout shape;
  for (const std::int64_t length : lengths) shape.axes.push_back({.length = length});
  if (batch != 1) shape.batch.push_back({.length = batch});
  check_sizes(kind, precision, shape);

  const auto with_row = [&](std::int64_t reals) {
    const std::int64_t complexes = kind == Kind::complex_to_complex ? lengths.back() : halved(lengths.back());
    Axis next{.input_stride = is_real(kind, Side::input) ? reals : complexes,
              .output_stride = is_real(kind, Side::output) ? reals : complexes};
    Layout layout = shape;
    layout.axes.back() = {.length = lengths.back(), .input_stride = 1, .output_stride = 1};
    const auto nest = [&](Axis& axis) {
      axis = {.length = axis.length, .input_stride = next.input_stride, .output_stride = next.output_stride};
      next.input_stride *= axis.length;
      next.output_stride *= axis.length;
    };
    std::for_each(layout.axes.rbegin() + 1, layout.axes.rend(), nest);
    std::ranges::for_each(layout.batch, nest);
    return layout;
  };
  return {.kind = kind,
          .precision = precision,
          .out_of_place = with_row(lengths.back()),
          .in_place = with_row(2 * halved(lengths.back()))};
}

}  // namespace fusefft
