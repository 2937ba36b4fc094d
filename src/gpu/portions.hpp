#pragma once

#include "problem/backend.hpp"

namespace fusefft::gpu {

/// True if one batch entry may be finished before the next is read.
bool can_go_in_portions(const Transform& transform);

/// Takes the outermost batch axis at most `share` of it at a time, all in one work area.
Blueprint in_portions(const Transform& transform, double share, const Planner& plan);

}  // namespace fusefft::gpu
