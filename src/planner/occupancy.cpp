#include "planner/occupancy.hpp"

#include <algorithm>

#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::Shape;

// These hold for every GPU from sm_75 on.
constexpr int most_registers = 255;
constexpr int schedulers = 4;
constexpr int registers_per_scheduler = 16384;
constexpr int least_cache_bytes = 28 << 10;  ///< Of L1, when shared memory has all it can.

int slot_bytes(const Job& job) { return static_cast<int>(complex_bytes(job.precision)); }

/// Shared memory that a block takes beside its tile.
int own_bytes(const Job& job) { return job.meeting == kernel::Meeting::cache ? sizeof(kernel::Assignment) : 0; }

int block_bytes(const Job& job, const Shape& shape) {
  constexpr int granule = 128;
  return round_up(shape.slots * slot_bytes(job) + own_bytes(job), granule) + reserved_shared_bytes;
}

int points_held(const Shape& shape, int index) {
  const kernel::Step& step = shape.steps[index];
  const bool copies = step.operation == kernel::Operation::copy;
  const kernel::Digit& digit = shape.digits[step.digit];
  const int size = copies ? shape.copy_depth(index) : digit.extent();
  const int rounds = divide_up(copies ? shape.copy_count(index) : shape.point_count() / size, shape.threads);
  int together = index > 0 ? 1 : std::clamp(shape.points_in_flight / size, 1, rounds);
  if (shape.exchanges(index)) together = rounds;
  if (copies || !digit.real) return together * size;
  return digit.radix % 2 == 1 ? std::max(together * size, digit.radix) : together * (size - 1);
}

int slots_within(const Job& job, int multiprocessor_bytes, int resident_blocks) {
  return ((multiprocessor_bytes / std::max(resident_blocks, 1) - reserved_shared_bytes) / 128 * 128 - own_bytes(job)) /
         slot_bytes(job);
}

}  // namespace

int most_resident_blocks(const Job& job, const Shape& shape, const GpuModel& gpu) {
  const int registers = round_up(registers_needed(job, shape), 8);
  if (registers > most_registers) return 0;
  const int warps = divide_up(shape.threads, warp_size);
  return std::min({gpu.blocks_per_multiprocessor, gpu.threads_per_multiprocessor / warp_size / warps,
                   registers_per_scheduler / (registers * warp_size) * schedulers / warps,
                   std::max(1, gpu.shared_bytes_per_multiprocessor / block_bytes(job, shape))});
}

int registers_needed(const Job& job, const Shape& shape) {
  int held = 1;
  for (int index = 0; index < shape.step_count; ++index) held = std::max(held, points_held(shape, index));
  // Beside the values: addresses, a few twiddles, and for some kinds of pass more of both.
  const int spare = std::min(held, job.precision == Precision::float32 ? 4 : 6);
  const bool is_crowded = shape.part_of_long_axis || (job.meeting == kernel::Meeting::cluster && held > 24);
  const bool filters = job.method == Method::bluestein || job.method == Method::filter;
  return 16 + (held + spare) * slot_bytes(job) / 4 + (is_crowded ? 8 : 0) + (filters ? 16 : 0);
}

int register_limit(const Shape& shape) {
  const int warps = divide_up(divide_up(shape.threads, warp_size) * shape.resident_blocks, schedulers);
  return std::min(most_registers, registers_per_scheduler / warp_size / warps / 8 * 8);
}

int most_slots(const Job& job, const GpuModel& gpu, int resident_blocks) {
  const int alone = (gpu.shared_bytes_per_block - job.callback_shared_bytes - own_bytes(job)) / slot_bytes(job);
  if (resident_blocks == 1) return alone;
  return std::min(alone, slots_within(job, gpu.shared_bytes_per_multiprocessor, resident_blocks));
}

int cache_bytes(const Job& job, const Shape& shape, const GpuModel& gpu) {
  // The two share one memory, which is divided in steps.
  constexpr int step = 32 << 10;
  const int taken = shape.resident_blocks * block_bytes(job, shape);
  return least_cache_bytes + std::max(0, gpu.shared_bytes_per_multiprocessor - taken) / step * step;
}

int free_slots(const Job& job, const Shape& shape, const GpuModel& gpu) {
  const int given = gpu.shared_bytes_per_multiprocessor + least_cache_bytes - cache_bytes(job, shape, gpu);
  return std::min(most_slots(job, gpu), slots_within(job, given, shape.resident_blocks));
}

}  // namespace fusefft::planner
