// The arrays that the steps of a pipeline read and write.
#pragma once

#include <cstdint>
#include <string_view>

#include <fusefft/operations.hpp>

#include "problem/footprint.hpp"
#include "problem/passage.hpp"
#include "support/fail.hpp"
#include "support/integers.hpp"

namespace fusefft::pipeline {

enum class Slot { input, output, first_holding, second_holding };

constexpr bool is_holding(Slot slot) { return slot != Slot::input && slot != Slot::output; }

struct Operand {
  Slot slot = Slot::input;
  Shape shape = {};
  Shape strides = {};
  Shape factor_strides = {};  ///< Empty if it has no factors.
  Shape numbers = {};         ///< Of the dimensions, as the caller counts them.
  Shape origins = {};         ///< Where a step starts along each dimension of its batch.
  Staging staging = {};       ///< All that does not depend on how a step goes through the array.

  bool is_real() const { return staging.stages.is_real; }
  /// True if its elements are just numbers of the plan's precision.
  bool is_plain() const;
  Spread spread() const;
  Footprint footprint() const { return spread().footprint(); }
};

/// The caller of `design` says what it was that could not be planned.
template <class... Values>
[[noreturn]] void refuse(std::format_string<const Values&...> reason, const Values&... values) {
  fail(ErrorCode::invalid_argument, reason, values...);
}

Shape concatenated(Shape outer, const Shape& inner);

/// @throws Error  Unless all are from `least` up, and they are within the limits together.
void check_lengths(const Shape& lengths, std::string_view name, std::int64_t least);

/// The same part of an axis of `points`, with its length filled in.
/// @throws Error  If it is not within them.
Part checked_part(Part part, std::int64_t points, std::size_t axis, std::string_view side);

/// The strides of a packed array that is broadcast to `target`: 0 where it repeats.
Shape broadcast_strides(const Shape& shape, const Shape& target);

/// Packed.
Operand plain_operand(Slot slot, const Shape& shape, bool is_real, Precision precision);

/// @throws Error  If the stages do not suit the array.
Operand loaded(const Load& load, const Shape& shape, bool is_real, Precision precision);
Operand stored(const Store& store, const Shape& shape, bool has_real_values, Precision precision);

/// The same memory, with no factors and no form.
Operand unadorned(Operand operand);

}  // namespace fusefft::pipeline
