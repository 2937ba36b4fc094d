#include "problem/route.hpp"

#include <algorithm>

#include "problem/footprint.hpp"

namespace fusefft {
namespace {

/// Axes `first` to `first + count` of a transform. An empty group only copies.
struct Group {
  std::size_t first = 0;
  std::size_t count = 0;
};

Leg make_leg(const Transform& whole, Group group, Place from, Place to) {
  const std::vector<Axis> axes = complex_axes(whole);
  const std::vector<std::int64_t> held = packed_strides(axes);
  const auto stride_in = [&](Place place, std::size_t axis) {
    return place == Place::holding ? held[axis]
                                   : stride_of(axes[axis], place == Place::input ? Side::input : Side::output);
  };
  Transform part{.kind = group.first == 0 && group.count > 0 ? whole.kind : Kind::complex_to_complex,
                 .precision = whole.precision,
                 .in_place = from == to || (whole.in_place && from != Place::holding && to != Place::holding),
                 .least_work_area = whole.least_work_area,
                 .input = from == Place::input ? whole.input : Passage{},
                 .output = to == Place::output ? whole.output : Passage{}};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const bool transformed = axis >= group.first && axis < group.first + group.count;
    (transformed ? part.axes : part.batch)
        .push_back({.length = transformed ? whole.axes[axis].length : axes[axis].length,
                    .input_stride = stride_in(from, axis),
                    .output_stride = stride_in(to, axis)});
  }
  if (part.axes.empty()) part.axes.push_back({.length = 1, .input_stride = 1, .output_stride = 1});
  part.batch = merge_axes(std::move(part.batch));
  return {.transform = std::move(part), .from = from, .to = to, .first_axis = group.first, .axis_count = group.count};
}

/// The first group leaves the input, the last reaches the output, and in between the data rests in `middle`.
std::vector<Leg> legs_through(const Transform& whole, const std::vector<Group>& groups, Place middle) {
  std::vector<Leg> legs;
  legs.reserve(groups.size());
  for (const Group& group : groups) {
    legs.push_back(make_leg(whole, group, legs.empty() ? Place::input : middle,
                            &group == &groups.back() ? Place::output : middle));
  }
  return legs;
}

}  // namespace

Route route(const Transform& transform, std::span<const int> group_sizes) {
  std::vector<Group> groups;
  std::size_t first = 0;
  for (const int size : group_sizes) {
    groups.push_back({.first = first, .count = static_cast<std::size_t>(size)});
    first += groups.back().count;
  }
  // A real output has no room for the complex values on the way, so only the input could hold them.
  const bool to_real = transform.kind == Kind::complex_to_real;
  if (to_real) std::ranges::reverse(groups);
  const bool input_has_room =
      transform.may_overwrite_input && transform.input.is_plain() && is_nested(complex_axes(transform), Side::input);
  if (groups.size() == 1 || (to_real ? input_has_room : transform.output.is_plain())) {
    std::vector<Leg> legs = legs_through(transform, groups, to_real ? Place::input : Place::output);
    const auto is_safe = [](const Leg& leg) { return !leg.transform.in_place || entries_stay_apart(leg.transform); };
    if (std::ranges::all_of(legs, is_safe)) return {.legs = std::move(legs)};
  }
  if (groups.size() == 1) groups.insert(to_real ? groups.begin() : groups.end(), Group{});
  return {.legs = legs_through(transform, groups, Place::holding),
          .holding_bytes = point_count(complex_axes(transform)) * complex_bytes(transform.precision)};
}

}  // namespace fusefft
