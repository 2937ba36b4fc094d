#pragma once

#include <span>
#include <string>
#include <string_view>

#include "planner/cost_model.hpp"

namespace fusefft::planner {

inline constexpr int reserved_shared_bytes = 1024;  ///< What the system takes for each block.

/// All that the planner knows of a GPU. The same model always gives the same recipe.
struct GpuModel {
  std::string name;
  int architecture = 0;  ///< 90 for sm_90.
  int multiprocessors = 0;
  int shared_bytes_per_block = 0;
  int shared_bytes_per_multiprocessor = 0;
  int threads_per_multiprocessor = 0;
  int blocks_per_multiprocessor = 0;
  int double_slowdown = 0;  ///< Float operations in the time of one double operation.
  int megahertz = 0;
  int gigabytes_per_second = 0;  ///< The peak of its DRAM.
  long l2_bytes = 0;
  int cluster_blocks = 1;  ///< The most that a cluster can have, whatever each block takes.
  /// Scratch beyond this is avoided by taking the batch a part at a time.
  long scratch_bytes = 32L << 20;
  CostModel costs = fitted_costs;
  double jitter = 0;  ///< For tuning: scatters predictions by this fraction, so that runners-up get chosen too.
};

/// One for each family of limits, for planning without a GPU.
std::span<const GpuModel> known_models();

/// @throws Error  If no known model has this name, in any case.
const GpuModel& model_named(std::string_view name);

}  // namespace fusefft::planner
