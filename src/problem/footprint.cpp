#include "problem/footprint.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace fusefft {

Footprint footprint(const Transform& transform, Side side) {
  const std::int64_t bytes = element_bytes(transform, side);
  Footprint result{.begin = 0, .end = bytes};
  for (const Axis& axis : stored_axes(transform, side)) {
    if (axis.length == 0) return {};
    const std::int64_t reach = (axis.length - 1) * stride_of(axis, side) * bytes;
    (reach < 0 ? result.begin : result.end) += reach;
  }
  return result;
}

bool is_nested(std::span<const Axis> axes, Side side) {
  std::vector<Axis> sorted(axes.begin(), axes.end());
  std::ranges::sort(sorted, {}, [&](const Axis& axis) { return std::abs(stride_of(axis, side)); });
  std::int64_t covered = 1;
  for (const Axis& axis : sorted) {
    const std::int64_t stride = std::abs(stride_of(axis, side));
    if (axis.length > 1 && stride < covered) return false;
    covered += (axis.length - 1) * stride;
  }
  return true;
}

bool entries_stay_apart(const Transform& transform) {
  if (transform.batch.empty()) return true;
  const std::int64_t input_bytes = element_bytes(transform, Side::input);
  const std::int64_t output_bytes = element_bytes(transform, Side::output);
  const auto coincides = [&](const Axis& axis) {
    return axis.input_stride * input_bytes == axis.output_stride * output_bytes;
  };
  if (!std::ranges::all_of(transform.batch, coincides)) return false;
  if (transform.kind == Kind::complex_to_complex && std::ranges::all_of(transform.axes, coincides)) return true;

  // Otherwise an entry is a set of rows, each wide enough for both sides, and all rows must be nested.
  Transform row = transform;
  row.batch.clear();
  std::vector<Axis> rows = transform.batch;
  if (std::ranges::all_of(std::span(transform.axes).subspan(1), coincides)) {
    rows.insert(rows.end(), transform.axes.begin() + 1, transform.axes.end());
    row.axes.resize(1);
  }
  const Footprint input = footprint(row, Side::input);
  const Footprint output = footprint(row, Side::output);
  for (Axis& axis : rows) axis.input_stride *= input_bytes;
  rows.push_back({.length = std::max(input.end, output.end) - std::min(input.begin, output.begin), .input_stride = 1});
  return is_nested(rows, Side::input);
}

}  // namespace fusefft
