// Asking the driver what a GPU can do.
#pragma once

#include "cuda/driver.hpp"
#include "planner/gpu_model.hpp"

namespace fusefft::cuda {

int attribute(CUdevice device, CUdevice_attribute which);

CUdevice current_device();

/// A context of the device must be current.
planner::GpuModel model_of(CUdevice device);

/// In the current context. It depends on how the chip or its partition is wired.
int most_cluster_blocks(CUdevice device);

}  // namespace fusefft::cuda
