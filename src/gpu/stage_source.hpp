// The text of a kernel that concerns a staged port.
#pragma once

#include <string>
#include <string_view>

#include "problem/transform.hpp"

namespace fusefft::gpu {

/// The member `Input` or `Output` of a `Pass`.
/// @param element  The type that the user's code returns or takes.
std::string side_of_pass(const Staging& staging, Side side, std::string_view element);

/// The user's source, in a namespace of its own and with its own line numbers. Empty if there is none.
std::string user_source(const Staging& staging, Side side);

}  // namespace fusefft::gpu
