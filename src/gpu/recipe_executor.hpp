#pragma once

#include <memory>

#include "gpu/device.hpp"
#include "gpu/tables.hpp"
#include "planner/recipe.hpp"
#include "problem/executor.hpp"

namespace fusefft::gpu {

/// Compiles a recipe's kernels, in parallel, and builds its tables. The device must outlive the result.
/// @param owner  As in `KernelSource`.
std::shared_ptr<const Executor> make_executor(const planner::Recipe& recipe, const Passage& input,
                                              const Passage& output, Device& device, TableStore& tables,
                                              std::uint64_t owner = 0);

}  // namespace fusefft::gpu
