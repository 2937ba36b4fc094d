#include "bench/pipelines/tasks.hpp"

#include <cmath>
#include <numbers>

#include "support/text.hpp"

namespace fusefft::bench {
namespace {

constexpr std::int64_t batch_bytes = 512 << 20;

cli::ShapeRow shape_of(Kind kind, const std::vector<std::int64_t>& lengths, std::int64_t batch,
                       const char* precision = "f32") {
  return {.group = {},
          .kind_name = {},
          .precision_name = precision,
          .dimensions = {},
          .batch = batch,
          .layout_name = "packed",
          .kind = kind,
          .lengths = lengths};
}

class TaskWriter {
 public:
  explicit TaskWriter(const Arrays& arrays) : arrays_(arrays) {}

  Task circular(std::int64_t n) const {
    const std::int64_t batch = batch_bytes / 8 / n;
    const cli::ShapeRow shape = shape_of(c2c, {n}, batch);
    return {.name = formatted("circular convolution, {}", n),
            .fused = {{Convolution{
                .is_complex = true, .signal = {n}, .filter = {n}, .mode = Mode::circular, .signal_batch = {batch}}}},
            .setting = {{.shape = shape_of(c2c, {n}, 1), .from = arrays_.taps, .store = scaled_into_table(n)}},
            .ways = {{{.shape = shape, .from = arrays_.input, .to = arrays_.first_middle}, filtered(shape, n)}},
            .result = body("return read<float>({output}, i);"),
            .result_count = 2 * n * batch};
  }

  Task radar() const {
    const cli::ShapeRow shape = shape_of(c2c, {16384}, 2048);
    return {
        .name = "radar",
        .fused = {{Convolution{.is_complex = true,
                               .signal = {9000},
                               .filter = {7000},
                               .correlates = true,
                               .signal_batch = {2048},
                               .store = {.strides = {16384, 1}}}}},
        .setting = {{.shape = shape_of(c2c, {16384}, 1),
                     .load = body("return i < 7000 ? make_float2(read<float2>({taps}, 6999 - i).x, "
                                  "-read<float2>({taps}, 6999 - i).y) : float2();"),
                     .store = scaled_into_table(16384)}},
        .ways = {{{.shape = shape,
                   .to = arrays_.first_middle,
                   .load = body(
                       "return i % 16384 < 9000 ? read<float2>({input}, i / 16384 * 9000 + i % 16384) : float2();")},
                  filtered(shape, 16384)}},
        .result = body("return read<float>({output}, i / 31998 * 32768 + i % 31998);"),
        .result_count = 2048L * 31998};
  }

  Task radio() const {
    const Move transform{
        .shape = shape_of(c2c, {1024}, 2048L * 128),
        .to = arrays_.first_middle,
        .load = body("const char2 pair = read<char2>({input}, i); return make_float2(pair.x, pair.y);")};
    Move to_powers = transform;
    to_powers.store = body("write({first}, i, value.x * value.x + value.y * value.y);");
    const auto sum = [&](std::string_view type, std::string_view power) {
      return Move{.kernel = body(R"(float sum = 0;
                                    _Pragma("unroll 8") for (unsigned k = 0; k < 128; ++k) {{
                                      const auto value = read<{}>({first}, (i / 1024 * 128 + k) * 1024 + i % 1024);
                                      sum += {};
                                    }}
                                    write({output}, i, sum);)",
                                 type, power),
                  .count = 2048L * 1024};
    };
    return {.name = "radio",
            .fused = {{Fft{.lengths = {1024},
                           .batch = {2048, 128},
                           .summed = 1,
                           .load = {.storage = Storage::int8},
                           .store = {.form = Form::power}}}},
            .ways = {{transform, sum("float2", "value.x * value.x + value.y * value.y")},
                     {to_powers, sum("float", "value")}},
            .result = body("return read<float>({output}, i);"),
            .result_count = 2048L * 1024};
  }

  Task speech() const {
    constexpr std::int64_t samples = batch_bytes / 4;
    constexpr std::int64_t frames = 1 + (samples - 400) / 160;
    std::vector<double> hann(400);
    for (int n = 0; n < 400; ++n) hann[n] = std::pow(std::sin(std::numbers::pi * n / 400), 2);
    return {
        .name = "speech",
        .fused = {{Stft{
            .samples = samples, .window = hann, .hop = 160, .centred = false, .store = {.form = Form::power}}}},
        .setting = {{.kernel = body("write({table}, i, float(sinpi(i / 400.0) * sinpi(i / 400.0)));"), .count = 400}},
        .ways = {{{.shape = shape_of(r2c, {400}, frames),
                   .load =
                       body("return read<float>({input}, i / 400 * 160 + i % 400) * read<float>({table}, i % 400);"),
                   .store = body("write({output}, i, value.x * value.x + value.y * value.y);")}}},
        .result = body("return read<float>({output}, i);"),
        .result_count = frames * 201};
  }

  /// Only where a template is wholly inside the image, for which cuFFT needs no padding, and no crop.
  Task microscopy() const {
    return {
        .name = "microscopy",
        .fused = {{Convolution{.signal = {4096, 4096},
                               .filter = {512, 512},
                               .mode = Mode::valid,
                               .correlates = true,
                               .filter_batch = {8},
                               .store = {.strides = {4096L * 4096, 4096, 1}}}}},
        .setting = {{.shape = shape_of(r2c, {4096, 4096}, 8),
                     .load = body(R"(const unsigned x = i % 4096, y = i / 4096 % 4096;
                                         return x < 512 && y < 512 ? read<float>({taps}, (i / 4096 / 4096 * 512 + y) * 512 + x) : 0;)"),
                     .store = body("write({table}, i, make_float2(value.x, -value.y) * make_float2(0x1p-24f, 0));")}},
        .ways = {{{.shape = shape_of(r2c, {4096, 4096}, 1), .from = arrays_.input, .to = arrays_.first_middle},
                  {.shape = shape_of(c2r, {4096, 4096}, 8),
                   .direction = CUFFT_INVERSE,
                   .to = arrays_.output,
                   .load = body("return read<float2>({first}, i % (4096 * 2049)) * read<float2>({table}, i);")}}},
        .result = body("return read<float>({output}, (i / 3585 / 3585 * 4096 + i / 3585 % 3585) * 4096 + i % 3585);"),
        .result_count = 8L * 3585 * 3585};
  }

  Task mri() const {
    constexpr std::int64_t batch = batch_bytes / 8 / 640 / 320 + 1;
    const std::vector<Part> centred(2, {.centred = true});
    const std::string shifted = "(i / 204800 * 640 + (i / 320 + 320) % 640) * 320 + (i + 160) % 320";
    return {.name = "MRI",
            .fused = {{Fft{.lengths = {640, 320}, .batch = {batch}, .input_parts = centred, .output_parts = centred},
                       {.scale = Scale::one_over_root_n()}}},
            .ways = {{{.shape = shape_of(c2c, {640, 320}, batch),
                       .load = body("return read<float2>({input}, {});", shifted),
                       .store = body("write({output}, {}, value * make_float2({:.9e}f, 0));", shifted,
                                     1 / std::sqrt(640.0 * 320))}}},
            .result = body("return read<float>({output}, i);"),
            .result_count = batch * 640 * 320 * 2};
  }

  /// Its input is the upper halves of the random floats.
  Task long_convolution() const {
    constexpr std::int64_t batch = batch_bytes / 2 / 8192 / 768 + 1;
    constexpr std::int64_t rows = batch * 768;
    return {
        .name = "long convolution",
        .fused = {{Convolution{.signal = {8192},
                               .filter = {8192},
                               .signal_batch = {batch, 768},
                               .filter_batch = {768},
                               .output_parts = {{.length = 8192}},
                               .load = {.storage = Storage::bfloat16},
                               .store = {.storage = Storage::bfloat16}}}},
        .setting = {{.kernel = body("write({second}, i, read<unsigned short>({input}, 2 * i + 1));"),
                     .count = rows * 8192},
                    {.kernel = body("write({input}, i, read<unsigned short>({second}, i));"), .count = rows * 8192},
                    {.shape = shape_of(r2c, {16384}, 768),
                     .load = body("return i % 16384 < 8192 ? read<float>({taps}, i / 16384 * 8192 + i % 16384) : 0;"),
                     .store = scaled_into_table(16384)}},
        .ways = {{{.shape = shape_of(r2c, {16384}, rows),
                   .to = arrays_.first_middle,
                   .load = body("return i % 16384 < 8192 ? __uint_as_float(read<unsigned short>({input}, i / 16384 * "
                                "8192 + i % 16384) << 16) : 0;")},
                  {.shape = shape_of(c2r, {16384}, rows),
                   .direction = CUFFT_INVERSE,
                   .load = body("return read<float2>({first}, i) * read<float2>({table}, i % (768 * 8193));"),
                   .store = body(R"(const unsigned bits = __float_as_uint(value);
                                        const unsigned short rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
                                        if (i % 16384 < 8192) write({output}, i / 16384 * 8192 + i % 16384, rounded);)")}}},
        .result = body("return __uint_as_float(read<unsigned short>({output}, i) << 16);"),
        .result_count = rows * 8192,
        .tolerance = 0x1p-10};
  }

  /// cuFFT takes a real transform of the reordered grid. One kernel then finds eight cosine coefficients from four
  /// bins, divides them by their eigenvalues and turns them back.
  Task poisson() const {
    const std::vector<std::int64_t> grid{512, 256, 144};
    // 0 for 0. A division has a branch, which would keep the reads of the table from overlapping.
    const std::string reciprocal = R"(constexpr auto reciprocal = [](double x) {
          double r = __fdividef(1, x);
          for (int step = 0; step < 2; ++step) r += r * (1 - x * r);
          return x == 0 ? 0 : r;
        };)";
    const Dct there{.precision = Precision::float64,
                    .lengths = grid,
                    .batch = {4},
                    .store = {.code = {.source = reciprocal + R"(
        void store(double* output, Element at, double value, const double* table) {
          const double eigenvalue = __ldg(table + at.index[1]) + __ldg(table + 1024 + at.index[2]) + __ldg(table + 2048 + at.index[3]);
          output[at.offset] = value * reciprocal(eigenvalue);
        })",
                                       .parameters = parameters<const double*>()}}};
    const Dct back{.precision = Precision::float64, .direction = Direction::inverse, .lengths = grid, .batch = {4}};
    const std::string reordered = R"([&] {
          const auto at = [](unsigned k, unsigned n) { return 2 * k < n ? 2 * k : 2 * (n - k) - 1; };
          return ((i / 18874368 * 512 + at(i / 36864 % 512, 512)) * 256 + at(i / 144 % 256, 256)) * 144 + at(i % 144, 144);
        }())";
    const Body solve = reciprocal + body(R"(
        const unsigned k[3] = {{i / 73 / 129 % 257, i / 73 % 129, i % 73}}, n[3] = {{512, 256, 144}};
        const auto place = [&](int j) {{
          return ((i / 73 / 129 / 257 * 512 + (j & 1 ? 512 - k[0] : k[0]) % 512) * 256 + (j & 2 ? 256 - k[1] : k[1]) % 256) * 73 + k[2];
        }};
        const auto turn = [&](double2 v, int axis, double sign) {{
          const double2 w = read<double2>({table}, 2048 + axis * 1024 + k[axis]);
          return make_double2(v.x * w.x + sign * v.y * w.y, v.y * w.x - sign * v.x * w.y);
        }};
        double2 v[4];
        for (int j = 0; j < 4; ++j) v[j] = turn(read<double2>({first}, place(j)), 2, 1);
        for (int axis = 0; axis < 2; ++axis) for (int j = 0; j < 4; ++j) if (!(j >> axis & 1)) {{
          const double2 a = turn(v[j], axis, 1), b = turn(v[j + (1 << axis)], axis, -1);
          v[j] = {{a.x + b.x, a.y + b.y}};
          v[j + (1 << axis)] = {{b.y - a.y, a.x - b.x}};
        }}
        for (int j = 0; j < 4; ++j) {{
          const auto along = [&](int axis, bool far) {{ return read<double>({table}, axis * 1024 + (far ? n[axis] - k[axis] : k[axis])); }};
          const double outer = along(0, j & 1) + along(1, j & 2), near = outer + along(2, false);
          v[j] = {{v[j].x * reciprocal(near * 4 * 18874368), v[j].y * reciprocal((outer + along(2, true)) * 4 * 18874368)}};
        }}
        for (int axis = 0; axis < 2; ++axis) for (int j = 0; j < 4; ++j) if (!(j >> axis & 1)) {{
          const double2 a = v[j], b = v[j + (1 << axis)];
          v[j] = turn({{a.x + b.y, a.y - b.x}}, axis, -1);
          v[j + (1 << axis)] = turn({{a.x - b.y, a.y + b.x}}, axis, 1);
        }}
        for (int j = 0; j < 4; ++j) write({second}, place(j), turn(v[j], 2, -1));)");
    return {
        .name = "Poisson",
        .real_bytes = 8,
        .fused = {{there, {.store = {.arguments = {static_cast<const double*>(arrays_.table)}}}}, {back}},
        .setting = {{.kernel = body(R"(const double angle = i % 1024 / (i < 1024 ? 1024.0 : i < 2048 ? 512.0 : 288.0);
                                           write({table}, i, -4 * sinpi(angle) * sinpi(angle));
                                           write({table}, 2048 + i, make_double2(cospi(angle), sinpi(angle)));)"),
                     .count = 3072}},
        .ways = {{{.shape = shape_of(r2c, grid, 4, "f64"),
                   .to = arrays_.first_middle,
                   .load = body("return read<double>({input}, {});", reordered)},
                  {.kernel = solve, .count = 4L * 257 * 129 * 73},
                  {.shape = shape_of(c2r, grid, 4, "f64"),
                   .direction = CUFFT_INVERSE,
                   .from = arrays_.second_middle,
                   .store = body("write({output}, {}, value);", reordered)}}},
        .result = body("return read<double>({output}, i);"),
        .result_count = 4L * 18874368,
        .tolerance = 1e-13};
  }

 private:
  static constexpr Kind c2c = Kind::complex_to_complex;
  static constexpr Kind r2c = Kind::real_to_complex;
  static constexpr Kind c2r = Kind::complex_to_real;

  /// With the arrays' addresses for their names.
  template <class... Values>
  Body body(std::string text, const Values&... values) const {
    const std::pair<std::string_view, void*> arrays[] = {
        {"{input}", arrays_.input},          {"{taps}", arrays_.taps},
        {"{table}", arrays_.table},          {"{first}", arrays_.first_middle},
        {"{second}", arrays_.second_middle}, {"{output}", arrays_.output}};
    for (const auto& [name, address] : arrays) {
      while (text.contains(name)) text.replace(text.find(name), name.size(), formatted("{}", address));
    }
    return format_arguments(text, std::make_format_args(values...));
  }

  Body scaled_into_table(std::int64_t n) const {
    return body("write({table}, i, value * make_float2(1.0f / {}, 0));", n);
  }

  Move filtered(const cli::ShapeRow& shape, std::int64_t n) const {
    return {.shape = shape,
            .direction = CUFFT_INVERSE,
            .to = arrays_.output,
            .load = body("return read<float2>({first}, i) * read<float2>({table}, i % {});", n)};
  }

  const Arrays& arrays_;
};

}  // namespace

std::vector<Task> tasks_for(const Arrays& arrays) {
  const TaskWriter writer(arrays);
  return {writer.circular(1024), writer.circular(4096),     writer.radar(),
          writer.radio(),        writer.speech(),           writer.microscopy(),
          writer.mri(),          writer.long_convolution(), writer.poisson()};
}

}  // namespace fusefft::bench
