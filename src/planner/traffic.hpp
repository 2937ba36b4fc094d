// How a tile lies in memory, and what that asks of the caches.
#pragma once

#include "planner/job.hpp"

namespace fusefft::planner {

inline constexpr int sector_bytes = 32;
inline constexpr int cache_line_bytes = 128;

/// Runs of this many bytes are as good as any.
inline constexpr double long_run_bytes = 256;

/// One block's reads or writes.
struct Traffic {
  double bytes = 0;
  double segments = 0;         ///< Contiguous pieces of the tile.
  double ragged_segments = 0;  ///< Those that share a 32-byte sector with another block's.
  double sectors = 0;          ///< Summed over the warps' requests, as are the 128-byte cache lines.
  double cache_lines = 0;
  double cached = 0;  ///< 1 if the L2 cache should spare DRAM all of it.
};

Traffic count_traffic(const Job& job, const kernel::Shape& shape, Side side);

/// The length in bytes of the contiguous pieces of a tile.
double segment_bytes(const Job& job, const kernel::Shape& shape, Side side);

/// The length in bytes of the contiguous pieces that neighbouring threads would touch without a copy step.
double direct_run_bytes(const Job& job, const kernel::Shape& shape, Side side);

}  // namespace fusefft::planner
