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

/// A pass on its own does not count on its batch, so that other batches can share its kernel.
bool may_lack_lines(const Job& job, int lines) {
  switch (job.meeting) {
    case kernel::Meeting::cluster: return tile_count(job, lines) * lines != job.line_count();
    case kernel::Meeting::cache: return job.slab_lines % lines != 0 || job.line_count() % lines != 0;
    case kernel::Meeting::none: break;
  }
  return lines > 1;
}

struct Choices {
  const Job& job;
  const GpuModel& gpu;
  const std::function<void(Shape&)>& visit;

  void offer_radices(std::vector<Radices>& chosen, const std::vector<std::vector<Radices>>& choices) const {
    if (chosen.size() == choices.size()) return offer_copies(chosen);
    for (const Radices& radices : choices[chosen.size()]) {
      chosen.push_back(radices);
      offer_radices(chosen, choices);
      chosen.pop_back();
    }
  }

  void offer_copies(const std::vector<Radices>& radices) const {
    int digits = 1;
    for (const Radices& axis : radices) digits += static_cast<int>(axis.size());
    const bool has_too_many_steps = job.method != Method::dft && 2 * digits - 1 > kernel::most_steps;
    if (digits > kernel::most_digits || has_too_many_steps) return;
    if (job.method == Method::rader) return offer_lines(shape_tile(job, radices, true, true));

    Shape direct = shape_tile(job, radices, false, false);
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
      if (input) offer_lines(shape_tile(job, radices, true, false));
    }
    if (output) offer_lines(shape_tile(job, radices, false, true));
    if (input && output) offer_lines(shape_tile(job, radices, true, true));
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
    constexpr int small_tile_points = 256;
    const int line_points = shape.point_count();
    for (const int lines : line_counts) {
      const bool takes_all = lines >= (job.slab_lines > 0 ? job.slab_lines : job.line_count());
      if (takes_all || lines * line_points >= small_tile_points) offer(shape, lines);
      if (takes_all) return;
    }
  }

  void offer(Shape& shape, int lines) const {
    set_lines(shape, lines);
    shape.may_lack_lines = may_lack_lines(job, lines);
    const int bare = bare_slots(shape);
    const int most = most_slots(job, gpu);
    if (bare > most) return;
    shape.slots = std::min(most, bare + bare / 64);
    visit(shape);
  }
};

}  // namespace

void for_each_tile(const Job& job, const GpuModel& gpu, const std::function<void(Shape&)>& visit) {
  const std::int64_t least_bytes = point_count(job.axes) * complex_bytes(job.precision) / (has_real_digit(job) ? 2 : 1);
  if (least_bytes > gpu.shared_bytes_per_block || job.lines.size() > kernel::most_line_axes) return;
  std::vector<std::vector<Radices>> choices;
  choices.reserve(job.axes.size());
  for (const Axis& axis : job.axes) {
    choices.push_back(radix_choices(static_cast<int>(axis.length), job.precision,
                                    choices.empty() && has_real_digit(job), job.axes.size() == 1 ? 2 : 1));
  }
  std::vector<Radices> chosen;
  Choices{job, gpu, visit}.offer_radices(chosen, choices);
}

}  // namespace fusefft::planner
