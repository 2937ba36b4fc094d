#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fusefft::cuda {

/// Where to look for a library of the CUDA toolkit: the path in `variable` if that is set, and otherwise the loader's
/// path, CUDA_HOME, /usr/local/cuda and the toolkit that FuseFFT was built with.
std::vector<std::string> toolkit_paths(std::string_view library, const char* variable);

}  // namespace fusefft::cuda
