// The power spectrogram that speech recognition starts from: frames of 25 ms, 10 ms apart, at 16 kHz.
#include <cmath>
#include <numbers>
#include <vector>

#include <fusefft/fusefft.hpp>

#include "check.hpp"

int main() {
  return check("speech", [] {
    constexpr int rate = 16000;
    std::vector<double> hann(400);
    for (int n = 0; n < 400; ++n) hann[n] = std::pow(std::sin(std::numbers::pi * n / 400), 2);
    std::vector<float> samples(rate);
    for (int n = 0; n < rate; ++n) samples[n] = static_cast<float>(std::sin(2 * std::numbers::pi * 440 * n / rate));

    const fusefft::Pipeline plan(fusefft::Stft{
        .samples = rate, .window = hann, .hop = 160, .centred = false, .store = {.form = fusefft::Form::power}});
    const fusefft::Buffer input(samples);
    fusefft::Buffer<float> output(plan.output_size());
    plan.execute(input, output);

    // Bins are 40 Hz apart, and a sine has half of the window's sum in its own.
    const std::vector<float> powers = output.to_vector();
    const auto frames = plan.output_shape()[0];
    double error = 0;
    for (int frame = 0; frame < frames; ++frame) error += std::abs(powers[frame * 201 + 440 / 40] / (100.0 * 100) - 1);
    return error / static_cast<double>(frames);
  });
}
