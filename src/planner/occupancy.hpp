// How many blocks of a shape fit a multiprocessor, and what they leave.
#pragma once

#include "planner/gpu_model.hpp"
#include "planner/job.hpp"

namespace fusefft::planner {

inline constexpr int warp_size = 32;
inline constexpr int most_threads = 1024;

/// The most blocks that fit a multiprocessor without spilling registers. 0 if not even one does.
int most_resident_blocks(const Job& job, const kernel::Shape& shape, const GpuModel& gpu);

/// The registers a thread needs to run without spilling.
int registers_needed(const Job& job, const kernel::Shape& shape);

/// The registers a thread may have, with `shape.resident_blocks`.
int register_limit(const kernel::Shape& shape);

/// The most slots that a tile can have if `resident_blocks` are to fit.
int most_slots(const Job& job, const GpuModel& gpu, int resident_blocks = 1);

/// The L1 cache that a multiprocessor has left when it holds `shape.resident_blocks`.
int cache_bytes(const Job& job, const kernel::Shape& shape, const GpuModel& gpu);

/// The most slots that leave as much L1 cache as `shape.slots` do.
int free_slots(const Job& job, const kernel::Shape& shape, const GpuModel& gpu);

}  // namespace fusefft::planner
