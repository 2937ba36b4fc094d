#pragma once

#include <memory>
#include <optional>

#include "gpu/device.hpp"
#include "problem/backend.hpp"

namespace fusefft::gpu {

/// What it makes must not outlive it.
/// @param limits  To plan for, if not the device's own. They must not exceed those.
std::shared_ptr<Backend> make_backend(std::unique_ptr<Device> device, std::optional<planner::GpuModel> limits = {});

/// The work size and description of a recipe, with nothing to build it.
Blueprint outline(const Transform& transform, const planner::GpuModel& model);

}  // namespace fusefft::gpu
