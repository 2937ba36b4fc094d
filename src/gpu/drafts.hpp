// From an operation to blueprints of it, for whatever resources. All have the same arithmetic.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/tables.hpp"
#include "gpu/work_areas.hpp"
#include "planner/resources.hpp"

namespace fusefft::gpu {

/// What building a blueprint takes.
struct Workshop {
  Device& device;
  TableStore& tables;
  WorkAreas& work_areas;
};

/// A model alone is enough for drawing up blueprints.
struct Site {
  planner::Resources resources;
  const Workshop* workshop = nullptr;
  std::uint64_t plan = 0;                        ///< Its number on that device.
  std::vector<KernelSource>* sources = nullptr;  ///< Collects the specialised kernels.
};

struct Draft {
  /// None if the back end declines the operation.
  std::function<std::optional<Blueprint>(const Site&)> draw;
  /// Takes the work area of general kernels to one that has room for any schedule.
  std::function<std::int64_t(std::int64_t)> widen;
  bool has_user_code = false;  ///< Only specialised kernels can then run it.

  /// On general kernels, with the widened work area.
  std::optional<Blueprint> draw_general(Site site) const;
  /// Within the work area of that. At worst it is the same.
  Blueprint draw_specialised(Site site, std::size_t work_bytes) const;
};

/// The transform must have no relays.
Draft draft_of(const Transform& transform, const planner::GpuModel& gpu);
Draft draft_of(const Filtering& filtering, const planner::GpuModel& gpu);
Draft draft_of(const Succession& succession, const planner::GpuModel& gpu);

/// The share of the batch to take at a time, so that what rests in the work area stays in the L2 cache.
double share_for(const Transform& transform, std::int64_t resting_bytes, const planner::GpuModel& gpu);

}  // namespace fusefft::gpu
