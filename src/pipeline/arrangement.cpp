#include "pipeline/arrangement.hpp"

#include <algorithm>
#include <numeric>

#include "pipeline/blocks.hpp"
#include "support/text.hpp"

namespace fusefft::pipeline {
namespace {

void check_sizes(const Convolution& convolution) {
  check_lengths(convolution.signal, "signal", 1);
  check_lengths(convolution.filter, "filter", 1);
  check_lengths(convolution.signal_batch, "batch of signals", 0);
  check_lengths(convolution.filter_batch, "batch of filters", 0);
  if (std::max(convolution.signal_batch.size(), convolution.filter_batch.size()) > 3)
    refuse("its batch has over 3 dimensions. Join some.");
  if (convolution.signal.size() != convolution.filter.size()) {
    refuse("its signal has {} axes and its filter {}. Give the filter a length of 1 on the others.",
           convolution.signal.size(), convolution.filter.size());
  }
  if (!convolution.output_parts.empty() && convolution.output_parts.size() != convolution.signal.size()) {
    refuse("it has {} axes, and {} parts of its output. Give one for each.", convolution.signal.size(),
           convolution.output_parts.size());
  }
  const auto covers = [&](const Shape& large, const Shape& small, bool broadcasts) {
    return std::ranges::equal(large, small,
                              [&](std::int64_t a, std::int64_t b) { return a >= b || (broadcasts && a == 1); });
  };
  if (convolution.mode == Mode::circular && !covers(convolution.signal, convolution.filter, false)) {
    refuse("it is circular, and its filter is longer than its signal. Pad the signal.");
  }
  if (convolution.mode == Mode::valid && !covers(convolution.signal, convolution.filter, true) &&
      !covers(convolution.filter, convolution.signal, true)) {
    refuse("it has no valid result, since neither signal nor filter is the larger along every axis.");
  }
}

/// Puts the last dimensions in this order.
Arrangement::Array with_order(const Operand& whole, const std::vector<std::size_t>& order) {
  Operand arranged = whole;
  const std::size_t first = whole.shape.size() - order.size();
  for (Shape Operand::* each : {&Operand::shape, &Operand::strides, &Operand::factor_strides, &Operand::numbers}) {
    for (std::size_t place = 0; place < order.size() && !(whole.*each).empty(); ++place) {
      (arranged.*each)[first + place] = (whole.*each)[first + order[place]];
    }
  }
  return {whole, arranged};
}

}  // namespace

Shape with_rank(const Shape& shape, std::size_t rank) { return concatenated(Shape(rank - shape.size(), 1), shape); }

Shape output_batch(const Convolution& convolution) {
  const std::size_t rank = std::max(convolution.signal_batch.size(), convolution.filter_batch.size());
  Shape batch = with_rank(convolution.signal_batch, rank);
  const Shape filters = with_rank(convolution.filter_batch, rank);
  for (std::size_t index = 0; index < rank; ++index) {
    if (batch[index] == 1) batch[index] = filters[index];
    if (filters[index] != 1 && filters[index] != batch[index]) {
      refuse("a batch of ({}) signals and one of ({}) filters cannot be broadcast. Make the lengths equal, or one 1.",
             joined(convolution.signal_batch, ", "), joined(convolution.filter_batch, ", "));
    }
  }
  return batch;
}

Arrangement arrange(const Convolution& given) {
  check_sizes(given);
  Shape result = output_batch(given);
  std::vector<std::size_t> order(given.signal.size());
  std::ranges::iota(order, 0);
  for (const std::size_t axis : order) result.push_back(result_length(given, axis));
  const auto mixing = std::ranges::stable_partition(order, [&](std::size_t axis) { return given.filter[axis] == 1; });
  const std::size_t moved = order.size() - std::max<std::size_t>(mixing.size(), 1);

  const auto input = [&](const Load& load, const Shape& batch, const Shape& lengths) {
    return with_order(loaded(load, concatenated(batch, lengths), !given.is_complex, given.precision), order);
  };
  Arrangement made{.convolution = given,
                   .signal = input(given.load, given.signal_batch, given.signal),
                   .filter = input(given.filter_load, given.filter_batch, given.filter),
                   .result = with_order(stored(given.store, result, !given.is_complex, given.precision), order)};
  Convolution& convolution = made.convolution;
  convolution.signal = convolution.filter = {};
  convolution.output_parts.clear();
  for (std::size_t place = 0; place < order.size(); ++place) {
    const std::size_t axis = order[place];
    const Part part = given.output_parts.empty() ? Part{} : given.output_parts[axis];
    (place < moved ? convolution.signal_batch : convolution.signal)
        .push_back(place < moved ? result_length(given, axis) : given.signal[axis]);
    (place < moved ? convolution.filter_batch : convolution.filter).push_back(given.filter[axis]);
    if (place < moved) {
      made.signal.arranged.origins[given.signal_batch.size() + place] = part.start;
    } else {
      convolution.output_parts.push_back(part);
    }
  }
  return made;
}

}  // namespace fusefft::pipeline
