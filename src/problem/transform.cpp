#include "problem/transform.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace fusefft {

std::int64_t weight_bytes(const Transform& transform) {
  const auto count = [](const Passage& passage) { return passage.staging ? passage.staging->weight_count : 0; };
  return (count(transform.input) + count(transform.output)) * complex_bytes(transform.precision);
}

std::int64_t point_count(std::span<const Axis> axes) {
  std::int64_t count = 1;
  for (const Axis& axis : axes) count *= axis.length;
  return count;
}

std::vector<Axis> stored_axes(const Transform& transform, Side side) {
  std::vector<Axis> axes = transform.axes;
  if (transform.kind != Kind::complex_to_complex && !is_real(transform.kind, side)) {
    axes.front().length = halved(axes.front().length);
  }
  axes.insert(axes.end(), transform.batch.begin(), transform.batch.end());
  return axes;
}

std::vector<Axis> complex_axes(const Transform& transform) {
  return stored_axes(transform, is_real(transform.kind, Side::output) ? Side::input : Side::output);
}

std::vector<std::int64_t> packed_strides(std::span<const Axis> axes) {
  std::vector<std::size_t> order(axes.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t axis) { return std::abs(axes[axis].output_stride); });
  std::vector<std::int64_t> strides(axes.size());
  std::int64_t stride = 1;
  for (const std::size_t axis : order) {
    strides[axis] = stride;
    stride *= axes[axis].length;
  }
  return strides;
}

std::vector<Axis> merge_axes(std::vector<Axis> axes) {
  std::erase_if(axes, [](const Axis& axis) { return axis.length == 1; });
  std::ranges::stable_sort(axes, {}, [](const Axis& axis) { return std::abs(axis.output_stride); });
  std::vector<Axis> merged;
  for (const Axis& axis : axes) {
    const bool continues = !merged.empty() && axis.input_stride == merged.back().input_stride * merged.back().length &&
                           axis.output_stride == merged.back().output_stride * merged.back().length;
    if (continues) {
      merged.back().length *= axis.length;
    } else {
      merged.push_back(axis);
    }
  }
  return merged;
}

Transform with_outer_length(Transform transform, std::int64_t length) {
  transform.batch.back().length = length;
  if (length == 1) transform.batch.pop_back();
  return transform;
}

}  // namespace fusefft
