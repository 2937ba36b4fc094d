#include "planner/banks.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "planner/tile_shape.hpp"

namespace fusefft::planner {
namespace {

using kernel::most_digits;
using kernel::Operation;
using kernel::Shape;

using PerDigit = std::array<int, most_digits>;

/// Shared memory serves 128 bytes a cycle, so a group of 16 floats or 8 doubles is in conflict if two of its slots
/// are equal modulo its size.
class BankModel {
 public:
  BankModel(const Job& job, Shape& shape)
      : shape_(shape), banks_(128 / static_cast<int>(complex_bytes(job.precision))) {
    order_digits(job, shape, Side::input, -1, nesting_.data());
    for (int index = 0; index < shape.step_count; ++index) {
      const kernel::Step& step = shape.steps[index];
      const bool first = index == 0;
      const bool last = index + 1 == shape.step_count;
      // Rader's copies are scattered whatever the padding. The filter of a convolution is read in spectrum order.
      if (step.operation == Operation::copy && shape.rader) continue;
      Access access{.step = index, .weight = first || last ? 1 : 2};
      const int along = step.operation == Operation::copy ? -1 : step.digit;
      if (!last || first) access.orders.push_back(lanes(job, shape, Side::input, along));
      if (!first) access.orders.push_back(lanes(job, shape, Side::output, along));
      if (step.operation == Operation::convolve && !first) access.orders = {spectrum_lanes(job, along)};
      accesses_.push_back(std::move(access));
    }
  }

  int banks() const { return banks_; }

  void set_pitches(const PerDigit& padding) {
    int span = 1;
    int span_of_lines = 1;
    for (int level = 0; level < shape_.digit_count; ++level) {
      kernel::Digit& digit = shape_.digits[nesting_[level]];
      digit.pitch = span + padding[level];
      span = digit.pitch * digit.extent();
      if (nesting_[level] == 0) span_of_lines = span;
      if (nesting_[level] == 1 && shape_.rader) span += span_of_lines;
    }
    shape_.slots = span;
  }

  /// Also gives each step the better of its lane orders.
  double conflicts() {
    double total = 0;
    int weights = 0;
    for (const Access& access : accesses_) {
      double least = std::numeric_limits<double>::max();
      kernel::Step& step = shape_.steps[access.step];
      for (const Lanes& order : access.orders) {
        const double found = conflicts(order);
        if (found < least && step.operation != Operation::copy) std::ranges::copy(order.digits, step.lanes);
        least = std::min(least, found);
      }
      total += least * access.weight;
      weights += access.weight;
    }
    return total / weights;
  }

 private:
  struct Lanes {
    PerDigit digits{};
    int count = 0;
  };

  struct Access {
    int step = 0;
    int weight = 0;  ///< A step in the middle both reads and writes.
    std::vector<Lanes> orders = {};
  };

  static Lanes lanes(const Job& job, const Shape& shape, Side side, int along) {
    Lanes order{.count = shape.digit_count - (along < 0 ? 0 : 1)};
    order_digits(job, shape, side, along, order.digits.data());
    return order;
  }

  Lanes spectrum_lanes(const Job& job, int along) const {
    Shape as_spectrum = shape_;
    as_spectrum.input.domain = kernel::Domain::spectrum;
    return lanes(job, as_spectrum, Side::input, along);
  }

  /// The mean over the first few groups of threads, which later ones repeat.
  double conflicts(const Lanes& order) const {
    constexpr int sampled_groups = 6;
    PerDigit values{};
    int slot = 0;
    int cycles = 0;
    int groups = 0;
    for (bool more = true; more && groups < sampled_groups; ++groups) {
      std::array<int, 16> hits{};
      for (int thread = 0; more && thread < banks_; ++thread) {
        ++hits[slot & (banks_ - 1)];
        more = advance(order, values, slot);
      }
      cycles += *std::ranges::max_element(hits);
    }
    return static_cast<double>(cycles) / groups;
  }

  bool advance(const Lanes& order, PerDigit& values, int& slot) const {
    for (int lane = 0; lane < order.count; ++lane) {
      const kernel::Digit& digit = shape_.digits[order.digits[lane]];
      slot += digit.pitch;
      if (++values[lane] < digit.extent()) return true;
      slot -= values[lane] * digit.pitch;
      values[lane] = 0;
    }
    return false;
  }

  Shape& shape_;
  int banks_;
  PerDigit nesting_{};
  std::vector<Access> accesses_;
};

}  // namespace

int bare_slots(const Shape& shape) {
  if (shape.step_count == 1 && !shape.is_inbox(shape.input)) return 0;
  return shape.point_count() + (shape.rader ? shape.lengths[kernel::line_axis] : 0);
}

double lay_out_slots(const Job& job, Shape& shape, int most_slots) {
  shape.slots = bare_slots(shape);
  if (shape.step_count == 1) return 1;
  BankModel model(job, shape);
  const double bare = bare_slots(shape);
  const auto score = [&](const PerDigit& padding) {
    model.set_pitches(padding);
    // Among equals, the least padding leaves the most memory to the L1 cache.
    return shape.slots > most_slots ? std::numeric_limits<double>::max() : model.conflicts() + shape.slots / bare / 2;
  };

  PerDigit best{};
  double best_score = score(best);
  for (int round = 0; round < 2; ++round) {
    for (int level = shape.digit_count - 1; level > 0; --level) {
      for (int amount = 0; amount < model.banks(); ++amount) {
        PerDigit trial = best;
        trial[level] = amount;
        if (const double found = score(trial); found < best_score) {
          best_score = found;
          best = trial;
        }
      }
    }
  }
  model.set_pitches(best);
  return model.conflicts();
}

}  // namespace fusefft::planner
