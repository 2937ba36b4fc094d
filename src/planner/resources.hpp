#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "planner/gpu_model.hpp"

namespace fusefft::planner {

/// Gives the result of a search for tiles, which `search` would compute and which `key` alone decides. If it gives
/// none, the planner goes on with general kernels.
using Memo =
    std::function<std::optional<std::string>(const std::string& key, const std::function<std::string()>& search)>;

/// What a schedule may use. None of it beyond the GPU's model changes a bit of the result.
struct Resources : GpuModel {
  Resources(GpuModel gpu) : GpuModel(std::move(gpu)) {}

  /// Each pass is then a launch of a general kernel, and nothing is searched.
  bool has_only_general_kernels = false;
  bool may_chain = true;
  Memo memo = {};
};

}  // namespace fusefft::planner
