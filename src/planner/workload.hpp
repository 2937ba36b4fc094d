// Counting what one block of a pass has to do.
#pragma once

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"

namespace fusefft::planner {

inline constexpr int sector_bytes = 32;
inline constexpr int cache_line_bytes = 128;

/// One block's reads or writes of global memory.
struct Traffic {
  double bytes = 0;
  double segments = 0;         ///< Contiguous pieces of the tile.
  double ragged_segments = 0;  ///< Those that share a 32-byte sector with another block's.
  double sectors = 0;          ///< Summed over the warps' requests, as are the 128-byte cache lines.
  double cache_lines = 0;
};

struct Workload {
  Traffic input;
  Traffic output;
  double instructions = 0;         ///< Of whole warps.
  double serial_instructions = 0;  ///< Of the busiest thread.
  double shared_cycles = 0;        ///< Of the unit that serves shared memory and tables.
  double table_bytes = 0;          ///< Of tables as large as the data, which come from L2.
  double fetch_rounds = 0;         ///< How many times in turn a thread waits for global memory.
  double steps = 0;
  double blocks = 0;
  double resident_blocks = 0;
  double cache_bytes = 0;  ///< What shared memory leaves of L1.
  double prefetched = 0;   ///< 1 or 0.
};

/// @param conflicts  The factor by which bank conflicts slow shared memory.
Workload count_workload(const Job& job, const kernel::Shape& shape, const GpuModel& gpu, double conflicts);

/// The L1 cache that a multiprocessor has left when it holds `shape.resident_blocks`.
int cache_bytes(const Job& job, const kernel::Shape& shape, const GpuModel& gpu);

/// The registers a thread needs to run without spilling.
int registers_needed(const Job& job, const kernel::Shape& shape);

/// The length in bytes of the contiguous pieces of a tile.
double segment_bytes(const Job& job, const kernel::Shape& shape, Side side);

/// The length in bytes of the contiguous pieces that neighbouring threads would touch without a copy step.
double direct_run_bytes(const Job& job, const kernel::Shape& shape, Side side);

}  // namespace fusefft::planner
