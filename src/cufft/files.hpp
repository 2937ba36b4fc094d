// The CUDA source files of the program, which register themselves through our headers.
#pragma once

#include <cufftXt.h>

namespace fusefft::cufft {

/// A file whose kernel may call this device function.
/// @throws Refusal  If there is none, or the function might belong to more than one module.
const fusefft_file& file_that_can_call(const void* function);

}  // namespace fusefft::cufft
