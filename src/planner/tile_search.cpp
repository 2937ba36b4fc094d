#include "planner/tile_search.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "planner/banks.hpp"
#include "planner/cost.hpp"
#include "planner/prefetch.hpp"
#include "planner/tile_shape.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::Shape;

// These hold for every GPU from sm_75 on.
constexpr int warp_size = 32;
constexpr int most_threads = 1024;
constexpr int most_registers = 255;
constexpr int schedulers = 4;
constexpr int registers_per_scheduler = 16384;

/// Runs of this many bytes are as good as any, so no copy step is tried for them.
constexpr double long_run_bytes = 256;

int resident_blocks(const Job& job, const Shape& shape, const GpuModel& gpu) {
  const int registers = round_up(registers_needed(job, shape), 8);
  if (registers > most_registers) return 0;
  const int warps = divide_up(shape.threads, warp_size);
  const int shared_bytes = shape.slots * static_cast<int>(complex_bytes(job.precision));
  return std::min({gpu.blocks_per_multiprocessor, gpu.threads_per_multiprocessor / warp_size / warps,
                   registers_per_scheduler / (registers * warp_size) * schedulers / warps,
                   std::max(1, gpu.shared_bytes_per_multiprocessor / (shared_bytes + reserved_shared_bytes))});
}

/// True if a tile takes short pieces of rows, whose other pieces go to the blocks beside it.
bool shares_sectors(const Job& job, const Shape& shape) {
  return shape.input.medium == kernel::Medium::plain && stride_of(job, kernel::line_axis, Side::input) == 1 &&
         job.lines.front().length > shape.lengths[kernel::line_axis] &&
         segment_bytes(job, shape, Side::input) < long_run_bytes;
}

/// Keeps the best shapes of those it is offered. Bank conflicts are too slow to work out for all, so they are guessed.
class Shortlist {
 public:
  Shortlist(const Job& job, const GpuModel& gpu, int size)
      : job_(job),
        gpu_(gpu),
        size_(size),
        most_slots_((gpu.shared_bytes_per_block - job.callback_shared_bytes) /
                    static_cast<int>(complex_bytes(job.precision))) {}

  void offer_radices(std::vector<Radices>& chosen, const std::vector<std::vector<Radices>>& choices) {
    if (chosen.size() == choices.size()) return offer_copies(chosen);
    for (const Radices& radices : choices[chosen.size()]) {
      chosen.push_back(radices);
      offer_radices(chosen, choices);
      chosen.pop_back();
    }
  }

  std::vector<Candidate> finish() const {
    std::vector<Candidate> candidates;
    candidates.reserve(entries_.size());
    for (const Entry& entry : entries_) candidates.push_back(best_layout(entry.shape));
    std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) { return candidate.pass.microseconds; });
    return candidates;
  }

 private:
  struct Entry {
    double microseconds = 0;
    Shape shape;

    bool operator<(const Entry& other) const { return microseconds < other.microseconds; }
  };

  Candidate laid_out(Shape shape, int most_slots) const {
    const double conflicts = lay_out_slots(job_, shape, std::max(most_slots, bare_slots(shape)));
    shape.resident_blocks = std::min(shape.resident_blocks, resident_blocks(job_, shape, gpu_));
    if (shares_sectors(job_, shape)) shape.input.medium = kernel::Medium::shared_sectors;
    const Workload work = count_workload(job_, shape, gpu_, conflicts);
    return {.pass = {job_, shape, predict_microseconds(work, gpu_), plan_prefetch(job_, shape, gpu_)}, .work = work};
  }

  /// Padding against bank conflicts may cost a resident block or some L1, and may be worth that or not.
  Candidate best_layout(const Shape& shape) const {
    Candidate padded = laid_out(shape, most_slots_);
    const int given = gpu_.shared_bytes_per_multiprocessor + least_cache_bytes - cache_bytes(job_, shape, gpu_);
    const auto free_slots =
        static_cast<int>((given / shape.resident_blocks - reserved_shared_bytes) / complex_bytes(job_.precision));
    if (padded.pass.shape.slots <= free_slots) return padded;
    Candidate tight = laid_out(shape, free_slots);
    return tight.pass.microseconds < padded.pass.microseconds ? tight : padded;
  }

  void offer_copies(const std::vector<Radices>& radices) {
    int digits = 1;
    for (const Radices& axis : radices) digits += static_cast<int>(axis.size());
    if (digits > kernel::most_digits) return;
    if (job_.method == Method::rader) return offer_lines(shape_tile(job_, radices, true, true));

    Shape direct = shape_tile(job_, radices, false, false);
    offer_lines(direct);
    set_lines(direct, warp_size);
    const auto worth_copying = [&](Side side) {
      return can_copy(job_, side) && direct_run_bytes(job_, direct, side) < long_run_bytes;
    };
    const bool input = worth_copying(Side::input);
    const bool output = worth_copying(Side::output);
    if (input) offer_lines(shape_tile(job_, radices, true, false));
    if (output) offer_lines(shape_tile(job_, radices, false, true));
    if (input && output) offer_lines(shape_tile(job_, radices, true, true));
  }

  void offer_lines(Shape shape) {
    constexpr std::array line_counts{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256};
    constexpr int small_tile_points = 256;
    const int line_points = shape.point_count();
    for (const int lines : line_counts) {
      const bool takes_all = lines >= job_.line_count();
      set_lines(shape, lines);
      const int bare = bare_slots(shape);
      if (bare > most_slots_) return;
      shape.slots = std::min(most_slots_, bare + bare / 64);
      if (takes_all || lines * line_points >= small_tile_points) offer_threads(shape);
      if (takes_all) return;
    }
  }

  /// Each count lets some step finish in a whole number of rounds.
  void offer_threads(Shape& shape) {
    std::vector<int> counts;
    for (int digit = 1; digit < shape.digit_count; ++digit) {
      const int butterflies = shape.point_count() / shape.digits[digit].extent();
      for (const int rounds : {1, 2, 3, 4}) {
        const int threads = std::min(most_threads, round_up(divide_up(butterflies, rounds), warp_size));
        if (std::ranges::find(counts, threads) == counts.end()) counts.push_back(threads);
      }
    }
    const int few_points = job_.precision == Precision::float32 ? 16 : 8;
    for (const int threads : counts) {
      shape.threads = threads;
      shape.points_in_flight = few_points;
      offer_residents(shape);
      if (shape.point_count() <= threads * few_points) continue;
      shape.points_in_flight = 2 * few_points;
      offer_residents(shape);
    }
  }

  /// As many blocks as fit, and then few enough to leave L1 more than its minimum.
  void offer_residents(Shape& shape) {
    shape.resident_blocks = resident_blocks(job_, shape, gpu_);
    if (shape.resident_blocks == 0) return;
    offer(shape);
    while (shape.resident_blocks > 1 && cache_bytes(job_, shape, gpu_) == least_cache_bytes) {
      --shape.resident_blocks;
      if (cache_bytes(job_, shape, gpu_) > least_cache_bytes) offer(shape);
    }
  }

  void offer(const Shape& shape) {
    constexpr double usual_conflicts = 1.1;
    const double microseconds = predict_microseconds(count_workload(job_, shape, gpu_, usual_conflicts), gpu_);
    if (std::ssize(entries_) == size_) {
      if (microseconds >= entries_.rbegin()->microseconds) return;
      entries_.erase(std::prev(entries_.end()));
    }
    entries_.insert({.microseconds = microseconds, .shape = shape});
  }

  const Job& job_;
  const GpuModel& gpu_;
  int size_;
  int most_slots_;
  std::set<Entry> entries_;
};

}  // namespace

std::vector<Candidate> best_candidates(const Job& job, const GpuModel& gpu, int count) {
  const std::int64_t least_bytes = point_count(job.axes) * complex_bytes(job.precision) / (has_real_digit(job) ? 2 : 1);
  if (least_bytes > gpu.shared_bytes_per_block || job.lines.size() > kernel::most_line_axes) return {};
  std::vector<std::vector<Radices>> choices;
  choices.reserve(job.axes.size());
  for (const Axis& axis : job.axes) {
    choices.push_back(radix_choices(static_cast<int>(axis.length), job.precision,
                                    choices.empty() && has_real_digit(job), job.axes.size() == 1 ? 2 : 1));
  }
  Shortlist shortlist(job, gpu, count);
  std::vector<Radices> chosen;
  shortlist.offer_radices(chosen, choices);
  return shortlist.finish();
}

std::optional<Pass> choose_pass(const Job& job, const GpuModel& gpu) {
  constexpr int finalists = 6;
  std::vector<Candidate> candidates = best_candidates(job, gpu, finalists);
  if (candidates.empty()) return std::nullopt;
  return std::move(candidates.front().pass);
}

}  // namespace fusefft::planner
