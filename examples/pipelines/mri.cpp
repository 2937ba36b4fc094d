// From k-space to an image, both with their origin in the middle, and with the same energy.
#include <cmath>
#include <complex>
#include <vector>

#include <fusefft/fusefft.hpp>

#include "check.hpp"

int main() {
  return check("mri", [] {
    constexpr int rows = 640;
    constexpr int columns = 320;
    const std::vector<std::complex<float>> k_space(rows * columns, 1);  // of a point at the origin

    const std::vector<fusefft::Part> centred{{.centred = true}, {.centred = true}};
    const fusefft::Pipeline plan(fusefft::Fft{.direction = fusefft::Direction::inverse,
                                              .lengths = {rows, columns},
                                              .input_parts = centred,
                                              .output_parts = centred});
    const fusefft::Buffer input(k_space);
    fusefft::Buffer<std::complex<float>> output(plan.output_size());
    plan.execute(input, output, {.scale = fusefft::Scale::one_over_root_n()});

    std::vector<std::complex<float>> image = output.to_vector();
    image[rows / 2 * columns + columns / 2] -= std::sqrt(float{rows * columns});
    double squares = 0;
    for (const std::complex<float> pixel : image) squares += std::norm(pixel);
    return std::sqrt(squares / (rows * columns));
  });
}
