#pragma once

#include <memory>

#include "gpu/device.hpp"

namespace fusefft::emulator {

/// A GPU on the host. It builds the same kernel text with the host compiler under AddressSanitizer, gives every
/// buffer and a block's shared memory their exact size, and runs a block's threads as fibers.
std::unique_ptr<gpu::Device> make_device(planner::GpuModel model);

/// Of a partition that has no room for clusters.
Stream narrow_stream();

/// On all emulated devices so far.
int specialised_launches();

}  // namespace fusefft::emulator
