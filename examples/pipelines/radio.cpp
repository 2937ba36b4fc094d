// A spectrometer: pairs of 8-bit samples to the power in 1024 channels, summed over 128 spectra.
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include <fusefft/fusefft.hpp>

#include "check.hpp"

int main() {
  return check("radio", [] {
    constexpr int channels = 1024;
    constexpr int spectra = 128;
    constexpr int dumps = 2;
    // A tone at a quarter of the sample rate.
    constexpr std::array<std::int8_t, 8> period{100, 0, 0, 100, -100, 0, 0, -100};
    std::vector<std::int8_t> samples(2 * dumps * spectra * channels);
    for (std::size_t n = 0; n < samples.size(); ++n) samples[n] = period.at(n % period.size());

    const fusefft::Pipeline plan(fusefft::Fft{.lengths = {channels},
                                              .batch = {dumps, spectra},
                                              .summed = 1,
                                              .load = {.storage = fusefft::Storage::int8},
                                              .store = {.form = fusefft::Form::power}});
    const fusefft::Buffer input(samples);
    fusefft::Buffer<float> output(plan.output_size());
    plan.execute(input, output, {.scale = fusefft::Scale::one_over_n()});

    const std::vector<float> powers = output.to_vector();
    double error = 0;
    for (int n = 0; n < dumps * channels; ++n)
      error += std::abs(powers[n] / (spectra * 100.0 * 100) - (n % channels == channels / 4 ? 1 : 0));
    return error;
  });
}
