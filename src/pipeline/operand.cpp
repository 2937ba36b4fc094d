#include "pipeline/operand.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "problem/validate.hpp"
#include "support/text.hpp"

namespace fusefft::pipeline {
namespace {

using kernel::Format;
using kernel::Multiplier;

// Kernels cannot include the public headers, so they have these two in the same order.
static_assert(static_cast<Format>(Storage::int16) == Format::int16);
static_assert(static_cast<kernel::Form>(Form::decibels) == kernel::Form::decibels);

int bytes_of(Storage storage, bool is_real, Precision precision) {
  int bytes = storage == Storage::int8 ? 1 : 2;
  if (storage == Storage::full) bytes = static_cast<int>(complex_bytes(precision) / 2);
  return is_real ? bytes : 2 * bytes;
}

void set_strides(Operand& operand, const Shape& strides, std::string_view side) {
  if (strides.empty()) return;
  if (strides.size() != operand.shape.size()) {
    refuse("its {} has the shape ({}), but {} strides. Give one for each dimension.", side, joined(operand.shape, ", "),
           strides.size());
  }
  double reach = 0;
  for (std::size_t index = 0; index < strides.size(); ++index) {
    reach += static_cast<double>(operand.shape[index]) * std::abs(static_cast<double>(strides[index]));
  }
  if (reach > farthest_element)
    refuse("its {} strides reach past 2^56 elements. Check that they count elements.", side);
  operand.strides = strides;
}

void set_factors(Operand& operand, const Factors& factors, std::string_view side) {
  if (factors.shape.empty()) return;
  const auto fits = [](std::int64_t own, std::int64_t other) { return own == 1 || own == other; };
  if (factors.shape.size() > operand.shape.size() ||
      !std::equal(factors.shape.rbegin(), factors.shape.rend(), operand.shape.rbegin(), fits)) {
    refuse("factors of the shape ({}) cannot be broadcast to its {}, of ({}). Make each length that or 1.",
           joined(factors.shape, ", "), side, joined(operand.shape, ", "));
  }
  if (factors.is_complex && operand.staging.stages.has_real_values) {
    refuse("its {} is real, and so must the factors be.", side);
  }
  operand.factor_strides = broadcast_strides(factors.shape, operand.shape);
  operand.staging.stages.factors = factors.is_complex ? Multiplier::complex : Multiplier::real;
}

void set_code(Operand& operand, const Code& code, bool has_callable, std::string_view side) {
  if (!code.source.empty() && code.linked) refuse("its {} has both source and linked code. Choose one.", side);
  if (code.linked && (!is_function_name(code.linked->name) || code.linked->most_shared_bytes != 0)) {
    refuse("the linked code of its {} needs the name of a C++ function, and can have no shared memory.", side);
  }
  operand.staging.code = code;
  if (code.source.empty() && !code.linked && !has_callable) return;
  if (operand.staging.stages.format != Format::full) {
    refuse("its {} has code, which does all reading or writing itself. Leave the storage as it is.", side);
  }
  operand.staging.stages.format = Format::code;
}

/// What a `Load` and a `Store` have in common.
void equip(Operand& operand, const auto& stages, Precision precision, std::string_view side) {
  if (operand.shape.size() > kernel::most_dimensions) refuse("its {} has over 8 dimensions. Join some.", side);
  operand.staging.stages.format = static_cast<Format>(stages.storage);
  operand.staging.element_bytes = bytes_of(stages.storage, operand.is_real(), precision);
  set_strides(operand, stages.strides, side);
  set_factors(operand, stages.factors, side);
  set_code(operand, stages.code, static_cast<bool>(stages.callable), side);
}

}  // namespace

bool Operand::is_plain() const {
  const kernel::Stages& stages = staging.stages;
  return stages.format == Format::full && stages.factors == Multiplier::none && stages.form == kernel::Form::value &&
         !stages.conjugates;
}

Spread Operand::spread() const {
  std::vector<Axis> axes(shape.size());
  for (std::size_t index = 0; index < shape.size(); ++index) axes[index] = {shape[index], strides[index]};
  return {std::move(axes), staging.element_bytes};
}

Shape concatenated(Shape outer, const Shape& inner) {
  outer.insert(outer.end(), inner.begin(), inner.end());
  return outer;
}

void check_lengths(const Shape& lengths, std::string_view name, std::int64_t least) {
  if (least > 0 && lengths.empty()) refuse("its {} has no axis. Give at least one.", name);
  double points = 1;
  for (const std::int64_t length : lengths) {
    if (length < least) {
      fail(ErrorCode::invalid_size, "its {} has a length of {}. Make every length at least {}.", name, length, least);
    }
    points *= std::max(1.0, static_cast<double>(length));
  }
  if (points > most_points) fail(ErrorCode::invalid_size, "its {} has over 2^40 points. Split it.", name);
}

Part checked_part(Part part, std::int64_t points, std::size_t axis, std::string_view side) {
  if (part.start < 0 || part.start >= points || part.length < 0 || part.length > points - part.start) {
    refuse("axis {} of its {} has {} points, so it has no part of {} from {} on.", axis, side, points, part.length,
           part.start);
  }
  if (part.length == 0) part.length = points - part.start;
  return part;
}

Shape broadcast_strides(const Shape& shape, const Shape& target) {
  Shape strides(target.size());
  std::int64_t stride = 1;
  for (std::size_t back = 1; back <= shape.size(); ++back) {
    const std::int64_t length = shape[shape.size() - back];
    if (length == target[target.size() - back]) strides[target.size() - back] = stride;
    stride *= std::max<std::int64_t>(length, 1);
  }
  return strides;
}

Operand plain_operand(Slot slot, const Shape& shape, bool is_real, Precision precision) {
  check_lengths(shape, is_holding(slot) ? "work" : "data", 0);
  Shape numbers(shape.size());
  std::ranges::iota(numbers, 0);
  return {.slot = slot,
          .shape = shape,
          .strides = broadcast_strides(shape, shape),
          .numbers = numbers,
          .origins = Shape(shape.size()),
          .staging = {.stages = {.is_real = is_real, .has_real_values = is_real},
                      .element_bytes = bytes_of(Storage::full, is_real, precision)}};
}

Operand loaded(const Load& load, const Shape& shape, bool is_real, Precision precision) {
  Operand operand = plain_operand(Slot::input, shape, is_real, precision);
  operand.staging.load = load.callable;
  equip(operand, load, precision, "input");
  return operand;
}

Operand stored(const Store& store, const Shape& shape, bool has_real_values, Precision precision) {
  if (store.storage == Storage::int8 || store.storage == Storage::int16) {
    refuse("integers can be read, but not written. Store floats, or round them in your own code.");
  }
  Operand operand = plain_operand(Slot::output, shape, has_real_values || store.form != Form::value, precision);
  operand.staging.stages.has_real_values = has_real_values;
  operand.staging.stages.form = static_cast<kernel::Form>(store.form);
  operand.staging.store = store.callable;
  equip(operand, store, precision, "output");

  std::vector<Axis> axes(shape.size());
  for (std::size_t index = 0; index < shape.size(); ++index) axes[index] = {shape[index], 0, operand.strides[index]};
  if (product(shape) > 0 && outputs_collide(axes)) {
    refuse(
        "its output strides put two results at one address. Spread them so that each steps over the ones inside it.");
  }
  return operand;
}

Operand unadorned(Operand operand) {
  kernel::Stages& stages = operand.staging.stages;
  stages.factors = Multiplier::none;
  stages.form = kernel::Form::value;
  stages.has_real_values = stages.is_real;
  operand.factor_strides.clear();
  return operand;
}

}  // namespace fusefft::pipeline
