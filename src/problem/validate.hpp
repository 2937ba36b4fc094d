#pragma once

#include <string>
#include <vector>

#include <fusefft/any_plan.hpp>
#include <fusefft/problem.hpp>

#include "problem/transform.hpp"

namespace fusefft {

/// The problem in each placement that it has a layout for, out of place first.
/// @throws Error  If it is invalid or past the limits.
std::vector<Transform> validate(const Problem& problem, const Options& options);

/// For messages: "float32 real-to-complex transform of 384x384, batch 910".
std::string describe(const Problem& problem);

}  // namespace fusefft
