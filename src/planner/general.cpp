#include "planner/general.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <span>

#include "kernels/general_arguments.hpp"
#include "kernels/real_butterfly.hpp"
#include "planner/banks.hpp"
#include "planner/cost.hpp"
#include "planner/occupancy.hpp"
#include "planner/tile_shape.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::Medium;
using kernel::Shape;
using kernel::Values;

std::span<const kernel::Digit> butterfly_digits(const Shape& shape) {
  return std::span(shape.digits, shape.digit_count).subspan(1);
}

int largest_extent(const Shape& shape) {
  return std::ranges::max(butterfly_digits(shape), {}, &kernel::Digit::extent).extent();
}

/// By themselves, or with a step of kernels/general_ports.hpp.
bool butterflies_can_serve(const Job& job, const Shape& shape, Side side) {
  const kernel::Port& port = side == Side::input ? shape.input : shape.output;
  const auto is_too_long_for_int = [&](const Axis& axis) {
    return std::abs(stride_of(axis, side)) > INT_MAX / 2 / axis.length;
  };
  if (shape.rader || std::ranges::any_of(job.axes, is_too_long_for_int)) return false;
  if (port.medium == Medium::float16) return port.values == Values::complex && !port.chirp;
  if (port.medium != Medium::plain) return false;
  if (port.values == Values::complex) return true;
  const bool is_real_digit_alone = shape.digit_count == 2 && shape.digits[1].real;
  return !port.chirp && (port.values == Values::real || (shape.axis_count == 1 && !is_real_digit_alone));
}

/// Reads in scraps find the rest of their sectors in the L1 cache.
bool writes_or_reads_scraps(const Job& job, Shape shape, Side side) {
  set_lines(shape, warp_size);
  const double run = direct_run_bytes(job, shape, side);
  return run < (side == Side::input ? 1 : 1.5) * sector_bytes && segment_bytes(job, shape, side) > run;
}

/// A copy step costs a general kernel as much as two steps of butterflies, so it puts up with shorter runs.
bool needs_general_copy(const Job& job, Shape shape, Side side) {
  if (!butterflies_can_serve(job, shape, side)) return true;
  set_lines(shape, warp_size);
  const double run = direct_run_bytes(job, shape, side);
  if (segment_bytes(job, shape, side) <= run) return false;
  if (side == Side::output) return run < sector_bytes;
  // The L1 cache serves lines one by one if they start in the same bank.
  const int bytes = element_bytes(job, shape.input);
  return shape.axis_count == 1 && run <= bytes &&
         stride_of(job, kernel::line_axis, side) % (2 * sector_bytes / bytes) == 0;
}

/// A general kernel has a use for the tile even in a pass of one step, unless that is just butterflies.
int general_slots(const Job& job, const Shape& shape) {
  const auto is_direct = [](const kernel::Port& port) { return is_plain_complex(port) && !port.twiddle; };
  const bool is_just_butterflies = job.method == Method::dft && is_direct(shape.input) && is_direct(shape.output);
  return std::max(bare_slots(shape), is_just_butterflies ? 0 : shape.point_count());
}

int choose_lines(const Job& job, const Shape& line, const GpuModel& gpu) {
  const int points = line.point_count();
  const int room = most_slots(job, gpu) / (points + (line.rader ? 1 : 0));
  int across = 1;
  for (const Side side : {Side::input, Side::output}) {
    if (nesting_of(job, side).front() != kernel::line_axis || job.lines.empty()) continue;
    across = std::max(across, cache_line_bytes / element_bytes(job, side == Side::input ? job.input : job.output));
  }
  // Runs of half a cache line cost less than a multiprocessor with one block.
  if (across > 1 && 3 * across > room) across /= 2;
  const auto spread = divide_up<std::int64_t>(job.line_count(), 2L * gpu.multiprocessors);
  // Enough for four warps, unless the GPU would then have too few blocks.
  const int busy = std::max(1, 4 * warp_size * largest_extent(line) / points);
  const auto few = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(spread)));
  const std::int64_t wanted =
      std::max<std::int64_t>(std::min<std::int64_t>(busy, few), spread >= across ? across : across / 4);
  const auto lines = static_cast<int>(std::min<std::int64_t>({wanted, room, job.line_count()}));
  return across > 1 && lines < job.line_count() ? static_cast<int>(std::bit_floor(static_cast<unsigned>(lines)))
                                                : lines;
}

/// As many as keep the most threads at work on a multiprocessor.
int choose_threads(const Job& job, const Shape& shape, const GpuModel& gpu) {
  const auto value_bytes = static_cast<int>(complex_bytes(job.precision));
  const int most = kernel::most_general_threads(general_radix_of(shape), value_bytes / 2);
  const int blocks =
      std::max(1, gpu.shared_bytes_per_multiprocessor / (shape.slots * value_bytes * 17 / 16 + reserved_shared_bytes));
  const int butterflies = shape.point_count() / largest_extent(shape);
  int best = most;
  double best_score = 0;
  for (int rounds = 1; rounds <= 4; ++rounds) {
    const int threads = round_up(divide_up(butterflies, rounds), warp_size);
    const int resident = std::min(blocks, most / threads);
    const double score = (resident - 0.25) * butterflies / rounds;
    if (resident > 0 && score > 1.1 * best_score) {
      best = threads;
      best_score = score;
    }
  }
  return best;
}

}  // namespace

bool is_plain_complex(const kernel::Port& port) {
  return port.medium == Medium::plain && port.values == Values::complex && !port.chirp;
}

Trip general_trip(const Job& job, const GpuModel& gpu) {
  const Shape direct = shape_tile(job, false, false);
  Shape shape =
      shape_tile(job, needs_general_copy(job, direct, Side::input), needs_general_copy(job, direct, Side::output));
  set_lines(shape, choose_lines(job, shape, gpu));
  shape.slots = general_slots(job, shape);
  shape.threads = choose_threads(job, shape, gpu);
  return {.passes = {{.job = job, .shape = shape, .is_general = true}}};
}

double estimate_microseconds(const Job& job, const GpuModel& gpu) {
  const Shape direct = shape_tile(job, false, false);
  const auto copies = [&](Side side) {
    return job.method == Method::rader || (can_copy(job, side) && writes_or_reads_scraps(job, direct, side));
  };
  Shape shape = shape_tile(job, copies(Side::input), copies(Side::output));
  shape.points_in_flight = 16;
  const int usual = choose_lines(job, direct, gpu);
  double least = INFINITY;
  for (const int lines : {usual, divide_up(usual, 2), divide_up(usual, 4), 2 * usual}) {
    set_lines(shape, lines);
    shape.slots = bare_slots(shape);
    if (shape.slots > most_slots(job, gpu)) continue;
    shape.threads = choose_threads(job, shape, gpu);
    shape.resident_blocks = std::max(1, most_resident_blocks(job, shape, gpu));
    Workload work = count_workload(job, shape, gpu, survey_tile(job, shape, gpu), 1.1);
    set_residents(work, job, shape, gpu);
    least = std::min(least, predict_microseconds({&work, 1}, gpu));
  }
  return least;
}

Shape lay_out_general(const Pass& pass, const GpuModel& gpu) {
  Shape shape = pass.shape;
  if (shape.step_count == 1) {
    shape.digits[0].pitch = 1;
    shape.digits[1].pitch = shape.lengths[kernel::line_axis];
    return shape;
  }
  lay_out_slots(pass.job, shape, std::min(most_slots(pass.job, gpu), shape.slots + shape.slots / 8));
  return shape;
}

int general_radix_of(const Shape& shape) {
  int largest = 1;
  for (const kernel::Digit& digit : butterfly_digits(shape)) {
    largest = std::max(largest, digit.real ? kernel::complex_radix(digit.radix) : digit.radix);
  }
  return *std::ranges::lower_bound(kernel::general_radices, largest);
}

}  // namespace fusefft::planner
