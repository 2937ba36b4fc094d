#include "planner/radices.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/general_arguments.hpp"
#include "kernels/real_butterfly.hpp"
#include "planner/traffic.hpp"
#include "problem/transform.hpp"

namespace fusefft::planner {
namespace {

constexpr int most_radices = 5;
constexpr int largest_radix = 32;

// In instructions for each point. docs/performance.md says how they were chosen.
constexpr double step_cost = 12;
constexpr double task_cost = 15;            ///< For each butterfly.
constexpr double unused_register_cost = 6;  ///< Of a step whose butterflies do not add up to the largest one.
constexpr double crowding_cost = 3;         ///< Of half as many resident threads.
constexpr double idling_cost = 25;          ///< The same, where the GPU has too few already.
constexpr double ragged_read_cost = 10;
constexpr double ragged_write_cost = 16;

bool has_butterfly(int radix, Precision precision) {
  return radix <= largest_radix && kernel::has_butterfly(radix, static_cast<int>(complex_bytes(precision) / 2));
}

/// Costs every set of radices for a length, each with every choice of its first and last.
class RadixChooser {
 public:
  RadixChooser(int length, const RadixNeeds& needs) : length_(length), needs_(needs) {}

  CostedRadices choose() {
    // More than one step beyond the fewest pays only where threads are to hold few points.
    int most = most_radices;
    for (int count = 1; count <= most; ++count) {
      if (!needs_.real) add(length_, count, largest_radix);
      for (int first = 2; needs_.real && first <= 2 * largest_radix; ++first) {
        if (length_ % first != 0 || !has_butterfly(kernel::complex_radix(first), needs_.precision)) continue;
        chosen_ = {first};
        add(length_ / first, count - 1, largest_radix);
      }
      if (!best_.radices.empty()) most = std::min(most, count + 1);
    }
    return best_;
  }

 private:
  /// Tries every way to write `rest` as `count` more radices of at most `largest`.
  void add(int rest, int count, int largest) {
    if (count == 0) return rest == 1 ? offer_orders() : void();
    for (int radix = std::min(largest, rest); radix > 1 && std::pow(radix, count) >= rest; --radix) {
      if (rest % radix != 0 || !has_butterfly(radix, needs_.precision)) continue;
      chosen_.push_back(radix);
      add(rest / radix, count - 1, radix);
      chosen_.pop_back();
    }
  }

  int points_held(std::size_t step) const {
    return needs_.real && step == 0 ? kernel::complex_radix(chosen_[0]) : chosen_[step];
  }

  double cost_of_steps() const {
    int most = 0;
    for (std::size_t step = 0; step < chosen_.size(); ++step) most = std::max(most, points_held(step));
    double cost = 0;
    for (std::size_t step = 0; step < chosen_.size(); ++step) {
      const int points = points_held(step);
      const int results = needs_.real && step == 0 ? chosen_[0] / 2 + 1 : points;
      const double unused = static_cast<double>(most % points) / most;
      cost += step_cost + (butterfly_instructions(points) + task_cost) / results + unused_register_cost * unused;
    }
    const auto doublings_past = [&](int points) { return std::max(0.0, std::log2(1.0 * most / points)); };
    cost += needs_.precision == Precision::float32 ? crowding_cost * doublings_past(16)
                                                   : crowding_cost / 2 * doublings_past(8);
    cost += idling_cost * doublings_past(needs_.ample_points);
    // A real butterfly keeps radix / 2 + 1 bins, which for a short one is far from half.
    const int bins = chosen_[0] / 2 + 1;
    return cost * (needs_.convolves ? 2 : 1) * (needs_.real ? 2.0 * bins / chosen_[0] : 1);
  }

  /// From 0 to 1.6, for a step that reads or writes global memory in runs of so many bytes.
  static double raggedness(std::int64_t bytes) {
    if (bytes % cache_line_bytes == 0) return 0;
    return (bytes % sector_bytes == 0 ? 0.8 : 1) * (0.6 + std::min(1.0, 70 / static_cast<double>(bytes)));
  }

  double cost_of_ends(int first, int last) const {
    // Among equals, the step that reads should have the most reads in flight.
    // The last step of a convolution along rows needs registers for the filter too.
    const double tie = -0.01 * (needs_.merges ? last : first) + (needs_.convolves && needs_.is_row ? 0.005 * last : 0);
    if (!needs_.is_row || chosen_.size() == 1) return tie;
    const std::int64_t bytes = length_ * complex_bytes(needs_.precision);
    const double signal = raggedness(bytes / first / (needs_.real ? 2 : 1));
    if (needs_.merges || needs_.convolves) return tie + ragged_write_cost * signal;
    return tie + ragged_read_cost * signal + (needs_.real ? 0 : ragged_write_cost * raggedness(bytes / last));
  }

  void offer_orders() {
    const double steps = cost_of_steps();
    const std::size_t count = chosen_.size();
    for (std::size_t first = 0; first < (needs_.real ? 1 : count); ++first) {
      for (std::size_t last = 0; last < count; ++last) {
        if (last == first && count > 1) continue;
        const double cost = steps + cost_of_ends(chosen_[first], chosen_[last]);
        if (!best_.radices.empty() && cost >= best_.cost) continue;
        best_ = {{chosen_[first]}, cost};
        for (std::size_t other = 0; other < count; ++other) {
          if (other != first && other != last) best_.radices.push_back(chosen_[other]);
        }
        if (count > 1) best_.radices.push_back(chosen_[last]);
      }
    }
  }

  int length_;
  RadixNeeds needs_;
  Radices chosen_;
  CostedRadices best_;
};

}  // namespace

CostedRadices choose_radices(int length, const RadixNeeds& needs) {
  return length == 1 ? CostedRadices{{1}} : RadixChooser(length, needs).choose();
}

double butterfly_instructions(int radix) {
  if (radix <= 2) return 4 * (radix - 1);
  const int first = kernel::first_factor(radix);
  if (first == radix) return (radix - 1) * (radix + 4);
  const int second = radix / first;
  const bool twiddled = second % kernel::first_factor(first) == 0 && radix > 4;
  return second * butterfly_instructions(first) + first * butterfly_instructions(second) +
         (twiddled ? 3.5 * (first - 1) * (second - 1) : 0);
}

}  // namespace fusefft::planner
