// Plans for kernels/chain.hpp.
#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>

#include "planner/cost.hpp"
#include "planner/sweeps.hpp"
#include "planner/trips.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::LineAxis;

// On an H200, passes that met in more than this share of the cache were slower than two trips.
constexpr double most_live_share = 0.6;
/// Small entries go several to a slab, so that few tiles have spare lines.
constexpr std::int64_t slabs_in_cache = 96;
constexpr std::int64_t tiles_in_round = 16;

/// The lines of one entry first, then the entries.
void arrange(Job& job, const std::vector<std::size_t>& entry_axes) {
  std::vector<LineAxis> lines;
  for (std::size_t axis = 0; axis < job.lines.size(); ++axis) {
    if (std::ranges::count(entry_axes, axis) == 0) lines.push_back(job.lines[axis]);
  }
  sort_lines(lines);
  for (const std::size_t axis : entry_axes) lines.push_back(job.lines[axis]);
  job.lines = merge_lines(lines);
}

std::int64_t results_of_line(const Job& job) {
  const std::int64_t length = job.method == Method::dft ? job.axes.front().length : job.length;
  return (job.output.values == kernel::Values::half_spectrum ? halved(length) : length) *
         point_count(std::span(job.axes).subspan(1));
}

/// The batch axes that lie outside all others where the first job writes, innermost first.
std::vector<std::size_t> outer_batch_axes(const Job& first, const Transform& transform) {
  const auto stride = [&](std::size_t line) { return std::abs(first.lines[line].output_stride); };
  std::int64_t inner = 0;
  for (const Axis& axis : first.axes) inner = std::max(inner, std::abs(axis.output_stride));
  for (std::size_t line = transform.batch.size(); line < first.lines.size(); ++line) {
    if (first.lines[line].length > 1) inner = std::max(inner, stride(line));
  }
  std::vector<std::size_t> outer;
  for (std::size_t line = 0; line < transform.batch.size(); ++line) {
    if (stride(line) > inner) outer.push_back(line);
  }
  std::ranges::stable_sort(outer, {}, stride);
  return outer;
}

struct Slabs {
  std::int64_t elements = 0;    ///< That each has between the passes.
  bool in_ring = false;         ///< If not, each has a place of its own.
  std::int64_t most_bytes = 0;  ///< For a ring and its counters.
};

/// Sets the timetable, and the time that it leads to. None if the cache or the work area is too small.
/// @param lead  How far a pass is ahead of the next, beyond its slab, in waves of blocks. A tile is done by the time
///              that about one wave of later tickets is drawn, so with less the next pass waits.
std::optional<Sweep> schedule(Trip trip, const Slabs& slabs, double lead, const GpuModel& gpu,
                              std::int64_t scratch_bytes) {
  kernel::Timetable& plan = trip.timetable;
  const auto tiles_per_slab = [](const Pass& pass) {
    return divide_up<std::int64_t>(pass.job.slab_lines, pass.shape.lengths[kernel::line_axis]);
  };
  const std::int64_t rounds = divide_up(tiles_per_slab(trip.passes.front()), tiles_in_round);
  for (std::size_t index = 0; index < trip.passes.size(); ++index) {
    plan.lines_per_slab[index] = trip.passes[index].job.slab_lines;
    plan.tiles_per_round[index] = static_cast<unsigned>(divide_up(tiles_per_slab(trip.passes[index]), rounds));
  }
  const double wave = 1.0 * gpu.multiprocessors * trip.first_shape().resident_blocks / plan.tickets_per_round();
  plan.rounds_per_slab = static_cast<unsigned>(rounds);
  plan.lag = static_cast<unsigned>(rounds + std::lround(lead * wave));
  double haste = std::pow(1 - lead, 2);

  const std::int64_t slab_bytes = slabs.elements * complex_bytes(trip.passes.front().job.precision);
  const double live_slabs = static_cast<double>((trip.passes.size() - 1) * plan.lag) / static_cast<double>(rounds);
  if (slabs.in_ring) {
    const double wave_slabs = wave / static_cast<double>(rounds);
    const std::int64_t ring = std::min(std::lround(1.5 + live_slabs + lead * wave_slabs),
                                       (slabs.most_bytes - trip.counter_bytes()) / slab_bytes);
    const double slack = static_cast<double>(ring) - 1 - live_slabs;
    if (slack < 0) return std::nullopt;  // a slab would wait for tiles with later tickets to leave its place
    haste += std::pow(std::max(0.0, 1 - slack / wave_slabs), 2);
    plan.ring_slabs = static_cast<unsigned>(ring);
    plan.slab_elements = slabs.elements;
    scratch_bytes = ring * slab_bytes;
  }
  const double slab_share = static_cast<double>(slab_bytes) / static_cast<double>(gpu.l2_bytes);
  if (live_slabs * slab_share > most_live_share || trip.blocks() > INT_MAX) return std::nullopt;

  for (Workload& work : trip.work) {
    work.haste = haste;
    work.live_share = live_slabs * slab_share;
    work.stale_share = slabs.in_ring ? std::max(0.0, plan.ring_slabs - live_slabs) * slab_share : 0;
  }
  // Values that nothing overwrites go to DRAM in the end, even though nothing reads them there.
  const Job& last = trip.passes.back().job;
  if (!slabs.in_ring && last.from == Role::scratch && last.to != Role::scratch) trip.work.front().output.cached = 0;
  trip.microseconds = predict_microseconds(trip.work, gpu);
  return Sweep{.trips = {std::move(trip)}, .scratch_bytes = scratch_bytes};
}

struct Entries {
  std::int64_t count = 1;
  std::int64_t bytes = 0;         ///< That each has between the passes.
  std::int64_t result_bytes = 0;  ///< Of the first pass, for them all.
  bool in_ring = false;
};

Entries entries_of(const std::vector<Job>& jobs, const std::vector<std::size_t>& entry_axes,
                   std::int64_t scratch_bytes) {
  const Job& first = jobs.front();
  Entries entries;
  for (const std::size_t axis : entry_axes) entries.count *= first.lines[axis].length;
  entries.in_ring = first.from == Role::source && first.to == Role::scratch && jobs.back().to == Role::target;
  entries.result_bytes = std::llround(
      static_cast<double>(first.line_count() * results_of_line(first) * element_bytes(first, first.output)) *
      first.output.share);
  entries.bytes = (entries.in_ring ? scratch_bytes : entries.result_bytes) / std::max<std::int64_t>(entries.count, 1);
  return entries;
}

}  // namespace

bool suits_chain(const std::vector<Job>& jobs, const std::vector<std::size_t>& entry_axes, const GpuModel& gpu,
                 std::int64_t scratch_bytes) {
  const Entries entries = entries_of(jobs, entry_axes, scratch_bytes);
  // Less than this stays in the cache from one launch to the next.
  return jobs.size() <= kernel::most_passes && entries.count >= 2 &&
         entries.count * entries.bytes >= gpu.l2_bytes / 2 &&
         static_cast<double>(entries.bytes) <= most_live_share * static_cast<double>(gpu.l2_bytes);
}

std::int64_t most_counter_bytes(std::int64_t data_bytes, const GpuModel& gpu) {
  const std::int64_t slabs = gpu.l2_bytes == 0 ? 0 : data_bytes / divide_up(gpu.l2_bytes, 2 * slabs_in_cache) + 1;
  return static_cast<std::int64_t>(sizeof(unsigned)) * (1 + slabs * kernel::most_passes);
}

std::optional<Sweep> sweep_as_chain(std::vector<Job> jobs, const std::vector<std::size_t>& entry_axes,
                                    const Resources& gpu, std::int64_t scratch_bytes) {
  if (gpu.has_only_general_kernels || !gpu.may_chain || !suits_chain(jobs, entry_axes, gpu, scratch_bytes))
    return std::nullopt;
  const auto [entries, entry_bytes, result_bytes, in_ring] = entries_of(jobs, entry_axes, scratch_bytes);
  const std::int64_t value_bytes = complex_bytes(jobs.front().precision);
  const std::int64_t per_slab = std::max<std::int64_t>(1, gpu.l2_bytes / slabs_in_cache / entry_bytes);
  // A ring stays well under the size of the data, whatever its padding.
  const Slabs slabs{.elements = per_slab * entry_bytes / value_bytes,
                    .in_ring = in_ring,
                    .most_bytes = std::min(gpu.scratch_bytes, result_bytes * 7 / 8)};
  for (Job& job : jobs) {
    arrange(job, entry_axes);
    job.meeting = kernel::Meeting::cache;
    job.slab_lines = job.line_count() / entries * per_slab;
    job.input.inner = &job != &jobs.front();
    job.output.inner = &job != &jobs.back();
    // All but what is on its way between the passes should leave the cache first. A ring is used again and again.
    job.input.last_use = !(job.input.inner && slabs.in_ring);
    job.output.last_use = !job.output.inner;
  }
  std::optional<Sweep> best;
  for (const Trip& trip : best_trips(jobs, gpu)) {
    for (const double lead : {1.0, 0.75, 0.5}) keep_faster(best, schedule(trip, slabs, lead, gpu, scratch_bytes));
  }
  return best;
}

std::optional<Sweep> sweep_as_chain(const std::vector<Job>& jobs, const Transform& transform, const Resources& gpu,
                                    std::int64_t scratch_bytes) {
  if (transform.least_work_area) return std::nullopt;
  return sweep_as_chain(jobs, outer_batch_axes(jobs.front(), transform), gpu, scratch_bytes);
}

}  // namespace fusefft::planner
