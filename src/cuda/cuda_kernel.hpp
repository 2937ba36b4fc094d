#pragma once

#include <memory>

#include "cuda/context.hpp"
#include "gpu/device.hpp"

namespace fusefft::cuda {

/// Compiles it, unless it is on disk, and loads it into the context.
std::shared_ptr<const gpu::Kernel> load_kernel(const Context& context, const gpu::KernelSource& source,
                                               const planner::GpuModel& gpu);

}  // namespace fusefft::cuda
