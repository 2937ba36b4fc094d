// The run-time compiler, loaded on first use. It needs no GPU.
#pragma once

#include <string>

#include "gpu/device.hpp"

namespace fusefft::cuda {

struct Compiled {
  std::string image;  ///< Machine code; or PTX, for a GPU that is newer than NVRTC.
  std::string log;    ///< Has the assembler's count of registers and spills.
};

/// @param architecture  90 for sm_90.
/// @throws Error  If NVRTC is missing or rejects the source.
Compiled compile(const gpu::KernelSource& source, int architecture);

/// Everything that the image of `compile` depends on.
std::string compile_key(const gpu::KernelSource& source, int architecture);

/// Its version and where it was found.
/// @throws Error  If it is missing.
std::string describe_nvrtc();

}  // namespace fusefft::cuda
