#include "planner/trips.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "planner/general.hpp"
#include "planner/prefetch.hpp"
#include "planner/tile_search.hpp"
#include "planner/trip_bytes.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::Meeting;

/// The next of 1, 2, 3, 4, 6, 8, 12 and so on.
std::int64_t rounded_count(std::int64_t count) {
  const auto power = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(count)));
  return 4 * count <= 3 * power ? power / 4 * 3 : power;
}

/// How many lines go to the same blocks in every pass of the launch.
std::int64_t unit_lines(const Job& job) {
  if (job.meeting == Meeting::cluster) return std::int64_t{job.cluster.lines} * job.cluster.width;
  return job.meeting == Meeting::cache ? job.slab_lines : 1;
}

/// Past a few times the L2 cache, the size of a batch decides only ties.
std::int64_t typical_units(const Job& job) {
  constexpr std::int64_t large_bytes = 512 << 20;
  const bool is_real = job.input.values == kernel::Values::real || job.output.values == kernel::Values::real;
  const std::int64_t line_points =
      job.position_stride == 0 && job.padded_length > 0 ? job.length : point_count(job.axes);
  const std::int64_t unit_bytes = unit_lines(job) * line_points * complex_bytes(job.precision) / (is_real ? 2 : 1);
  const std::int64_t units = divide_up(job.line_count(), unit_lines(job));
  return units * unit_bytes >= large_bytes / 4 ? divide_up(large_bytes, unit_bytes) : rounded_count(units);
}

/// Keeps of the lines only what a search looks at: where those of a tile lie, and how many there are in all.
Job typical_job(Job job, std::int64_t units) {
  for (kernel::Port* port : {&job.input, &job.output}) port->share = std::ceil(8 * port->share) / 8;
  if (job.lines.empty()) return job;
  const std::size_t fastest = job.cluster.width > 1 ? 1 : 0;
  for (std::size_t index = 0; index < job.lines.size(); ++index) {
    kernel::LineAxis& axis = job.lines[index];
    axis.filter_stride = axis.filter_stride == 0 ? 0 : 1;
    if (index > fastest) {
      axis = {.filter_stride = axis.filter_stride};
    } else if (job.meeting == Meeting::none && axis.input_stride != 1 && axis.output_stride != 1) {
      axis.length = std::min<std::int64_t>(rounded_count(axis.length), 256);
    }
  }
  job.lines.back().length = 1;
  job.lines.back().length = divide_up(units * unit_lines(job), job.line_count());
  return job;
}

/// A pass on its own does not count on its batch.
bool may_lack_lines(const Job& job, int lines) {
  switch (job.meeting) {
    case Meeting::cluster: return tile_count(job, lines) * lines != job.line_count();
    case Meeting::cache: return job.slab_lines % lines != 0 || job.line_count() % lines != 0;
    case Meeting::none: break;
  }
  return lines > 1;
}

void adapt(Trip& trip, std::span<const Job> jobs, double share, const GpuModel& gpu) {
  const double launch = gpu.costs.launch / gpu.megahertz;
  trip.microseconds = launch + (trip.microseconds - launch) * share;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    Pass& pass = trip.passes[index];
    pass.job = jobs[index];
    pass.shape.may_lack_lines = may_lack_lines(pass.job, pass.shape.lengths[kernel::line_axis]);
    pass.prefetch = plan_prefetch(pass.job, pass.shape, gpu);
    trip.work[index].blocks *= share;
  }
}

std::vector<Trip> general_trips(std::span<const Job> jobs, const GpuModel& gpu) {
  if (jobs.size() > 1 || jobs.front().lines.size() > kernel::most_line_axes) return {};
  return {general_trip(jobs.front(), gpu)};
}

}  // namespace

std::vector<Trip> best_trips(std::span<const Job> jobs, const Resources& gpu) {
  if (gpu.has_only_general_kernels) return general_trips(jobs, gpu);
  std::vector<Job> typical;
  for (const Job& job : jobs) typical.push_back(typical_job(job, typical_units(jobs.front())));
  std::optional<std::vector<Trip>> trips;
  if (gpu.memo) {
    const auto kept = gpu.memo(key_of(gpu) + key_of(typical), [&] { return to_bytes(search_trips(typical, gpu)); });
    if (!kept) return general_trips(jobs, gpu);
    trips = trips_from_bytes(*kept);
  }
  if (!trips) trips = search_trips(typical, gpu);
  const double share =
      static_cast<double>(jobs.front().line_count()) / static_cast<double>(typical.front().line_count());
  for (Trip& trip : *trips) adapt(trip, jobs, share, gpu);
  return std::move(*trips);
}

}  // namespace fusefft::planner
