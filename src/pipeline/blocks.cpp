#include "pipeline/blocks.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "problem/factors.hpp"
#include "support/integers.hpp"

namespace fusefft::pipeline {
namespace {

std::int64_t length_of_mode(const Convolution& convolution, std::size_t axis) {
  const std::int64_t samples = convolution.signal[axis];
  const std::int64_t taps = convolution.filter[axis];
  if (convolution.mode == Mode::full) return samples + taps - 1;
  return convolution.mode == Mode::valid ? std::abs(samples - taps) + 1 : samples;
}

Part part_of(const Convolution& convolution, std::size_t axis) {
  const Part part = convolution.output_parts.empty() ? Part{} : convolution.output_parts[axis];
  if (part.centred) refuse("its output is not a spectrum, and cannot be centred.");
  return checked_part(part, length_of_mode(convolution, axis), axis, "output");
}

std::int64_t start_of_mode(const Convolution& convolution, std::size_t axis) {
  const std::int64_t taps = convolution.filter[axis];
  switch (convolution.mode) {
    case Mode::same: return (taps - 1) / 2;
    case Mode::valid: return std::min(convolution.signal[axis], taps) - 1;
    case Mode::circular: return convolution.correlates ? taps - 1 : 0;
    case Mode::full: break;
  }
  return 0;
}

/// Where the output starts within the full convolution. For a correlation, that is with the filter reversed.
std::int64_t first_result(const Convolution& convolution, std::size_t axis) {
  return start_of_mode(convolution, axis) + part_of(convolution, axis).start;
}

/// Each block starts with the samples that its first result needs, which for a circular one may wrap around.
Blocks sliding_blocks(const Convolution& convolution, std::size_t axis, std::int64_t points) {
  const std::int64_t overlap = convolution.filter[axis] - 1;
  const std::int64_t hop = points - overlap;
  Walk signal{.hop = hop, .origin = first_result(convolution, axis) - overlap};
  if (convolution.mode == Mode::circular) {
    signal.period = convolution.signal[axis];
    if (signal.origin >= 0) signal.origin -= signal.period;
  }
  return {.points = points,
          .count = divide_up(result_length(convolution, axis), hop),
          .roll = overlap,
          .signal = signal,
          .result = {.hop = hop, .end = hop}};
}

}  // namespace

std::int64_t result_length(const Convolution& convolution, std::size_t axis) {
  return part_of(convolution, axis).length;
}

std::vector<Blocks> whole_blocks(const Convolution& convolution, std::size_t axis) {
  const std::int64_t samples = convolution.signal[axis];
  const std::int64_t taps = convolution.filter[axis];
  const std::int64_t first = first_result(convolution, axis);
  const bool is_circular = convolution.mode == Mode::circular;
  if (taps == 1) return {sliding_blocks(convolution, axis, 1)};
  if (is_circular && is_smooth(samples)) return {{.points = samples, .roll = first}};

  // What wraps around may land on results that are not wanted.
  const std::int64_t results = result_length(convolution, axis);
  const std::int64_t least = std::max({samples + taps - 1 - first, first + results, taps});
  // A short part of the result needs only the samples near it.
  const bool slides = is_circular || results + taps - 1 < least;
  Shape sizes = padded_lengths(slides ? results + taps - 1 : least);
  if (sizes.size() > 3) sizes.erase(sizes.begin() + 2, sizes.end() - 1);
  std::vector<Blocks> found;
  for (const std::int64_t points : sizes) {
    found.push_back(slides ? sliding_blocks(convolution, axis, points) : Blocks{.points = points, .roll = first});
  }
  return found;
}

Blocks overlapping_blocks(const Convolution& convolution, std::size_t axis, std::int64_t multiple) {
  // Shorter ones would leave a tile too little to do.
  const std::int64_t least_taps = convolution.filter.size() == 1 ? 64 : 8;
  const auto least = static_cast<std::uint64_t>(multiple * std::max(convolution.filter[axis], least_taps));
  const auto points = static_cast<std::int64_t>(std::bit_ceil(least));
  const Blocks whole = whole_blocks(convolution, axis).front();
  return points < whole.points ? sliding_blocks(convolution, axis, points) : whole;
}

}  // namespace fusefft::pipeline
