// From what a block has to do, to the time of a launch.
#pragma once

#include <cstdint>

#include "planner/gpu_model.hpp"
#include "planner/workload.hpp"

namespace fusefft::planner {

/// DRAM sets one least time for a launch and the multiprocessors another; the prediction is a smooth maximum of the
/// two. Each member is the cost of one of the things that a workload counts.
struct CostModel {
  double launch;     ///< In cycles.
  double sharpness;  ///< The exponent of the maximum.

  // DRAM, in bytes at its peak rate:
  double byte;
  double input_segment;
  double output_segment;
  double ragged_input_segment;
  double ragged_output_segment;
  double extra_line_write;    ///< Of a cache line that several requests each write a piece of.
  double extra_sector_write;  ///< The same for a sector.

  // What the blocks on a multiprocessor take turns for, in cycles:
  double instruction;
  double shared_cycle;
  double cache_line;
  double input_sector;
  double output_sector;
  double table_byte;
  double line_in_flight;  ///< The bytes of L1 that a read holds while it waits.

  // What each block waits for while others can work, in cycles:
  double latency;
  double prefetched_latency;
  double step;
  double serial_instruction;
  double block_instruction;
};

/// As `fusefft-tune` fits it. docs/performance.md says on what.
extern const CostModel fitted_model;

/// Only the order of predictions matters to the planner.
double predict_microseconds(const Workload& work, const GpuModel& gpu, const CostModel& model = fitted_model);

/// The time to read and write this many bytes once: the least that a pass can take.
double copy_microseconds(double bytes, const GpuModel& gpu);

}  // namespace fusefft::planner
