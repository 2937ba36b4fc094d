#include "planner/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "planner/traffic.hpp"
#include "problem/factors.hpp"
#include "support/fail.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

// docs/performance.md says how the thresholds and costs of this file were chosen.

/// A tile of up to this is not worth a pass more to spread it over the GPU.
constexpr std::int64_t small_tile_bytes = 16 << 10;

std::int64_t length_of(const Radices& radices) { return product({radices.begin(), radices.end()}); }

struct Option {
  AxisGroup group;
  double cost = 0;  ///< About the instructions for each line.
};

void keep_cheaper(std::optional<Option>& best, std::optional<Option> other) {
  if (other && (!best || other->cost < best->cost)) best = std::move(other);
}

class ArithmeticChooser {
 public:
  ArithmeticChooser(const Transform& transform, const GpuModel& gpu)
      : transform_(transform),
        gpu_(gpu),
        value_bytes_(complex_bytes(transform.precision)),
        slots_((gpu.shared_bytes_per_block - job_of(transform).callback_shared_bytes) / value_bytes_),
        run_bytes_(std::clamp<std::int64_t>(std::bit_floor(gpu.shared_bytes_per_block / 1000U), sector_bytes,
                                            cache_line_bytes)),
        share_(point_count(complex_axes(transform)) / gpu.multiprocessors) {}

  /// The axes from `first` on that are best transformed together.
  std::optional<AxisGroup> group_from(std::size_t first) const {
    for (std::size_t count = std::min<std::size_t>(kernel::most_tile_axes, transform_.axes.size() - first); count > 1;
         --count) {
      const std::optional<Option> tile = axes_in_one_tile(first, count, Method::dft);
      if (!tile) continue;
      const std::int64_t slots = slots_of(tile->group, first) * lines_wanted(first);
      if (slots <= most_slots_of_axes(first, count) && !leaves_gpu_idle(slots, small_tile_bytes)) return tile->group;
    }
    if (is_smooth(transform_.axes[first].length)) return smooth_axis(first, Method::dft);
    return by_convolution(first);
  }

  std::optional<AxisGroup> filtering() const {
    if (transform_.axes.size() == 1) return smooth_axis(0, Method::filter);
    if (transform_.axes.size() > kernel::most_tile_axes) return std::nullopt;
    return axes_in_one_tile(0, transform_.axes.size(), Method::filter).transform([](const Option& tile) {
      return tile.group;
    });
  }

 private:
  bool is_real(std::size_t axis) const { return axis == 0 && transform_.kind != Kind::complex_to_complex; }

  std::int64_t lines_wanted(std::size_t axis) const {
    const Axis& along = transform_.axes[axis];
    return std::clamp<std::int64_t>(std::max(std::abs(along.input_stride), std::abs(along.output_stride)), 1,
                                    run_bytes_ / value_bytes_);
  }

  std::int64_t most_slots_of_axes(std::size_t first, std::size_t count) const {
    if (first > 0) return slots_ * 3 / 10;
    if (!is_real(first)) return slots_;
    // Such a tile holds more than half of the bins. Two passes hold just half, and can still meet in one block.
    if (count == transform_.axes.size()) return std::min<std::int64_t>(slots_, 600);
    return point_count(transform_.axes) <= 2 * slots_ ? slots_ : std::min<std::int64_t>(slots_, 2048);
  }

  /// True if there are too few such tiles for the multiprocessors.
  bool leaves_gpu_idle(std::int64_t slots, std::int64_t least_bytes) const {
    return slots * value_bytes_ > least_bytes && slots > 2 * share_;
  }

  RadixNeeds needs(std::size_t axis, Method method) const {
    const bool is_plain = method == Method::dft || method == Method::filter;
    const std::int64_t points = method == Method::bluestein ? 2 * share_ : share_;
    // Where doubles are slow, so are the products that give a large butterfly its twiddles.
    const bool is_slow = transform_.precision == Precision::float64 && gpu_.double_slowdown > 8;
    return {.precision = transform_.precision,
            .real = is_plain && is_real(axis),
            .merges = method == Method::dft && is_real(axis) && transform_.kind == Kind::complex_to_real,
            .is_row = method != Method::rader && lines_wanted(axis) == 1,
            .convolves = method != Method::dft,
            .ample_points = is_slow ? 8 : 8 * (points < 4096 ? 1 : 2) * (points < 16384 ? 1 : 2)};
  }

  std::int64_t slots_of(const AxisGroup& group, std::size_t first) const {
    std::int64_t slots = 1;
    for (const Radices& radices : group.radices) slots *= length_of(radices);
    if (group.method == Method::rader) return slots + 1;
    const int radix = group.radices[0][0];
    return is_real(first) && group.method != Method::bluestein ? slots / radix * (radix / 2 + 1) : slots;
  }

  std::optional<Option> in_one_tile(std::size_t first, const std::vector<std::int64_t>& lengths, Method method) const {
    if (product(lengths) > 2 * slots_ || !std::ranges::all_of(lengths, is_smooth)) return std::nullopt;
    Option tile{{.axis_count = lengths.size(), .method = method, .radices = {}}};
    int digits = 1;
    for (std::size_t index = 0; index < lengths.size(); ++index) {
      RadixNeeds of_axis = needs(first + index, method);
      // The first and last steps of several axes span whole rows.
      of_axis.is_row = of_axis.is_row && lengths.size() == 1;
      if (index > 0) of_axis.ample_points = std::min(of_axis.ample_points, 16);
      auto [radices, cost] = choose_radices(static_cast<int>(lengths[index]), of_axis);
      if (radices.empty()) return std::nullopt;
      digits += static_cast<int>(radices.size());
      tile.cost += cost;
      tile.group.radices.push_back(std::move(radices));
    }
    const std::int64_t slots = slots_of(tile.group, first);
    const bool has_too_many_steps = method != Method::dft && 2 * digits - 1 > kernel::most_steps;
    if (slots > slots_ || digits > kernel::most_digits || has_too_many_steps) return std::nullopt;
    // A block that is alone on its multiprocessor cannot overlap its reads, its arithmetic and its writes.
    tile.cost *= static_cast<double>(slots) * (2 * slots > slots_ ? 1.2 : 1);
    return tile;
  }

  std::optional<Option> axes_in_one_tile(std::size_t first, std::size_t count, Method method) const {
    std::vector<std::int64_t> lengths;
    for (const Axis& axis : std::span(transform_.axes).subspan(first, count)) lengths.push_back(axis.length);
    return in_one_tile(first, lengths, method);
  }

  std::optional<AxisGroup> smooth_axis(std::size_t axis, Method method) const {
    const std::optional<Option> tile = axes_in_one_tile(axis, 1, method);
    if (tile) {
      const std::int64_t slots = slots_of(tile->group, axis);
      // Two passes over plain columns can meet in a cluster, unless a large prime takes the registers for that.
      // They beat runs of under half a cache line. Anywhere else the second is a second trip, which costs more than
      // runs of one sector do.
      const Axis& along = transform_.axes[axis];
      const bool may_meet =
          gpu_.cluster_blocks > 1 && method == Method::dft &&
          std::ranges::all_of(prime_factors(along.length), [](std::int64_t prime) { return prime < 23; }) &&
          std::min(std::abs(along.input_stride), std::abs(along.output_stride)) > 1;
      const std::int64_t lines =
          std::min(lines_wanted(axis), (may_meet ? cache_line_bytes / 2 : sector_bytes) / value_bytes_);
      const bool has_room = lines == 1 || slots * lines <= (may_meet ? slots_ * 71 / 100 : slots_);
      const bool is_idle = leaves_gpu_idle(slots, (method == Method::dft ? 1 : 4) * small_tile_bytes);
      if (transform_.least_work_area || (has_room && !is_idle)) return tile->group;
    }
    if (std::optional<AxisGroup> group = in_passes(axis, transform_.axes[axis].length, method)) return group;
    return tile.transform([](const Option& alone) { return alone.group; });
  }

  /// A prime p is a cyclic convolution of p - 1 points (Rader), and any length is one of about twice its own
  /// (Bluestein). Against Rader stand two copy steps, since its order of points is too scattered for global memory.
  std::optional<AxisGroup> by_convolution(std::size_t axis) const {
    const std::int64_t length = transform_.axes[axis].length;
    std::optional<Option> best;
    if (length < slots_ && prime_factors(length).size() == 1) best = in_one_tile(axis, {length - 1}, Method::rader);
    if (best) best->cost += (share_ < 1024 ? 300 : 60) * static_cast<double>(length);
    // A real transform has only half its bins, which shortens the convolution by a quarter.
    const std::vector<std::int64_t> paddings = padded_lengths(length + (is_real(axis) ? halved(length) : length) - 1);
    for (const std::int64_t padded : paddings) keep_cheaper(best, in_one_tile(axis, {padded}, Method::bluestein));
    // In several passes, every one is bound by memory, so the least padding wins.
    return best ? best->group : in_passes(axis, paddings.front(), Method::bluestein);
  }

  /// The fewest factors that leave a tile room for enough lines.
  std::optional<AxisGroup> in_passes(std::size_t axis, std::int64_t length, Method method) const {
    const auto most_factors = static_cast<int>(prime_factors(length).size());
    const double roomy = static_cast<double>(slots_ * value_bytes_) / static_cast<double>(run_bytes_) *
                         (method == Method::dft ? 1.28 : 2);
    for (int count = 2; count <= most_factors; ++count) {
      if (std::pow(length, 1.0 / count) > roomy && count < most_factors) continue;
      if (const std::optional<Option> found = in_factors(axis, length, count, method, true)) return found->group;
    }
    return std::nullopt;
  }

  /// @param is_first  Whether the first of these factors is that of the whole axis.
  std::optional<Option> in_factors(std::size_t axis, std::int64_t length, int count, Method method,
                                   bool is_first) const {
    std::optional<Option> best;
    for (const auto& [penalty, factor] : leading_factors(length, count, method, is_first && is_real(axis))) {
      RadixNeeds of_factor = needs(axis, method);
      of_factor.real = of_factor.real && is_first;
      of_factor.merges = of_factor.merges && is_first;
      of_factor.is_row = false;
      of_factor.convolves = of_factor.convolves && count == 1;
      const auto [radices, cost] = choose_radices(static_cast<int>(factor), of_factor);
      std::optional<Option> option = count == 1 ? Option{{.method = method, .radices = {}}}
                                                : in_factors(axis, length / factor, count - 1, method, false);
      if (!option || radices.empty()) continue;
      option->group.radices.insert(option->group.radices.begin(), radices);
      option->cost += cost + penalty;
      keep_cheaper(best, std::move(option));
    }
    return best;
  }

  /// A few that are near to even, each with what speaks against it.
  std::vector<std::pair<double, std::int64_t>> leading_factors(std::int64_t length, int count, Method method,
                                                               bool real) const {
    std::vector<std::pair<double, std::int64_t>> found;
    if (count == 1 && length <= slots_) found.emplace_back(0, length);
    if (count == 1) return found;
    // The last factor of a convolution lies along rows, and needs no room for more lines.
    double lean = method == Method::bluestein ? -1 : -0.3;
    if (method == Method::dft) lean = real ? 0.15 : 0;
    const double even = std::log(length) / count + lean;
    for (const std::int64_t factor : divisors(length)) {
      if (factor == 1 || factor == length || factor > slots_) continue;
      // Rows that are whole sectors are worth some unevenness.
      const int ragged = (factor % 4 == 0 ? 0 : 1) + (length / factor % 4 == 0 ? 0 : 1);
      const int split = (factor % 16 == 0 ? 0 : 1) + (length / factor % 16 == 0 ? 0 : 1);
      found.emplace_back(15 * std::abs(std::log(factor) - even) + 8 * ragged + 2 * split, factor);
    }
    std::ranges::sort(found);
    found.resize(std::min<std::size_t>(found.size(), count == 2 ? 4 : 2));
    return found;
  }

  const Transform& transform_;
  const GpuModel& gpu_;
  std::int64_t value_bytes_;
  std::int64_t slots_;      ///< Of a block.
  std::int64_t run_bytes_;  ///< That a tile across rows should take of each. A small block has to make do with less.
  std::int64_t share_;      ///< The points that each multiprocessor has to transform.
};

}  // namespace

Arithmetic choose_arithmetic(const Transform& transform, const GpuModel& gpu) {
  const ArithmeticChooser chooser(transform, gpu);
  Arithmetic arithmetic;
  for (std::size_t axis = 0; axis < transform.axes.size(); axis += arithmetic.back().axis_count) {
    std::optional<AxisGroup> group = chooser.group_from(axis);
    if (!group) {
      fail(ErrorCode::invalid_size, "cannot plan this transform on {}: no pass of it fits {} bytes of shared memory.",
           gpu.name, gpu.shared_bytes_per_block);
    }
    arithmetic.push_back(std::move(*group));
  }
  return arithmetic;
}

std::optional<AxisGroup> choose_arithmetic(const Filtering& filtering, const GpuModel& gpu) {
  return ArithmeticChooser(filtering.transform, gpu).filtering();
}

Job job_of(const Transform& transform, const AxisGroup& group) {
  Job job = job_of(transform);
  job.method = group.method;
  job.radices = group.radices;
  if (group.method == Method::rader) job.axes.front().length = job.length - 1;
  if (group.method == Method::bluestein) {
    // By 2kn = k^2 + n^2 - (k - n)^2, a DFT is a convolution between two multiplications by a chirp.
    job.axes.front().length = job.padded_length = product(factors_of(job));
    job.input.chirp = job.output.chirp = true;
    job.chirped_inputs = stored_axes(transform, Side::input).front().length;
  }
  return job;
}

}  // namespace fusefft::planner
