// A stream may belong to a partition of the GPU that cannot run a plan's clusters. Only an execution can tell.
#pragma once

#include <functional>

#include "gpu/work_areas.hpp"

namespace fusefft::gpu {

/// Runs `usual` on streams that have room for clusters of so many blocks. On others it runs `plan_without()`, which is
/// planned and built when that first happens, with a work area of its own.
std::shared_ptr<const Executor> with_cluster_fallback(std::shared_ptr<const Executor> usual, int cluster_blocks,
                                                      std::function<Blueprint()> plan_without, Device& device,
                                                      WorkAreas& work_areas);

}  // namespace fusefft::gpu
