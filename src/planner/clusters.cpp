// Plans for kernels/cluster.hpp.
#include <algorithm>
#include <bit>
#include <climits>
#include <cstdlib>

#include "planner/sweeps.hpp"
#include "planner/trips.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

/// Puts the batch behind the lines within an entry.
void arrange(Job& job, const Transform& transform) {
  std::ranges::rotate(job.lines, job.lines.begin() + std::ssize(transform.batch));
  job.lines = merge_lines(job.lines);
  job.meeting = kernel::Meeting::cluster;
  job.cluster.lines = static_cast<int>(job.line_count() / point_count(transform.batch));
}

/// Columns go as many side by side as fill a cache line, or half of one.
std::vector<int> widths_for(const Transform& transform, const std::vector<Job>& pair) {
  const bool are_columns =
      transform.axes.size() == 1 && !transform.batch.empty() && std::abs(transform.batch.front().input_stride) == 1 &&
      std::abs(transform.batch.front().output_stride) == 1 &&
      std::ranges::all_of(pair, [](const Job& job) { return job.lines.front().length == job.cluster.lines; });
  if (!are_columns) return {1};
  const auto full = static_cast<int>(cache_line_bytes / element_bytes(transform, Side::input));
  return {full, full / 2};
}

std::optional<Sweep> best_for_width(std::vector<Job> pair, int width, std::int64_t entries, const Resources& gpu) {
  const int points = pair[0].cluster.lines;
  const int lines = pair[1].cluster.lines;
  const std::int64_t bytes = complex_bytes(pair[0].precision) * width * points * lines;
  // The inbox nests as the array between the jobs would, since their threads are in the order that suits that.
  const bool lines_are_inside =
      width > 1 || std::abs(pair[0].axes.front().output_stride) < std::abs(pair[1].axes.front().input_stride);

  std::optional<Sweep> best;
  for (int blocks = 1; blocks <= std::min({gpu.cluster_blocks, points, lines}); ++blocks) {
    const bool is_natural = std::has_single_bit(static_cast<unsigned>(blocks)) ||
                            (blocks % 2 == 0 && (points % blocks == 0 || lines % blocks == 0));
    const std::int64_t count = divide_up<std::int64_t>(entries, width) * blocks;
    // Small tiles pay only where they spread a few entries over the GPU.
    const bool is_thin = bytes / blocks < gpu.shared_bytes_per_block / 16 && count > 2L * gpu.multiprocessors;
    if (!is_natural || (is_thin && blocks > 1) || bytes / blocks > gpu.shared_bytes_per_block || count > INT_MAX) {
      continue;
    }
    const int inbox_lines = divide_up(lines, blocks);
    for (Job& job : pair) {
      job.cluster = {.blocks = blocks,
                     .width = width,
                     .lines = job.cluster.lines,
                     .inbox_lines = inbox_lines,
                     .line_pitch = lines_are_inside ? 1 : points,
                     .point_pitch = lines_are_inside ? width * inbox_lines : 1};
    }
    for (Trip& trip : best_trips(pair, gpu)) keep_faster(best, Sweep{.trips = {std::move(trip)}});
  }
  return best;
}

}  // namespace

std::optional<Sweep> sweep_in_clusters(const std::vector<Job>& jobs, const Transform& transform, const Resources& gpu) {
  const std::int64_t entries = point_count(transform.batch);
  const std::int64_t entry_bytes = point_count(complex_axes(transform)) / entries * complex_bytes(transform.precision);
  if (gpu.has_only_general_kernels || jobs.size() != 2 ||
      entry_bytes > std::int64_t{gpu.cluster_blocks} * gpu.shared_bytes_per_block ||
      std::ranges::any_of(jobs, [](const Job& job) { return job.method != Method::dft; })) {
    return std::nullopt;
  }
  std::vector<Job> pair = jobs;
  for (Job& job : pair) arrange(job, transform);
  if (pair[0].cluster.lines == 1 || pair[1].cluster.lines == 1) return std::nullopt;
  pair[0].output.inner = pair[1].input.inner = true;
  pair[0].to = pair[1].from = Role::target;  // it has no scratch, and these ports no address

  std::optional<Sweep> best;
  for (const int width : widths_for(transform, pair)) keep_faster(best, best_for_width(pair, width, entries, gpu));
  return best;
}

}  // namespace fusefft::planner
