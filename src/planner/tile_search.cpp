#include "planner/tile_search.hpp"

#include <algorithm>
#include <map>

#include "planner/banks.hpp"
#include "planner/cost.hpp"
#include "planner/occupancy.hpp"
#include "planner/prefetch.hpp"
#include "planner/tile_choices.hpp"
#include "planner/tile_shape.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::Shape;

/// What the passes of a launch must agree on.
struct Frame {
  int threads = 0;
  int resident_blocks = 0;

  auto operator<=>(const Frame&) const = default;
};

struct Entry {
  double microseconds = 0;
  Shape shape;
};

/// A pass on its own takes any count that lets some step finish in a whole number of rounds.
std::vector<int> thread_counts(const Shape& shape) {
  std::vector<int> counts;
  if (shape.meeting != kernel::Meeting::none) {
    for (const int threads : {32, 64, 96, 128, 160, 192, 256, 320, 384, 512, 640, 768, 1024}) {
      const int points = shape.point_count() / threads;
      if ((points >= 6 || threads == warp_size) && points <= 64) counts.push_back(threads);
    }
    return counts;
  }
  for (int digit = 1; digit < shape.digit_count; ++digit) {
    const int butterflies = shape.point_count() / shape.digits[digit].extent();
    for (const int rounds : {1, 2, 3, 4}) {
      const int threads = std::min(most_threads, round_up(divide_up(butterflies, rounds), warp_size));
      if (std::ranges::find(counts, threads) == counts.end()) counts.push_back(threads);
    }
  }
  return counts;
}

/// The code of a convolution with the largest butterflies overflows the instruction cache. Blocks of one warp then each
/// fetch it alone, which took a third longer on an H200.
bool needs_warps_in_step(const Job& job, const Shape& shape, const GpuModel& gpu) {
  const auto is_large = [](const kernel::Digit& digit) { return digit.extent() > 24; };
  return job.method != Method::dft && job.meeting == kernel::Meeting::none && !is_small(job, shape, gpu) &&
         std::ranges::any_of(std::span(shape.digits, shape.digit_count).subspan(1), is_large) &&
         2 * shape.slots <= most_slots(job, gpu);
}

/// Bank conflicts are too slow to work out for every shape, so here they are guessed.
std::map<Frame, Entry> best_in_each_frame(const Job& job, const GpuModel& gpu) {
  constexpr double usual_conflicts = 1.1;
  std::map<Frame, Entry> best;
  const auto offer_residents = [&](Shape& shape, const Tile& tile) {
    const int most = most_resident_blocks(job, shape, gpu);
    // Fewer blocks leave more L1, and leave room for another pass's larger tile.
    const int fewest = std::max(1, job.meeting == kernel::Meeting::none ? most - 1 - most / 6 : most / 2);
    if (most == 0) return;
    Workload work = count_workload(job, shape, gpu, tile, usual_conflicts);
    // The rounds of a single step are a whole wait for DRAM apart, so sectors that two of them share get there in
    // halves.
    if (shape.step_count == 1 && job.meeting == kernel::Meeting::none && work.fetch_rounds > 1) return;
    for (shape.resident_blocks = most; shape.resident_blocks >= fewest; --shape.resident_blocks) {
      set_residents(work, job, shape, gpu);
      const double microseconds = predict_microseconds({&work, 1}, gpu);
      Entry& entry = best[{shape.threads, shape.resident_blocks}];
      if (entry.microseconds == 0 || microseconds < entry.microseconds) entry = {microseconds, shape};
    }
  };
  for_each_tile(job, gpu, [&](Shape& shape) {
    const Tile tile = survey_tile(job, shape, gpu);
    const int few_points = job.precision == Precision::float32 ? 16 : 8;
    for (const int threads : thread_counts(shape)) {
      if (threads == warp_size && needs_warps_in_step(job, shape, gpu)) continue;
      shape.threads = threads;
      shape.points_in_flight = few_points;
      offer_residents(shape, tile);
      if (shape.point_count() <= threads * few_points) continue;
      shape.points_in_flight = 2 * few_points;
      offer_residents(shape, tile);
    }
  });
  return best;
}

/// True if a tile takes short pieces of rows, whose other pieces go to the blocks beside it.
bool shares_sectors(const Job& job, const Shape& shape) {
  return shape.input.medium == kernel::Medium::plain && !shape.input.inner &&
         stride_of(job, kernel::line_axis, Side::input) == 1 &&
         job.fastest_lines().length > (job.cluster.width > 1 ? job.cluster.width : shape.lengths[kernel::line_axis]) &&
         segment_bytes(job, shape, Side::input) < long_run_bytes;
}

/// Pads the tiles against bank conflicts, up to `slots` each.
Trip lay_out(std::span<const Job> jobs, std::vector<Shape> shapes, int slots, const GpuModel& gpu) {
  std::vector<double> conflicts;
  conflicts.reserve(jobs.size());
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    conflicts.push_back(lay_out_slots(jobs[index], shapes[index], std::max(slots, bare_slots(shapes[index]))));
  }
  const int taken = std::ranges::max(shapes, {}, &Shape::slots).slots;
  int resident_blocks = shapes.front().resident_blocks;
  while (taken > most_slots(jobs.front(), gpu, resident_blocks)) --resident_blocks;

  Trip trip;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const Job& job = jobs[index];
    Shape& shape = shapes[index];
    shape.slots = taken;
    shape.resident_blocks = resident_blocks;
    if (shares_sectors(job, shape)) shape.input.medium = kernel::Medium::shared_sectors;
    // Results would otherwise crowd out what is prefetched.
    if (index + 1 == jobs.size() && can_prefetch(jobs.front(), shapes.front(), gpu) && !is_small(job, shape, gpu)) {
      shape.output.last_use = segment_bytes(job, shape, Side::output) >= cache_line_bytes;
    }
    trip.passes.push_back({job, shape});
    trip.work.push_back(count_workload(job, shape, gpu, survey_tile(job, shape, gpu), conflicts[index]));
    set_residents(trip.work.back(), job, shape, gpu);
  }
  trip.microseconds = predict_microseconds(trip.work, gpu);
  return trip;
}

/// Padding may cost a resident block or some L1, and may be worth that or not.
Trip best_layout(std::span<const Job> jobs, const std::vector<Shape>& shapes, const GpuModel& gpu) {
  Trip padded = lay_out(jobs, shapes, most_slots(jobs.front(), gpu), gpu);
  const int free = free_slots(jobs.front(), std::ranges::max(shapes, {}, &Shape::slots), gpu);
  if (padded.first_shape().slots <= free) return padded;
  Trip tight = lay_out(jobs, shapes, free, gpu);
  return tight.microseconds < padded.microseconds ? tight : padded;
}

}  // namespace

std::vector<Trip> search_trips(std::span<const Job> jobs, const GpuModel& gpu) {
  constexpr std::size_t finalists = 4;
  std::vector<std::map<Frame, Entry>> tables;
  for (const Job& job : jobs) {
    tables.push_back(best_in_each_frame(job, gpu));
    if (tables.back().empty()) return {};
  }
  std::multimap<double, Frame> ranking;
  for (const auto& [frame, entry] : tables.front()) {
    if (!std::ranges::all_of(tables, [&](const auto& table) { return table.contains(frame); })) continue;
    double microseconds = 0;
    for (const auto& table : tables) microseconds += table.at(frame).microseconds;
    ranking.emplace(microseconds, frame);
  }
  std::vector<Trip> trips;
  for (const auto& [microseconds, frame] : ranking) {
    std::vector<Shape> shapes;
    shapes.reserve(tables.size());
    for (const auto& table : tables) shapes.push_back(table.at(frame).shape);
    trips.push_back(best_layout(jobs, shapes, gpu));
    if (trips.size() == finalists) break;
  }
  return trips;
}

}  // namespace fusefft::planner
