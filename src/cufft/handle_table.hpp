#pragma once

#include <memory>

#include "cufft/handle.hpp"

namespace fusefft::cufft {

/// Numbers are positive, and are not given out again until all others have been.
/// @throws Error  If there is no GPU.
cufftHandle create_handle();
std::shared_ptr<Handle> find_handle(cufftHandle number);
void destroy_handle(cufftHandle number);

}  // namespace fusefft::cufft
