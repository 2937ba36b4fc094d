#pragma once

#include "problem/backend.hpp"

namespace fusefft::gpu {

/// True if one batch entry may be finished before the next is read.
bool can_go_in_portions(const Transform& transform);

/// Takes the outermost batch axis a few entries at a time, all in one work area, which `count` portions make that
/// many times smaller.
Blueprint in_portions(const Transform& transform, std::int64_t count, const Planner& plan);

}  // namespace fusefft::gpu
