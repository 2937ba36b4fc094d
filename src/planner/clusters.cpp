// Plans for kernels/cluster.hpp.
#include <algorithm>
#include <bit>
#include <climits>

#include "planner/sweeps.hpp"
#include "planner/tile_search.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

/// Puts the batch behind the lines within an entry, and returns how many those are.
int arrange(Job& job, const Transform& transform) {
  std::ranges::rotate(job.lines, job.lines.begin() + std::ssize(transform.batch));
  job.lines = merge_lines(job.lines);
  job.meeting = kernel::Meeting::cluster;
  return static_cast<int>(job.line_count() / point_count(transform.batch));
}

}  // namespace

std::optional<Sweep> sweep_in_clusters(const std::vector<Job>& jobs, const Transform& transform, const GpuModel& gpu) {
  const std::int64_t entries = point_count(transform.batch);
  const std::int64_t entry_bytes = point_count(complex_axes(transform)) / entries * complex_bytes(transform.precision);
  if (jobs.size() != 2 || entry_bytes > std::int64_t{gpu.cluster_blocks} * gpu.shared_bytes_per_block ||
      std::ranges::any_of(jobs, [](const Job& job) { return job.method != Method::dft; })) {
    return std::nullopt;
  }
  std::vector<Job> pair = jobs;
  const int points = arrange(pair[0], transform);
  const int lines = arrange(pair[1], transform);
  if (points == 1 || lines == 1) return std::nullopt;
  pair[0].output.inner = pair[1].input.inner = true;
  pair[0].to = pair[1].from = Role::target;
  // The inbox nests as the array between the jobs would, since their threads are in the order that suits that.
  const bool lines_are_inside =
      std::abs(pair[0].axes.front().output_stride) < std::abs(pair[1].axes.front().input_stride);

  std::optional<Sweep> best;
  for (int blocks = 1; blocks <= std::min({gpu.cluster_blocks, points, lines}); ++blocks) {
    const bool divides = points % blocks == 0 && (lines % blocks == 0 || transform.kind != Kind::complex_to_complex);
    const bool is_natural = std::has_single_bit(static_cast<unsigned>(blocks)) || (divides && blocks % 2 == 0);
    // Small tiles pay only where they spread a few entries over the GPU.
    const bool is_spread_thin = blocks > 1 && entry_bytes / blocks < gpu.shared_bytes_per_block / 16 &&
                                entries * blocks > 2L * gpu.multiprocessors;
    if (!is_natural || is_spread_thin || entries * blocks > INT_MAX) continue;
    const int inbox_lines = divide_up(lines, blocks);
    const kernel::Cluster cluster{.blocks = blocks,
                                  .inbox_lines = inbox_lines,
                                  .line_pitch = lines_are_inside ? 1 : points,
                                  .point_pitch = lines_are_inside ? inbox_lines : 1};
    pair[0].cluster = pair[1].cluster = cluster;
    pair[0].cluster.lines = points;
    pair[1].cluster.lines = lines;
    for (Trip& trip : best_trips(pair, gpu)) keep_faster(best, Sweep{.trips = {std::move(trip)}});
  }
  return best;
}

}  // namespace fusefft::planner
