#pragma once

#include <string>
#include <vector>

#include <fusefft/any_plan.hpp>
#include <fusefft/problem.hpp>

#include "problem/transform.hpp"

namespace fusefft {

// Both are far past any memory, and leave 64-bit index arithmetic room for element sizes and Bluestein's padding.
inline constexpr double most_points = 0x1p40;
inline constexpr double farthest_element = 0x1p56;

/// Finds every collision along one axis or between two. Those that take three axes to arise go unseen.
bool outputs_collide(const std::vector<Axis>& axes);

/// A callback's name is written into a kernel's source, so it must be nothing but a name.
bool is_function_name(const std::string& name);

/// Out of place and with plain sides.
Transform simplify(Kind kind, Precision precision, const Layout& layout);

/// The problem in each placement that it has a layout for, out of place first.
/// @throws Error  If it is invalid or past the limits.
std::vector<Transform> validate(const Problem& problem, const Options& options);

/// For messages: "float32 real-to-complex transform of 384x384, batch 910".
std::string describe(const Problem& problem);

}  // namespace fusefft
