// Pulse compression: correlates each echo with the chirp that was sent, and keeps the magnitude.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include <fusefft/fusefft.hpp>

#include "check.hpp"

int main() {
  return check("radar", [] {
    constexpr int samples = 9000;
    constexpr int taps = 1000;
    constexpr int pulses = 8;
    std::vector<std::complex<float>> chirp(taps);
    for (int n = 0; n < taps; ++n) chirp[n] = std::polar(1.0, std::numbers::pi * n * n / taps);
    std::vector<std::complex<float>> echoes(pulses * samples);
    const auto delay_of = [](int pulse) { return 2500 + 7 * pulse; };
    for (int pulse = 0; pulse < pulses; ++pulse) std::ranges::copy(chirp, &echoes[pulse * samples + delay_of(pulse)]);

    fusefft::Pipeline plan(fusefft::Convolution{.is_complex = true,
                                                .signal = {samples},
                                                .filter = {taps},
                                                .mode = fusefft::Mode::valid,
                                                .correlates = true,
                                                .signal_batch = {pulses},
                                                .store = {.form = fusefft::Form::magnitude}});
    const fusefft::Buffer filter(chirp);
    const fusefft::Buffer input(echoes);
    fusefft::Buffer<float> output(plan.output_size());
    plan.set_filter(filter);
    plan.execute(input, output, {.scale = 1.0 / taps});

    // A perfect match has the magnitude 1.
    const std::vector<float> matches = output.to_vector();
    double error = 0;
    for (int pulse = 0; pulse < pulses; ++pulse)
      error += std::abs(matches[pulse * plan.output_shape()[1] + delay_of(pulse)] - 1);
    return error / pulses;
  });
}
