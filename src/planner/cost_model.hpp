#pragma once

namespace fusefft::planner {

/// DRAM, the links to the L2 cache and the multiprocessors each set a least time for a launch; the prediction is a
/// smooth maximum of the three. Each member is the cost of one of the things that a workload counts.
struct CostModel {
  double launch;    ///< In cycles.
  double clearing;  ///< Of a chain's counters.
  double cluster_launch;
  double sharpness;  ///< The exponent of the maximum.

  // DRAM, in bytes at its peak rate:
  double byte;
  double input_segment;
  double output_segment;
  double ragged_input_segment;
  double ragged_output_segment;
  double extra_line_write;    ///< Of a cache line that several requests each write a piece of.
  double extra_sector_write;  ///< The same for a sector.

  // How much of what should stay in the L2 cache goes to DRAM after all:
  double safe_share;  ///< Of the cache.
  double stale_weight;
  double spill;  ///< For each further share.

  // A multiprocessor's link, in cycles:
  double link_input_sector;
  double link_output_sector;
  double link_input_line;
  double link_output_line;
  double link_sent_sector;
  double link_sent_piece;

  // What the blocks on a multiprocessor take turns for, in cycles:
  double instruction;
  double shared_cycle;
  double cache_line;
  double input_sector;
  double output_sector;
  double sent_sector;
  double table_byte;
  double code_room;  ///< Instructions that its cache holds.
  double code_miss;
  double crowded_instruction;
  double line_in_flight;  ///< The bytes of L1 that a read holds while it waits.

  // What each block waits for while others can work, in cycles:
  double latency;
  double prefetched_latency;
  double cached_latency;
  double filter_wait;
  double step;
  double serial_instruction;
  double block_instruction;
  double ticket;
  double ring;
  double haste;  ///< As a share of the whole.
  double cluster_barrier;
  double cluster_member;
  double sending;  ///< For each sector.
};

/// As `fusefft-tune` fits it. docs/performance.md says on what.
extern const CostModel fitted_costs;

}  // namespace fusefft::planner
