#pragma once

#include "problem/backend.hpp"

namespace fusefft::cpu {

/// One axis at a time and one line at a time: gather it into the work area, transform it there, scatter it.
Blueprint plan_lines(const Transform& transform);

/// Along one axis.
Blueprint plan_filtered_lines(const Filtering& filtering);

}  // namespace fusefft::cpu
