#include "planner/cost.hpp"

#include <cmath>

namespace fusefft::planner {
namespace {

double bytes_per_cycle(const GpuModel& gpu) {
  return 1000.0 * gpu.gigabytes_per_second / gpu.megahertz / gpu.multiprocessors;
}

}  // namespace

const CostModel fitted_model{
    .launch = 4350,
    .sharpness = 3.79,
    .byte = 1.03,
    .input_segment = 13.7,
    .output_segment = 25.5,
    .ragged_input_segment = 8.53,
    .ragged_output_segment = 109,
    .instruction = 0.157,
    .shared_cycle = 0.131,
    .cache_line = 0.152,
    .input_sector = 0.0855,
    .output_sector = 0.308,
    .partial_output_sector = 1.14,
    .table_byte = 0.004,
    .line_in_flight = 154,
    .latency = 664,
    .prefetched_latency = 360,
    .step = 90,
    .serial_instruction = 1.36,
    .block_instruction = 0.16,
};

double predict_microseconds(const Workload& work, const GpuModel& gpu, const CostModel& model) {
  const Traffic& input = work.input;
  const Traffic& output = work.output;
  const double bytes = model.byte * (input.bytes + output.bytes) + model.input_segment * input.segments +
                       model.output_segment * output.segments + model.ragged_input_segment * input.ragged_segments +
                       model.ragged_output_segment * output.ragged_segments;
  const double latency = std::lerp(model.latency, model.prefetched_latency, work.prefetched);
  const double turn = model.instruction * work.instructions + model.shared_cycle * work.shared_cycles +
                      model.cache_line * (input.cache_lines + output.cache_lines) + model.input_sector * input.sectors +
                      model.output_sector * output.sectors +
                      model.partial_output_sector * (output.sectors - output.bytes / sector_bytes) +
                      model.table_byte * work.table_bytes +
                      latency * model.line_in_flight * input.cache_lines / work.cache_bytes;
  const double wait = latency * work.fetch_rounds + model.step * work.steps +
                      model.serial_instruction * work.serial_instructions + model.block_instruction * work.instructions;

  const double blocks = work.blocks / gpu.multiprocessors;
  const double memory = blocks * bytes / bytes_per_cycle(gpu);
  const double processor = std::ceil(blocks) * turn + std::ceil(blocks / work.resident_blocks) * wait;
  const double cycles = memory * std::pow(1 + std::pow(processor / memory, model.sharpness), 1 / model.sharpness);
  return (model.launch + cycles) / gpu.megahertz;
}

double copy_microseconds(double bytes, const GpuModel& gpu) {
  const double cycles = 2 * bytes * fitted_model.byte / gpu.multiprocessors / bytes_per_cycle(gpu);
  return (fitted_model.launch + cycles) / gpu.megahertz;
}

}  // namespace fusefft::planner
