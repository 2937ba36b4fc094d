#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/disk_cache.hpp"
#include "problem/backend.hpp"

namespace fusefft::gpu {

/// Its effort is `tuned`. What it makes must not outlive it.
/// @param limits   To plan for, if not the device's own. They must not exceed those.
/// @param searches  Where the planner's searches are kept between processes.
std::shared_ptr<Backend> make_backend(std::unique_ptr<Device> device, std::optional<planner::GpuModel> limits = {},
                                      DiskCache searches = DiskCache());

/// The work size and description of a plan, with nothing to build it.
Blueprint outline(const Transform& transform, const planner::GpuModel& model, Effort effort = Effort::tuned);

/// The kernels that plans of these would compile, each once. It plans in parallel.
std::vector<KernelSource> sources_for(const std::vector<Transform>& transforms, const planner::GpuModel& model,
                                      const DiskCache& kept = DiskCache());

}  // namespace fusefft::gpu
