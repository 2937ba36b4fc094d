#include "planner/cost.hpp"

#include <cmath>

namespace fusefft::planner {
namespace {

double bytes_per_cycle(const GpuModel& gpu) {
  return 1000.0 * gpu.gigabytes_per_second / gpu.megahertz / gpu.multiprocessors;
}

}  // namespace

const CostModel fitted_model{
    .launch = 3580,
    .sharpness = 9.61,
    .byte = 1.12,
    .input_segment = 13,
    .output_segment = 6.97,
    .ragged_input_segment = 10.1,
    .ragged_output_segment = 17.8,
    .extra_line_write = 6.25,
    .extra_sector_write = 64.3,
    .instruction = 0.0697,
    .shared_cycle = 0.452,
    .cache_line = 0.149,
    .input_sector = 0.0752,
    .output_sector = 1.36,
    .table_byte = 0.00233,
    .line_in_flight = 116,
    .latency = 956,
    .prefetched_latency = 172,
    .step = 40,
    .serial_instruction = 1.26,
    .block_instruction = 0.184,
};

double predict_microseconds(const Workload& work, const GpuModel& gpu, const CostModel& model) {
  const Traffic& input = work.input;
  const Traffic& output = work.output;
  const double bytes = model.byte * (input.bytes + output.bytes) + model.input_segment * input.segments +
                       model.output_segment * output.segments + model.ragged_input_segment * input.ragged_segments +
                       model.ragged_output_segment * output.ragged_segments +
                       model.extra_line_write * (output.cache_lines - output.bytes / cache_line_bytes) +
                       model.extra_sector_write * (output.sectors - output.bytes / sector_bytes);
  const double latency = std::lerp(model.latency, model.prefetched_latency, work.prefetched);
  const double turn = model.instruction * work.instructions + model.shared_cycle * work.shared_cycles +
                      model.cache_line * (input.cache_lines + output.cache_lines) + model.input_sector * input.sectors +
                      model.output_sector * output.sectors + model.table_byte * work.table_bytes +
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
