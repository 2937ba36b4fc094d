// Counting what one block of a pass has to do.
#pragma once

#include "planner/gpu_model.hpp"
#include "planner/job.hpp"
#include "planner/traffic.hpp"

namespace fusefft::planner {

/// What depends on a tile alone, and not on the threads that work on it.
struct Tile {
  Traffic input;  ///< Of global memory.
  Traffic output;
  double sent_sectors = 0;  ///< To the other blocks of a cluster.
  double sent_pieces = 0;
  double table_bytes = 0;  ///< Of tables as large as the data, which come from L2.
  double blocks = 0;
  double prefetched = 0;  ///< 1 or 0.
};

struct Workload : Tile {
  double instructions = 0;         ///< Of whole warps.
  double serial_instructions = 0;  ///< Of the busiest thread.
  double shared_cycles = 0;        ///< Of the unit that serves shared memory and tables.
  double fetch_rounds = 0;         ///< How many times in turn a thread waits for global memory.
  double steps = 0;
  double code = 0;  ///< Instructions in the kernel.
  double cluster_blocks = 1;
  double chained = 0;  ///< 1 or 0.
  double unlike_fitted =
      0;  ///< 1 with stages or a filter, which do more for each byte than what the model was fitted on.

  double resident_blocks = 0;
  double multiprocessors = 0;  ///< That can be filled.
  double crowding = 0;         ///< From 0 to 1, as the compiler has from plenty of spare registers to none.
  double filter_waits = 0;     ///< How many times in turn a thread waits for a few bins of a filter.
  double cache_bytes = 0;      ///< What shared memory leaves of L1.

  double live_share = 0;   ///< Of the L2 cache, that is taken by data between the passes of a chain.
  double stale_share = 0;  ///< The same for the rest of its ring.
  double haste = 0;        ///< 0 if its tiles seldom wait for each other.
};

/// True if all of the job's data is likely to be in the L2 cache from whatever made it, and to stay for whatever is
/// next.
bool is_small(const Job& job, const kernel::Shape& shape, const GpuModel& gpu);

Tile survey_tile(const Job& job, const kernel::Shape& shape, const GpuModel& gpu);

/// `set_residents` completes it.
/// @param conflicts  The factor by which bank conflicts slow shared memory.
Workload count_workload(const Job& job, const kernel::Shape& shape, const GpuModel& gpu, const Tile& tile,
                        double conflicts);

void set_residents(Workload& work, const Job& job, const kernel::Shape& shape, const GpuModel& gpu);

}  // namespace fusefft::planner
