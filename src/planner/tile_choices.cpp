#include "planner/tile_choices.hpp"

#include <algorithm>
#include <array>

#include "planner/banks.hpp"
#include "planner/occupancy.hpp"
#include "planner/tile_shape.hpp"
#include "planner/traffic.hpp"
#include "planner/workload.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::Shape;

struct Choices {
  const Job& job;
  const GpuModel& gpu;
  const std::function<void(Shape&)>& visit;

  void offer_copies() const {
    if (job.method == Method::rader) return offer_lines(shape_tile(job, true, true));

    Shape direct = shape_tile(job, false, false);
    Shape wide = direct;
    set_lines(wide, warp_size);
    const auto worth_copying = [&](Side side) {
      // A cluster's input is prefetched, and on an H100 a copy step was mostly slower than runs of two sectors.
      const bool is_prefetched = side == Side::input && job.meeting == kernel::Meeting::cluster;
      return can_copy(job, side) &&
             direct_run_bytes(job, wide, side) < (is_prefetched ? 2 * sector_bytes : long_run_bytes);
    };
    const bool input = worth_copying(Side::input);
    const bool must_copy = writes_rows_of_bins(direct) && can_copy(job, Side::output);
    const bool output = must_copy || worth_copying(Side::output);
    if (!must_copy) {
      offer_lines(direct);
      if (input) offer_lines(shape_tile(job, true, false));
    }
    if (output) offer_lines(shape_tile(job, false, true));
    if (input && output) offer_lines(shape_tile(job, true, true));
  }

  /// Butterflies would write such rows to DRAM in scraps, which on an H100 was 2 to 20% slower than a copy step.
  bool writes_rows_of_bins(const Shape& shape) const {
    return job.output.values == kernel::Values::half_spectrum && job.meeting == kernel::Meeting::none &&
           job.to == Role::target && job.axes.size() == 1 && job.axes.front().output_stride == 1 &&
           !is_small(job, shape, gpu);
  }

  void offer_lines(Shape shape) const {
    if (job.meeting == kernel::Meeting::cluster) {
      return offer(shape, job.cluster.width * divide_up(job.cluster.lines, job.cluster.blocks));
    }
    constexpr std::array line_counts{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256};
    // Each count is at most twice the one before, so some tile that is not small fits a block.
    const int small_tile_points = std::min(256, most_slots(job, gpu) / 3);
    const int line_points = shape.point_count();
    for (const int lines : line_counts) {
      const bool takes_all = lines >= (job.slab_lines > 0 ? job.slab_lines : job.line_count());
      if (takes_all || lines * line_points >= small_tile_points) offer(shape, lines);
      if (takes_all) return;
    }
  }

  void offer(Shape& shape, int lines) const {
    set_lines(shape, lines);
    const int bare = bare_slots(shape);
    const int most = most_slots(job, gpu);
    if (bare > most) return;
    shape.slots = std::min(most, bare + bare / 64);
    visit(shape);
  }
};

}  // namespace

void for_each_tile(const Job& job, const GpuModel& gpu, const std::function<void(Shape&)>& visit) {
  if (job.lines.size() <= kernel::most_line_axes) Choices{job, gpu, visit}.offer_copies();
}

}  // namespace fusefft::planner
