// Filters many signals in one trip to memory. The filter here is a delay of three samples.
#include <cmath>
#include <complex>
#include <vector>

#include <fusefft/fusefft.hpp>

#include "check.hpp"

int main() {
  return check("circular_convolution", [] {
    constexpr int length = 1024;
    constexpr int batch = 16;
    std::vector<std::complex<float>> signals(batch * length);
    for (int n = 0; n < batch * length; ++n) signals[n] = std::polar(1.0F, static_cast<float>(n % 97));
    const std::vector<std::complex<float>> taps{0, 0, 0, 1};

    fusefft::Pipeline plan(fusefft::Convolution{.is_complex = true,
                                                .signal = {length},
                                                .filter = {4},
                                                .mode = fusefft::Mode::circular,
                                                .signal_batch = {batch}});
    const fusefft::Buffer filter(taps);
    const fusefft::Buffer input(signals);
    fusefft::Buffer<std::complex<float>> output(plan.output_size());
    plan.set_filter(filter);
    plan.execute(input, output);

    const std::vector<std::complex<float>> delayed = output.to_vector();
    double squares = 0;
    for (int n = 0; n < batch * length; ++n)
      squares += std::norm(delayed[n / length * length + (n + 3) % length] - signals[n]);
    return std::sqrt(squares / (batch * length));
  });
}
