// The causal convolution of a sequence model: bfloat16 in and out, and a filter for each channel.
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include <fusefft/fusefft.hpp>

#include "check.hpp"

int main() {
  return check("long_convolution", [] {
    constexpr int length = 8192;
    constexpr int channels = 4;
    constexpr int batch = 2;
    const auto to_bfloat16 = [](float exact) {
      return static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(exact) >> 16);
    };
    const auto value_at = [](int n) { return static_cast<float>(1 + n % 100); };
    std::vector<std::uint16_t> sequences(batch * channels * length);
    for (int n = 0; n < std::ssize(sequences); ++n) sequences[n] = to_bfloat16(value_at(n));
    // Channel c adds an echo after 1000 (c + 1) steps.
    std::vector<float> taps(channels * length);
    for (int c = 0; c < channels; ++c) taps[c * length] = taps[c * length + 1000 * (c + 1)] = 1;

    fusefft::Pipeline plan(fusefft::Convolution{.signal = {length},
                                                .filter = {length},
                                                .signal_batch = {batch, channels},
                                                .filter_batch = {channels},
                                                .output_parts = {{.length = length}},
                                                .load = {.storage = fusefft::Storage::bfloat16},
                                                .store = {.storage = fusefft::Storage::bfloat16}});
    const fusefft::Buffer filters(taps);
    const fusefft::Buffer input(sequences);
    fusefft::Buffer<std::uint16_t> output(plan.output_size());
    plan.set_filter(filters);
    plan.execute(input, output);

    // The results are small whole numbers, which bfloat16 holds exactly.
    const std::vector<std::uint16_t> results = output.to_vector();
    double wrong = 0;
    for (int n = 0; n < std::ssize(results); ++n) {
      const int delay = 1000 * (n / length % channels + 1);
      if (results[n] != to_bfloat16(value_at(n) + (n % length < delay ? 0 : value_at(n - delay)))) ++wrong;
    }
    return wrong;
  });
}
