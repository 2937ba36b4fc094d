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
  const std::int64_t unit_bytes =
      unit_lines(job) * point_count(job.axes) * complex_bytes(job.precision) / (is_real ? 2 : 1);
  const std::int64_t units = divide_up(job.line_count(), unit_lines(job));
  return units * unit_bytes >= large_bytes / 4 ? divide_up(large_bytes, unit_bytes) : rounded_count(units);
}

/// Bluestein's true length is an argument, and so are the strides of rows of that length.
void round_true_length(Job& job) {
  const auto granule = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(job.padded_length)) / 16);
  const auto round = [&](std::int64_t& length) {
    if (length > granule) length = round_up(length, granule) | 1;
  };
  round(job.length);
  round(job.chirped_inputs);
  if (job.lines.empty() || job.position_stride != 0) return;
  round(job.lines.front().input_stride);
  round(job.lines.front().output_stride);
}

/// Keeps of the lines only what a search looks at: where those of a tile lie, and how many there are in all.
Job typical_job(Job job, std::int64_t units) {
  for (kernel::Port* port : {&job.input, &job.output}) port->share = std::max(1.0F, std::round(8 * port->share)) / 8;
  if (job.padded_length > 0) round_true_length(job);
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

double scaled_microseconds(double typical, double share, const GpuModel& gpu) {
  const double launch = gpu.costs.launch / gpu.megahertz;
  return launch + (typical - launch) * share;
}

void adapt(Trip& trip, std::span<const Job> jobs, double share, const GpuModel& gpu) {
  trip.microseconds = scaled_microseconds(trip.microseconds, share, gpu);
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    Pass& pass = trip.passes[index];
    pass.job = jobs[index];
    pass.shape.may_lack_lines = may_lack_lines(pass.job, pass.shape.lengths[kernel::line_axis]);
    pass.prefetch = plan_prefetch(pass.job, pass.shape, gpu);
    trip.work[index].blocks *= share;
  }
}

}  // namespace

std::vector<Trip> best_trips(std::span<const Job> jobs, const Resources& gpu) {
  std::vector<Job> typical;
  for (const Job& job : jobs) typical.push_back(typical_job(job, typical_units(jobs.front())));
  const double share =
      static_cast<double>(jobs.front().line_count()) / static_cast<double>(typical.front().line_count());
  const auto general = [&]() -> std::vector<Trip> {
    if (jobs.size() > 1 || jobs.front().lines.size() > kernel::most_line_axes) return {};
    Trip trip = general_trip(jobs.front(), gpu);
    // A convolution chooses its blocks by this, and should not waver from one length of signal to the next.
    trip.microseconds = scaled_microseconds(estimate_microseconds(typical.front(), gpu), share, gpu);
    return {trip};
  };
  if (gpu.has_only_general_kernels) return general();

  std::optional<std::vector<Trip>> trips;
  if (gpu.memo) {
    const auto kept = gpu.memo(key_of(gpu) + key_of(typical), [&] { return to_bytes(search_trips(typical, gpu)); });
    if (!kept) return general();
    trips = trips_from_bytes(*kept);
  }
  if (!trips) trips = search_trips(typical, gpu);
  for (Trip& trip : *trips) adapt(trip, jobs, share, gpu);
  return std::move(*trips);
}

}  // namespace fusefft::planner
