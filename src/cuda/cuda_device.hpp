#pragma once

#include <memory>

#include "cuda/context.hpp"
#include "gpu/device.hpp"

namespace fusefft::cuda {

std::unique_ptr<gpu::Device> make_device(const Context& context);

}  // namespace fusefft::cuda
