// Looks for several templates in one image, whose transform they share.
#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include <fusefft/fusefft.hpp>

#include "check.hpp"

int main() {
  return check("microscopy", [] {
    constexpr int side = 256;
    constexpr int size = 32;
    constexpr int templates = 4;
    constexpr int places = side - size + 1;
    std::vector<float> image(side * side);
    std::minstd_rand random(1);
    std::ranges::generate(image, [&] { return random() % 2 == 0 ? 1.0F : -1.0F; });
    // Template t is the piece of the image at row 50 t, column 30.
    std::vector<float> pieces(templates * size * size);
    for (int row = 0; row < templates * size; ++row)
      std::copy_n(&image[(row / size * 50 + row % size) * side + 30], size, &pieces[row * size]);

    fusefft::Pipeline plan(fusefft::Convolution{.signal = {side, side},
                                                .filter = {size, size},
                                                .mode = fusefft::Mode::valid,
                                                .correlates = true,
                                                .filter_batch = {templates}});
    const fusefft::Buffer filters(pieces);
    const fusefft::Buffer input(image);
    fusefft::Buffer<float> output(plan.output_size());
    plan.set_filter(filters);
    plan.execute(input, output, {.scale = 1.0 / size / size});

    const std::vector<float> scores = output.to_vector();
    double error = 0;
    for (int t = 0; t < templates; ++t) error += std::abs(scores[(t * places + 50 * t) * places + 30] - 1);
    return error;
  });
}
