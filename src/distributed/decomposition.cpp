#include "distributed/decomposition.hpp"

#include <algorithm>
#include <numeric>

#include "problem/transform.hpp"

namespace fusefft::distributed {

Order natural_order(std::size_t rank) {
  Order order(rank);
  std::ranges::iota(order, 0);
  return order;
}

Box part_of(Box box, int axis, std::int64_t number, std::int64_t count) {
  const std::int64_t length = box.length(axis);
  const std::int64_t origin = box.start[axis];
  const auto start_of = [&](std::int64_t part) {
    return origin + length / count * part + std::min(part, length % count);
  };
  box.start[axis] = start_of(number);
  box.end[axis] = start_of(number + 1);
  return box;
}

Box intersection(Box first, const Box& second) {
  for (std::size_t axis = 0; axis < first.start.size(); ++axis) {
    first.start[axis] = std::max(first.start[axis], second.start[axis]);
    first.end[axis] = std::min(first.end[axis], second.end[axis]);
  }
  return first;
}

Box Decomposition::box(const Cut& cut, int rank) const {
  const Box slab = part_of(whole(), cut.row_axis, rank / columns, rows);
  return cut.column_axis < 0 ? slab : part_of(slab, cut.column_axis, rank % columns, columns);
}

Shape Array::strides() const {
  Shape strides(order.size());
  std::int64_t stride = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    strides[*axis] = stride;
    stride *= box.length(*axis);
  }
  return strides;
}

std::int64_t Array::offset_of(const Box& inner) const {
  const Shape steps = strides();
  std::int64_t offset = 0;
  for (const int axis : order) offset += (inner.start[axis] - box.start[axis]) * steps[axis];
  return offset;
}

Block block_between(const Box& piece, const Array& from, const Array& to, std::int64_t element_bytes) {
  const Shape from_strides = from.strides();
  const Shape to_strides = to.strides();
  std::vector<Axis> axes{{element_bytes, 1, 1}};
  for (const int axis : from.order)
    axes.push_back({piece.length(axis), from_strides[axis] * element_bytes, to_strides[axis] * element_bytes});
  axes = merge_axes(std::move(axes));
  axes.resize(3);
  return {
      from.offset_of(piece) * element_bytes, to.offset_of(piece) * element_bytes, axes[0].length, {axes[1], axes[2]}};
}

}  // namespace fusefft::distributed
