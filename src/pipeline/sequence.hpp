// Steps that run one after another, with arrays in the work area between them.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "pipeline/step.hpp"
#include "problem/backend.hpp"

namespace fusefft::pipeline {

struct Sequence {
  std::vector<Step> steps = {};
  std::array<std::int64_t, 2> holding_bytes = {};
  /// If more than 1, the length of batch axis `outer` of every step, and of the first dimension above 1 of every array
  /// that is held. The sequence may then take a part of it at a time.
  std::int64_t entries = 1;
  std::size_t outer = 0;

  /// For steps and arrays that all start with this batch.
  static Sequence over(const Shape& batch);

  /// A packed array for the next step to write, which stays until the step after that has run.
  /// @param alignment  In elements, of its rows.
  Operand hold(const Shape& shape, bool is_real, Precision precision, std::int64_t alignment = 1);
};

/// The one that is predicted to be fastest, and its place among them.
/// @throws Error  If the back end declines them all.
std::pair<Blueprint, std::size_t> plan_fastest(Backend& backend, const std::vector<Sequence>& sequences);

}  // namespace fusefft::pipeline
