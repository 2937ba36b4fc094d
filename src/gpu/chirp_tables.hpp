// The tables of a long Bluestein convolution, built on the device. Both are complete when these return.
#pragma once

#include "gpu/tables.hpp"

namespace fusefft::gpu {

/// As `cpu::chirp`.
Table build_chirp(const planner::Job& job, Device& device);

/// As `cpu::bluestein_filter`, dealt out into a row for each line of the job: bin k is in row `k % rows`. Meanwhile it
/// takes twice the padded length in complex doubles.
Table build_bluestein_filter(const planner::Job& job, Device& device, TableStore& tables);

}  // namespace fusefft::gpu
