// A relay gathers the input into a packed array, or scatters the output from one. The transform works on those.
#pragma once

#include "gpu/device.hpp"
#include "problem/backend.hpp"

namespace fusefft::gpu {

/// The size of the packed arrays: 0 if the transform has no relay.
std::int64_t staging_bytes(const Transform& transform);

/// @param device  Needed only to build the blueprint.
Blueprint with_relays(const Transform& transform, const Planner& plan, const Device* device);

}  // namespace fusefft::gpu
