#include "cli/signals/spectrogram.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fusefft/fusefft.hpp>

#include "cli/signals/heat_map.hpp"
#include "cli/signals/progress.hpp"
#include "cli/signals/signal_file.hpp"

namespace fusefft::cli {
namespace {

using Table = std::vector<std::vector<double>>;

/// Scaled so that a sine of full scale has a power of 1 in its bin.
std::vector<double> hann_window(std::int64_t length) {
  const auto points = static_cast<double>(length);
  std::vector<double> window(length);
  for (int n = 0; n < length; ++n) window[n] = std::pow(std::sin(std::numbers::pi * n / points), 2) * 4 / points;
  return window;
}

/// For each column of the picture, each bin's mean power over the channels and over the frames that it covers.
Table mean_powers(SignalFile& audio, const SpectrogramRequest& request) {
  const std::int64_t samples = audio.shape().front();
  const std::int64_t channels = audio.shape().back();
  const std::int64_t hop = std::clamp<std::int64_t>(samples / HeatMap::width, 1, request.window / 4);
  const std::int64_t frames = (samples - 1) / hop + 1;
  const std::int64_t step = std::clamp<std::int64_t>((1 << 20) / channels / request.window, 1, frames);
  const Pipeline plan(Stft{.samples = (step - 1) * hop + request.window,
                           .window = hann_window(request.window),
                           .hop = hop,
                           .centred = false,
                           .batch = {channels},
                           .load = {.strides = {1, channels}},
                           .store = {.form = Form::power}},
                      {.device = request.device});
  const std::int64_t bins = plan.output_shape().back();
  std::vector<float> window(product(plan.input_shape()));
  Buffer<float> input(window.size(), plan.device());
  Buffer<float> output(plan.output_size(), plan.device());

  Table columns(std::min<std::int64_t>(frames, HeatMap::width), std::vector<double>(bins));
  std::vector<double> counts(columns.size());
  const Progress progress(frames);
  audio.slide(window, request.window - request.window / 2 - hop, false);  // frame 0 is centred on sample 0
  for (std::int64_t done = 0; done < frames; done += step) {
    progress.show(done);
    audio.slide(window, step * hop, false);
    input.assign(window);
    plan.execute(input, output);
    const std::vector<float> powers = output.to_vector();
    for (std::int64_t line = 0; line < channels * step; ++line) {
      const std::int64_t frame = done + line % step;
      if (frame >= frames) continue;
      const std::size_t column = frame * columns.size() / frames;
      std::ranges::transform(columns[column], std::span(powers).subspan(line * bins), columns[column].begin(),
                             std::plus{});
      ++counts[column];
    }
  }
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (double& power : columns[column]) power /= counts[column];
  }
  return columns;
}

/// A row of pixels shows the loudest of the bins that it covers, so that no tone is lost between two rows.
std::vector<double> decibels_by_row(const std::vector<double>& powers) {
  std::vector<double> rows;
  const double bins_per_row = static_cast<double>(powers.size() - 1) / HeatMap::height;
  for (int row = 0; row < HeatMap::height; ++row) {
    const auto first = powers.begin() + std::lround(row * bins_per_row);
    const auto end = row + 1 == HeatMap::height ? powers.end() : powers.begin() + std::lround((row + 1) * bins_per_row);
    rows.push_back(10 * std::log10(*std::max_element(first, std::max(end, first + 1))));
  }
  return rows;
}

}  // namespace

void draw_spectrogram(const SpectrogramRequest& request) {
  if (extension_of(request.output) != "png") stop("cannot write {}: end its name in .png.", request.output);
  SignalFile audio(request.input);
  const double rate = audio.rate().value_or(0);
  if (rate == 0) stop("cannot draw {}: an array has no sample rate. Save it as audio.", request.input);
  const std::int64_t channels = audio.shape().back();
  HeatMap map{
      .title = formatted("{} Hz, {}, Hann window of {} samples", rate,
                         channels == 1 ? "one channel" : formatted("mean of {} channels", channels), request.window),
      .across = {"Time (s)", 0, static_cast<double>(audio.shape().front()) / rate},
      .up = {"Frequency (Hz)", 0, rate / 2},
      .colours = {},
      .columns = {}};
  double loudest = -INFINITY;
  for (const std::vector<double>& powers : mean_powers(audio, request)) {
    if (!std::isfinite(powers.front()))
      stop("cannot draw {}: it has samples that are infinite or not numbers.", request.input);
    loudest = std::max(loudest, std::ranges::max(map.columns.emplace_back(decibels_by_row(powers))));
  }
  const double top = std::isfinite(loudest) ? 10 * std::ceil(loudest / 10 - 1e-3) : 0;
  map.colours = {"Power (dB re full scale)", top - request.decibels, top};
  write_png(request.output, map);
}

}  // namespace fusefft::cli
