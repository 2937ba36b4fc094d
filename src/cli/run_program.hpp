#pragma once

#include <string>
#include <vector>

namespace fusefft::cli {

/// Replaces this process with the command, which then gets the drop-in wherever it asks for cuFFT.
/// @return Only if the command cannot be started, and then the status that a shell would give.
int run_on_drop_in(std::vector<std::string> command);

}  // namespace fusefft::cli
