// Uses each template of the C++ interface, with nvcc's default standard.
#include <cstdio>

#include <fusefft/box.hpp>
#include <fusefft/fusefft.hpp>

int main() {
  const std::vector<float> ones(8, 1);
  const fusefft::Buffer signal(ones);
  fusefft::Buffer<std::complex<float>> spectrum(5);
  fusefft::Plan<float, std::complex<float>>({8}).forward(signal, spectrum);

  const fusefft::Arguments arguments{0.5F, ones.data()};
  const bool are_planned = arguments.parameters()[1] == fusefft::parameters<float, const float*>().at(1);
  std::printf("%g %zu\n", spectrum.to_vector().front().real(), are_planned ? arguments.parameters().size() : 0);
}
