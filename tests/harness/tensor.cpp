#include "harness/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace fusefft::test {
namespace {

constexpr long double pi = std::numbers::pi_v<long double>;

std::int64_t size_of(const Shape& shape) { return std::accumulate(shape.begin(), shape.end(), 1L, std::multiplies{}); }

Shape operator+(Shape outer, const Shape& inner) {
  outer.insert(outer.end(), inner.begin(), inner.end());
  return outer;
}

/// Of every array of these lengths that `input` holds.
std::vector<Exact> transform_each(const Tensor& input, std::int64_t entries, Kind kind, const Shape& lengths,
                                  Direction direction) {
  std::vector<Exact> results;
  const auto size = std::ssize(input.values) / entries;
  for (auto entry = input.values.begin(); entry != input.values.end(); entry += size) {
    for (const Exact& value : reference_transform({entry, entry + size}, kind, lengths, direction))
      results.push_back(value);
  }
  return results;
}

/// The index in the whole transform of one in an array that has these parts of it.
Shape index_in_whole(const Fft& fft, const std::vector<Part>& parts, Shape index) {
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    const std::int64_t length = fft.lengths[axis];
    std::int64_t& along = index[fft.batch.size() + axis];
    along += parts[axis].start;
    if (parts[axis].centred) along = (along - length / 2 + length) % length;
  }
  return index;
}

Tensor compute_one(const Fft& fft, Tensor& input, Tensor& /*filter*/) {
  Shape half = fft.lengths;
  half.back() = half.back() / 2 + 1;
  Tensor whole(fft.batch + (fft.kind == Kind::complex_to_real ? half : fft.lengths));
  input.for_each(
      [&](const Shape& index, Exact& value) { whole.at(index_in_whole(fft, fft.input_parts, index)) = value; });
  Tensor spectrum(fft.batch + (fft.kind == Kind::real_to_complex ? half : fft.lengths));
  spectrum.values = transform_each(whole, size_of(fft.batch), fft.kind, fft.lengths, fft.direction);

  Shape kept = spectrum.shape;
  for (std::size_t axis = 0; axis < fft.output_parts.size(); ++axis) {
    const Part& part = fft.output_parts[axis];
    std::int64_t& length = kept[fft.batch.size() + axis];
    length = part.length > 0 ? part.length : length - part.start;
  }
  Tensor output(kept);
  output.for_each(
      [&](const Shape& index, Exact& value) { value = spectrum.at(index_in_whole(fft, fft.output_parts, index)); });
  return output;
}

/// The sample that meets a tap in a result, or a number outside the signal.
std::int64_t sample_for(const Convolution& convolution, std::size_t axis, std::int64_t result, std::int64_t tap) {
  const std::int64_t samples = convolution.signal[axis];
  const std::int64_t taps = convolution.filter[axis];
  if (!convolution.output_parts.empty()) result += convolution.output_parts[axis].start;
  if (convolution.mode == Mode::circular) return (result + (convolution.correlates ? tap : samples - tap)) % samples;
  if (convolution.mode == Mode::same) result += (taps - 1) / 2;
  if (convolution.mode == Mode::valid) result += std::min(samples, taps) - 1;
  return result - (convolution.correlates ? taps - 1 - tap : tap);
}

Tensor compute_one(const Convolution& convolution, Tensor& input, Tensor& filter) {
  const bool more_signals = convolution.signal_batch.size() > convolution.filter_batch.size();
  Shape shape = more_signals ? convolution.signal_batch : convolution.filter_batch;
  const Shape& other = more_signals ? convolution.filter_batch : convolution.signal_batch;
  const std::span<std::int64_t> shared = std::span(shape).last(other.size());
  std::ranges::transform(other, shared, shared.begin(), std::ranges::max);
  const std::size_t rank = shape.size();
  for (std::size_t axis = 0; axis < convolution.signal.size(); ++axis) {
    shape.push_back(convolution.signal[axis]);
    if (convolution.mode == Mode::full) shape.back() += convolution.filter[axis] - 1;
    if (convolution.mode == Mode::valid) shape.back() = std::abs(shape.back() - convolution.filter[axis]) + 1;
    if (convolution.output_parts.empty()) continue;
    const Part& part = convolution.output_parts[axis];
    shape.back() = part.length > 0 ? part.length : shape.back() - part.start;
  }
  Tensor output(shape);
  Tensor taps(convolution.filter);
  output.for_each([&](const Shape& index, Exact& sum) {
    Shape in_signal = index;
    Shape in_filter = index;
    taps.for_each([&](const Shape& tap, Exact& /*unused*/) {
      for (std::size_t axis = 0; axis < tap.size(); ++axis) {
        in_filter[rank + axis] = tap[axis];
        in_signal[rank + axis] = sample_for(convolution, axis, index[rank + axis], tap[axis]);
        if (in_signal[rank + axis] < 0 || in_signal[rank + axis] >= convolution.signal[axis]) return;
      }
      const Exact weight = filter.broadcast_at(in_filter);
      sum += input.broadcast_at(in_signal) * (convolution.correlates ? std::conj(weight) : weight);
    });
  });
  return output;
}

Tensor compute_one(const Stft& stft, Tensor& input, Tensor& /*filter*/) {
  const std::int64_t window = std::ssize(stft.window);
  const std::int64_t points = std::max(window, stft.fft_length);
  const std::int64_t margin = stft.centred ? window / 2 : 0;
  std::int64_t count = 0;
  while (count * stft.hop + window <= stft.samples + 2 * margin) ++count;
  Tensor frames(stft.batch + Shape{count, points});
  const auto for_each_sample = [&](const auto& visit) {
    frames.for_each([&](Shape index, Exact& value) {
      const std::int64_t point = index.back();
      index.pop_back();
      index.back() = index.back() * stft.hop + point - margin;
      if (point < window && index.back() >= 0 && index.back() < stft.samples)
        visit(index, Exact(stft.window[point]), value);
    });
  };
  const std::int64_t entries = size_of(stft.batch) * count;
  if (stft.direction == Direction::forward) {
    for_each_sample([&](const Shape& index, Exact weight, Exact& value) { value = input.at(index) * weight; });
    Tensor output(stft.batch + Shape{count, stft.is_complex ? points : points / 2 + 1});
    output.values = transform_each(frames, entries, stft.is_complex ? Kind::complex_to_complex : Kind::real_to_complex,
                                   {points}, stft.direction);
    return output;
  }
  frames.values = transform_each(input, entries, stft.is_complex ? Kind::complex_to_complex : Kind::complex_to_real,
                                 {points}, stft.direction);
  Tensor output(stft.batch + Shape{stft.samples});
  Tensor energy = output;
  for_each_sample([&](const Shape& index, Exact weight, Exact& value) {
    output.at(index) += value * weight / Exact(points);
    energy.at(index) += weight * weight;
  });
  output.for_each(
      [&](const Shape& index, Exact& value) { value = energy.at(index) == Exact{} ? 0 : value / energy.at(index); });
  return output;
}

/// Row k and column n of the matrix, as SciPy's manual defines it.
long double coefficient(const Dct& dct, std::int64_t length, std::int64_t k, std::int64_t n) {
  const bool inverse = dct.direction == Direction::inverse;
  const int type = inverse && (dct.type == 2 || dct.type == 3) ? 5 - dct.type : dct.type;
  const long double beyond = dct.is_sine ? 1 : 0;
  const long double half_period = length + (type == 1 ? 2 * beyond - 1 : 0);
  const long double row = k + (type == 3 || type == 4 ? 0.5L : beyond);
  const long double column = n + (type == 2 || type == 4 ? 0.5L : beyond);
  const long double angle = pi * std::fmod(row * column, 2 * half_period) / half_period;
  long double value = 2 * (dct.is_sine ? std::sin(angle) : std::cos(angle));
  const auto is_edge = [&](long double place) { return place == 0 || place == half_period; };
  if (dct.norm != Norm::ortho) {
    if (is_edge(column)) value /= 2;
    return (dct.norm == Norm::backward) == inverse ? value / (2 * half_period) : value;
  }
  return value / std::sqrt(2 * half_period * (is_edge(row) ? 2 : 1) * (is_edge(column) ? 2 : 1));
}

Tensor compute_one(const Dct& dct, Tensor& input, Tensor& /*filter*/) {
  for (std::size_t axis = dct.batch.size(); axis < input.shape.size(); ++axis) {
    const std::int64_t length = input.shape[axis];
    Tensor matrix({length, length});
    matrix.for_each([&](const Shape& index, Exact& value) { value = coefficient(dct, length, index[0], index[1]); });
    Tensor output(input.shape);
    output.for_each([&](Shape index, Exact& sum) {
      const Exact* row = &matrix.values[index[axis] * length];
      for (index[axis] = 0; index[axis] < length; ++index[axis]) sum += input.at(index) * row[index[axis]];
    });
    input = output;
  }
  return input;
}

}  // namespace

Tensor::Tensor(Shape lengths) : shape(std::move(lengths)), values(size_of(shape)) {}

void Tensor::for_each(const std::function<void(const Shape&, Exact&)>& visit) {
  Shape index(shape.size());
  for (Exact& value : values) {
    visit(index, value);
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      if (++index[axis] < shape[axis]) break;
      index[axis] = 0;
    }
  }
}

const Exact& Tensor::broadcast_at(const Shape& index) const {
  std::int64_t offset = 0;
  auto along = index.end() - std::ssize(shape);
  for (const std::int64_t length : shape) offset = offset * length + *along++ * (length > 1 ? 1 : 0);
  return values.at(offset);
}

Exact& Tensor::at(const Shape& index) { return const_cast<Exact&>(broadcast_at(index)); }

Tensor compute(const Operation& operation, Tensor input, Tensor filter) {
  return std::visit([&](const auto& each) { return compute_one(each, input, filter); }, operation);
}

}  // namespace fusefft::test
