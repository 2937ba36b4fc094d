// The kernels that src/prebuild compiles into the library.
#pragma once

#include <string_view>

namespace fusefft::cuda {

/// A fatbin, from which the driver takes what suits the GPU. The name must be among `gpu::built_in_sources`.
const char* built_in_image(std::string_view name);

}  // namespace fusefft::cuda
