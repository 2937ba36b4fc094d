#include <algorithm>
#include <cmath>

#include "pipeline/design.hpp"
#include "pipeline/sequence.hpp"

namespace fusefft::pipeline {
namespace {

/// The same operation with every default filled in.
struct Frames {
  const Stft& stft;
  std::int64_t window = std::ssize(stft.window);
  std::int64_t points = stft.fft_length == 0 ? window : stft.fft_length;
  std::int64_t margin = stft.centred ? window / 2 : 0;
  int time = static_cast<int>(stft.batch.size());  ///< The number of the dimension after the batch.

  std::int64_t count() const { return 1 + (stft.samples + 2 * margin - window) / stft.hop; }

  std::vector<Coordinate> coordinates() const {
    std::vector<Coordinate> all = batch_of(concatenated(stft.batch, {count(), points}));
    all.back().role = Role::transformed;
    return all;
  }

  double peak() const {
    return std::abs(std::ranges::max(stft.window, {}, [](double weight) { return std::abs(weight); }));
  }

  void attach_window(Staging& staging, double divisor = 1) const {
    staging.stages.weights = kernel::Multiplier::real;
    staging.weight_count = points;
    staging.weight = [values = stft.window, divisor](std::int64_t point) {
      return kernel::Complex<long double>{point < std::ssize(values) ? values[point] / divisor : 0, 0};
    };
  }
};

void add_analysis(Sequence& sequence, const Frames& frames, View signal, const Operand& spectra) {
  const Stft& stft = frames.stft;
  signal.walks.back() = {
      .point = frames.time + 1, .frame = frames.time, .hop = stft.hop, .origin = -frames.margin, .end = frames.window};
  frames.attach_window(signal.array.staging);
  const Step step{.kind = stft.is_complex ? Kind::complex_to_complex : Kind::real_to_complex,
                  .precision = stft.precision,
                  .takes_scale = true};
  sequence.steps.push_back(connect(step, frames.coordinates(), signal, spectra));
}

/// Each sample is gathered from the frames that cover it, so that no two threads add to one place.
void add_synthesis(Sequence& sequence, const Frames& frames, const Operand& spectra, const Operand& signal) {
  const Stft& stft = frames.stft;
  const Operand pieces =
      sequence.hold(concatenated(stft.batch, {frames.count(), frames.points}), !stft.is_complex, stft.precision);
  const Step step{.kind = stft.is_complex ? Kind::complex_to_complex : Kind::complex_to_real,
                  .precision = stft.precision,
                  .direction = Direction::inverse,
                  .scale = 1 / static_cast<double>(frames.points) / frames.peak(),
                  .takes_scale = true};
  sequence.steps.push_back(connect(step, frames.coordinates(), spectra, pieces));

  View row(plain_operand(pieces.slot, concatenated(stft.batch, {frames.count() * frames.points}), !stft.is_complex,
                         stft.precision));
  row.walks.back() = {.point = frames.time, .hop = stft.hop, .origin = frames.margin};
  row.array.staging.stages.fold = {
      .kind = kernel::Fold::Kind::overlap, .turn = frames.window, .frame_points = frames.points};
  frames.attach_window(row.array.staging, frames.peak());
  sequence.steps.push_back(connect({.precision = stft.precision}, batch_of(signal.shape), row, signal));
}

}  // namespace

Design design(const Stft& stft, Backend& backend) {
  const Frames frames{stft};
  check_lengths(stft.batch, "batch", 0);
  check_lengths({stft.samples}, "signal", 1);
  check_lengths({frames.window}, "window", 1);
  check_lengths({stft.hop}, "hop", 1);
  if (frames.points < frames.window)
    refuse("its FFT length of {} is less than its window's, {}.", frames.points, frames.window);
  check_lengths({frames.points}, "FFT", 1);
  if (frames.peak() == 0 || !std::ranges::all_of(stft.window, [](double weight) { return std::isfinite(weight); })) {
    refuse("its window is all zeros, or not all finite.");
  }
  if (stft.samples + 2 * frames.margin < frames.window) {
    refuse("its signal of {} samples is shorter than its window of {}. Centre the frames.", stft.samples,
           frames.window);
  }
  const Shape signal = concatenated(stft.batch, {stft.samples});
  const Shape spectra =
      concatenated(stft.batch, {frames.count(), stft.is_complex ? frames.points : halved(frames.points)});
  const bool forward = stft.direction == Direction::forward;
  Program main{.input = loaded(stft.load, forward ? signal : spectra, forward && !stft.is_complex, stft.precision),
               .output = stored(stft.store, forward ? spectra : signal, !forward && !stft.is_complex, stft.precision)};
  if (product(stft.batch) > 0) {
    Sequence sequence = Sequence::over(stft.batch);
    if (forward) {
      add_analysis(sequence, frames, main.input, main.output);
    } else {
      add_synthesis(sequence, frames, main.input, main.output);
    }
    main.blueprint = plan_fastest(backend, {sequence}).first;
  }
  return {.precision = stft.precision, .points = static_cast<double>(frames.points), .main = std::move(main)};
}

}  // namespace fusefft::pipeline
