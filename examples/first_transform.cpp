// Finds the pitch of a tone, on the GPU if there is one.
#include <algorithm>
#include <cmath>
#include <complex>
#include <iostream>
#include <vector>

#include <fusefft/fusefft.hpp>

int main() try {
  constexpr int rate = 8000;  // one second of it, so that bin k is k Hz
  constexpr int pitch = 440;
  const double pi = std::acos(-1);
  std::vector<float> samples(rate);
  for (int n = 0; n < rate; ++n) samples[n] = static_cast<float>(std::sin(2 * pi * pitch * n / rate));

  const fusefft::Plan<float, std::complex<float>> plan({rate});
  const fusefft::Buffer signal(samples);
  fusefft::Buffer<std::complex<float>> spectrum(rate / 2 + 1);
  plan.forward(signal, spectrum);
  const std::vector<std::complex<float>> bins = spectrum.to_vector();

  const auto is_quieter = [](std::complex<float> one, std::complex<float> other) {
    return std::abs(one) < std::abs(other);
  };
  const auto peak = std::max_element(bins.begin(), bins.end(), is_quieter) - bins.begin();
  std::cout << "The tone is at " << peak << " Hz, found on the "
            << (plan.device() == fusefft::Device::cuda ? "GPU" : "CPU") << ".\n";
  return peak == pitch ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
