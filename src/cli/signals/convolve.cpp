// The filter is held whole. The signal slides through a window along its first axis, and each position of that gives
// the rows of the result for which it has all samples.
#include "cli/signals/convolve.hpp"

#include <cstdlib>

#include <fusefft/fusefft.hpp>

#include "cli/signals/progress.hpp"
#include "cli/signals/signal_file.hpp"
#include "support/text.hpp"

namespace fusefft::cli {
namespace {

constexpr std::int64_t samples_at_a_time = 1 << 20;

/// The part of the full convolution that a mode keeps.
Part part_for(Mode mode, std::int64_t samples, std::int64_t taps) {
  if (mode == Mode::same) return {.length = samples, .start = (taps - 1) / 2};
  if (mode == Mode::valid) return {.length = std::abs(samples - taps) + 1, .start = std::min(samples, taps) - 1};
  return {.length = samples + taps - 1};
}

/// For audio, and for an array that goes with audio.
void convolve_each_channel(Convolution& whole, const SignalFile& signal, const SignalFile& filter, const auto& refuse) {
  if (signal.rate() && filter.rate() && signal.rate() != filter.rate()) {
    refuse(formatted("their rates are {} and {} Hz. Resample one of them.", signal.rate().value_or(0),
                     filter.rate().value_or(0)));
  }
  if (whole.signal.size() > 2 || whole.filter.size() > 2) refuse("audio goes with samples, or samples by channels.");
  for (const SignalFile* file : {&signal, &filter}) {
    if (!file->rate() && file->shape().back() > file->shape().front())
      refuse("an array that goes with audio is samples by channels. Transpose it.");
  }
  const std::int64_t signals = product(whole.signal) / whole.signal.front();
  const std::int64_t filters = product(whole.filter) / whole.filter.front();
  if (signals != filters && signals != 1 && filters != 1)
    refuse("they need as many channels, or one of them just one.");
  if (are_in_different_orders(signal.speakers(), filter.speakers()))
    refuse("they have their speakers in different orders. Convert one of them to the other's format.");
  whole.signal.resize(1);
  whole.filter.resize(1);
  whole.signal_batch = {signals};
  whole.filter_batch = {filters};
  whole.load.strides = {1, signals};
  whole.filter_load.strides = {1, filters};
  whole.store.strides = {1, std::max(signals, filters)};
}

/// The convolution of the whole files. Where there is audio, the second axis is channels, which are convolved apart.
Convolution convolution_of(const ConvolveRequest& request, const SignalFile& signal, const SignalFile& filter) {
  Convolution whole{.is_complex = signal.is_complex() || filter.is_complex(),
                    .precision = signal.is_single() && filter.is_single() ? Precision::float32 : Precision::float64,
                    .signal = signal.shape(),
                    .filter = filter.shape(),
                    .correlates = request.correlates};
  const auto refuse = [&](std::string_view reason) {
    stop("cannot convolve {}, of ({}), with {}, of ({}): {}", request.signal, joined(signal.shape(), ", "),
         request.filter, joined(filter.shape(), ", "), reason);
  };
  if (signal.rate() || filter.rate()) convolve_each_channel(whole, signal, filter, refuse);
  if (whole.signal.size() != whole.filter.size())
    refuse("they need as many axes. Give the filter a length of 1 on the others.");
  const auto is_longer_somewhere = [](const Shape& a, const Shape& b) {
    return !std::ranges::equal(a, b, [](std::int64_t own, std::int64_t other) { return own <= other || other == 1; });
  };
  if (request.mode == Mode::valid && is_longer_somewhere(whole.signal, whole.filter) &&
      is_longer_somewhere(whole.filter, whole.signal)) {
    refuse("there is no valid result, since neither is the larger along every axis.");
  }
  for (std::size_t axis = 0; axis < whole.signal.size(); ++axis) {
    whole.output_parts.push_back(part_for(request.mode, whole.signal[axis], whole.filter[axis]));
  }
  return whole;
}

template <class Real>
void stream(const Convolution& whole, SignalFile& signal, SignalFile& filter, Device device, const Sink<Real>& sink) {
  const Part wanted = whole.output_parts.front();
  const std::int64_t overlap = whole.filter.front() - 1;
  const std::int64_t row = product(signal.shape()) / whole.signal.front();
  const std::int64_t step = std::min(
      wanted.length, std::max(samples_at_a_time / std::max(row, product(whole.filter_batch)), 2 * overlap + 1));
  Convolution piece = whole;
  piece.signal.front() = overlap + step;
  piece.output_parts.front() = {.length = step, .start = overlap};
  Pipeline plan(piece, {.device = device});

  const int parts = whole.is_complex ? 2 : 1;
  std::vector<Real> taps(product(filter.shape()) * parts);
  filter.slide(taps, whole.filter.front(), whole.is_complex);
  const Buffer filter_on_device(taps, plan.device());
  plan.set_filter(filter_on_device);

  std::vector<Real> window(piece.signal.front() * row * parts);
  Buffer<Real> input(window.size(), plan.device());
  Buffer<Real> output(plan.output_size() * parts, plan.device());
  signal.slide(window, wanted.start, whole.is_complex);
  const Progress progress(wanted.length);
  for (std::int64_t done = 0; done < wanted.length; done += step) {
    progress.show(done);
    signal.slide(window, step, whole.is_complex);
    input.assign(window);
    plan.execute(input, output);
    const std::vector<Real> results = output.to_vector();
    sink(std::span(results).first(results.size() / step * std::min(step, wanted.length - done)));
  }
}

Speakers speakers_of_result(const SignalFile& signal, const SignalFile& filter, std::int64_t channels) {
  for (const Speakers& speakers : {signal.speakers(), filter.speakers()}) {
    if (std::ssize(speakers) == channels && names_any(speakers)) return speakers;
  }
  return Speakers(channels);
}

template <class Real>
void convolve_as(const ConvolveRequest& request, const Convolution& whole, SignalFile& signal, SignalFile& filter) {
  const auto produce = [&](const Sink<Real>& sink) { stream(whole, signal, filter, request.device, sink); };
  const std::int64_t channels = whole.store.strides.empty() ? 1 : whole.store.strides.back();
  if (extension_of(request.output) == "npy") {
    Shape shape;
    for (const Part& part : whole.output_parts) shape.push_back(part.length);
    if (channels > 1) shape.push_back(channels);
    return write_npy<Real>(request.output, shape, whole.is_complex, produce);
  }
  const std::optional<int> rate = signal.rate() ? signal.rate() : filter.rate();
  if (!rate || whole.is_complex) {
    stop("cannot write {} as audio: the result {}. End its name in .npy.", request.output,
         rate ? "is complex" : "has no sample rate");
  }
  write_audio<Real>(request.output, *rate, speakers_of_result(signal, filter, channels),
                    (!signal.rate() || signal.is_single()) && (!filter.rate() || filter.is_single()), produce);
}

}  // namespace

void convolve_files(const ConvolveRequest& request) {
  SignalFile signal(request.signal);
  SignalFile filter(request.filter);
  const Convolution whole = convolution_of(request, signal, filter);
  (whole.precision == Precision::float32 ? convolve_as<float> : convolve_as<double>)(request, whole, signal, filter);
}

}  // namespace fusefft::cli
