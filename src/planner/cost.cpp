#include "planner/cost.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace fusefft::planner {
namespace {
constexpr double cycles_per_microsecond = 1755;
constexpr double bytes_per_cycle = 12.9;
constexpr double launch_microseconds = 2.5;
}  // namespace

double predict_microseconds(const Workload& work, std::int64_t blocks, int resident, const GpuModel& gpu) {
  const auto& [input, output] = std::tie(work.input, work.output);
  const double memory = (input.bytes + output.bytes + 8 * input.segments + 14 * output.segments +
                         10 * input.ragged_segments + 30 * output.ragged_segments) / bytes_per_cycle;
  const double issue = work.instructions / 3.4;
  const double cache = work.shared_cycles + 1.5 * (input.cache_lines + output.cache_lines);
  const double link = 0.5 * input.sectors + 1.0 * output.sectors + work.table_bytes / 128 + 0.5 * output.cache_lines;
  const double alone = 1200 * work.fetch_rounds + 150 * work.steps + 500 + 0.7 * link +
                       std::max(2 * work.serial_instructions, issue + 0.3 * cache);
  const double each = static_cast<double>(blocks) / gpu.multiprocessors;
  const auto power = [](double cycles) { return cycles * cycles * cycles * cycles * cycles * cycles; };
  const double busiest = std::ceil(each);
  const double cycles = std::pow(power(memory * each) + power(issue * busiest) + power(cache * busiest) + power(link * busiest) +
                                     power(alone * std::ceil(each / resident)), 1.0 / 6);
  return launch_microseconds + cycles / cycles_per_microsecond;
}

double copy_microseconds(double bytes, const GpuModel& gpu) {
  return launch_microseconds + 2 * bytes / gpu.multiprocessors / bytes_per_cycle / cycles_per_microsecond;
}

}  // namespace fusefft::planner
