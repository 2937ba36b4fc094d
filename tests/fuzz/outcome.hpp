#pragma once

namespace fusefft::fuzz {

/// Each target says whether it took its last input, so that a replay can tell a reader that refuses everything.
inline bool was_accepted = false;

}  // namespace fusefft::fuzz
