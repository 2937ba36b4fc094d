// From a kernel's source to what the driver loads.
#pragma once

#include <memory>
#include <string>

#include "gpu/device.hpp"

namespace fusefft::cuda {

/// Compiles the kernel, and links its callbacks into it.
/// @throws Error  If a tool is missing, or a callback does not link.
std::string build_image(const gpu::KernelSource& source, int architecture);

/// The same, unless it is in memory or in the disk cache.
std::shared_ptr<const std::string> image_of(const gpu::KernelSource& source, int architecture);

/// Makes sure that `image_of` has nothing to build.
/// @throws Error  Also if the disk cache does not take it.
void keep_image(const gpu::KernelSource& source, int architecture);

std::shared_ptr<gpu::Compiler> make_compiler(int architecture);

}  // namespace fusefft::cuda
