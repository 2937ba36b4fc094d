#include "planner/cost.hpp"

#include <algorithm>
#include <cmath>

namespace fusefft::planner {
namespace {

/// Of the four that a multiprocessor can issue. Pipelines that were bound by that reached 2.7 to 3.4 on an H200.
constexpr double instructions_per_cycle = 3;

double bytes_per_cycle(const GpuModel& gpu) { return 1000.0 * gpu.gigabytes_per_second / gpu.megahertz; }

/// Of one block.
double dram_bytes(const Workload& work, const CostModel& costs) {
  const Traffic& input = work.input;
  const Traffic& output = work.output;
  const double read = costs.byte * input.bytes + costs.input_segment * input.segments +
                      costs.ragged_input_segment * input.ragged_segments;
  const double written = costs.byte * output.bytes + costs.output_segment * output.segments +
                         costs.ragged_output_segment * output.ragged_segments +
                         costs.extra_line_write * (output.cache_lines - output.bytes / cache_line_bytes) +
                         costs.extra_sector_write * (output.sectors - output.bytes / sector_bytes);
  const double spilled =
      std::clamp(costs.spill * (work.live_share + costs.stale_weight * work.stale_share - costs.safe_share), 0.0, 1.0);
  return read * (input.cached > 0 ? spilled : 1) + written * (output.cached > 0 ? spilled : 1);
}

double link_cycles(const Workload& work, const CostModel& costs) {
  return costs.link_input_sector * work.input.bytes / sector_bytes + costs.link_output_sector * work.output.sectors +
         costs.link_input_line * work.input.cache_lines + costs.link_output_line * work.output.cache_lines +
         costs.link_sent_sector * work.sent_sectors + costs.link_sent_piece * work.sent_pieces;
}

double latency_of(const Workload& work, const CostModel& costs) {
  if (work.input.cached > 0) return costs.cached_latency;
  return work.prefetched > 0 ? costs.prefetched_latency : costs.latency;
}

/// @param code  Of the whole launch.
double turn_cycles(const Workload& work, double code, const CostModel& costs) {
  return (costs.instruction + costs.crowded_instruction * work.crowding) * work.instructions +
         costs.code_miss * work.code * std::max(0.0, 1 - costs.code_room / code) +
         costs.shared_cycle * work.shared_cycles +
         costs.cache_line * (work.input.cache_lines + work.output.cache_lines) +
         costs.input_sector * work.input.sectors + costs.output_sector * work.output.sectors +
         costs.sent_sector * work.sent_sectors + costs.table_byte * work.table_bytes +
         latency_of(work, costs) * costs.line_in_flight * work.input.cache_lines / work.cache_bytes;
}

double wait_cycles(const Workload& work, const CostModel& costs) {
  const double cluster =
      work.cluster_blocks > 1 ? costs.cluster_barrier + costs.cluster_member * work.cluster_blocks : 0;
  return latency_of(work, costs) * work.fetch_rounds + costs.filter_wait * work.filter_waits + costs.step * work.steps +
         costs.serial_instruction * work.serial_instructions + costs.block_instruction * work.instructions +
         costs.ticket * work.chained + (work.stale_share > 0 ? costs.ring : 0) + cluster +
         costs.sending * work.sent_sectors;
}

/// From -1 to 1, and unrelated for any two workloads or cost models.
double scatter(const Workload& work, const CostModel& costs) {
  return std::sin(costs.launch * (work.serial_instructions + work.resident_blocks) + work.blocks);
}

}  // namespace

double predict_microseconds(std::span<const Workload> passes, const GpuModel& gpu) {
  const CostModel& costs = gpu.costs;
  double code = 0;
  for (const Workload& work : passes) code += work.code;
  double dram = 0;
  double link = 0;
  double processor = 0;
  double issue = 0;
  for (const Workload& work : passes) {
    const double blocks = work.blocks / work.multiprocessors;
    dram += work.blocks * dram_bytes(work, costs) / bytes_per_cycle(gpu);
    link += blocks * link_cycles(work, costs);
    issue += blocks * work.unlike_fitted * work.instructions / instructions_per_cycle;
    processor += std::ceil(blocks) * turn_cycles(work, code, costs) +
                 std::ceil(blocks / work.resident_blocks) * wait_cycles(work, costs);
  }
  double sum = 1 + std::pow(dram / processor, costs.sharpness) + std::pow(link / processor, costs.sharpness);
  if (issue > 0) sum += std::pow(issue / processor, costs.sharpness);
  const Workload& first = passes.front();
  const double cycles = costs.launch + costs.clearing * first.chained +
                        (first.cluster_blocks > 1 ? costs.cluster_launch : 0) +
                        processor * std::pow(sum, 1 / costs.sharpness) * (1 + costs.haste * first.haste);
  return cycles / gpu.megahertz * (gpu.jitter == 0 ? 1 : 1 + gpu.jitter * scatter(first, costs));
}

double copy_microseconds(double bytes, const GpuModel& gpu) {
  return (gpu.costs.launch + 2 * bytes * gpu.costs.byte / bytes_per_cycle(gpu)) / gpu.megahertz;
}

}  // namespace fusefft::planner
