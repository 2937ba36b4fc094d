// Solves Poisson's equation between insulating walls. Code of our own divides by the eigenvalues as it stores.
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include <fusefft/fusefft.hpp>

#include "check.hpp"

int main() {
  return check("poisson", [] {
    constexpr int side = 24;
    const fusefft::Shape grid{side, side, side};
    std::vector<double> eigenvalues(side);  // of the second difference
    for (int k = 0; k < side; ++k) eigenvalues[k] = 2 * std::cos(std::numbers::pi * k / side) - 2;
    const auto wave = [](int k, int n) { return std::cos(std::numbers::pi * k * (n % side + 0.5) / side); };
    const auto solution = [&](int n) { return wave(1, n / side / side) * wave(2, n / side) * wave(3, n); };
    std::vector<double> sources(side * side * side);
    for (int n = 0; n < std::ssize(sources); ++n)
      sources[n] = (eigenvalues[1] + eigenvalues[2] + eigenvalues[3]) * solution(n);

    // The GPU runs the source, and the CPU the callable.
    const fusefft::Code divide{.source = R"(
      void store(double* output, Element at, double value, const double* eigenvalues) {
        const double sum = eigenvalues[at.index[0]] + eigenvalues[at.index[1]] + eigenvalues[at.index[2]];
        output[at.offset] = sum == 0 ? 0 : value / sum;
      })",
                               .parameters = fusefft::parameters<const double*>()};
    const auto divide_on_cpu = [&](void* output, const fusefft::Element& at, std::complex<double> value) {
      const double sum = eigenvalues[at.index[0]] + eigenvalues[at.index[1]] + eigenvalues[at.index[2]];
      static_cast<double*>(output)[at.offset] = sum == 0 ? 0 : value.real() / sum;
    };
    constexpr auto precision = fusefft::Precision::float64;
    const fusefft::Pipeline there(
        fusefft::Dct{.precision = precision, .lengths = grid, .store = {.code = divide, .callable = divide_on_cpu}});
    const fusefft::Pipeline back(
        fusefft::Dct{.precision = precision, .direction = fusefft::Direction::inverse, .lengths = grid});
    const fusefft::Buffer table(eigenvalues);
    fusefft::Buffer field(sources);
    fusefft::Buffer<double> coefficients(there.output_size());
    there.execute(field, coefficients, {.store = {.arguments = {table.data()}}});
    back.execute(coefficients, field);

    const std::vector<double> potential = field.to_vector();
    double error = 0;
    for (int n = 0; n < std::ssize(potential); ++n) error += std::abs(potential[n] - solution(n));
    return error;
  });
}
