#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <fusefft/access.hpp>
#include <fusefft/export.hpp>

namespace fusefft {

enum class Kind { complex_to_complex, real_to_complex, complex_to_real };

enum class Precision { float32, float64 };

/// One dimension of the data. Strides count that side's elements, real or complex, and may be negative.
struct Axis {
  std::int64_t length = 1;
  std::int64_t input_stride = 0;
  std::int64_t output_stride = 0;

  constexpr bool operator==(const Axis& other) const {
    return length == other.length && input_stride == other.input_stride && output_stride == other.output_stride;
  }
  constexpr bool operator!=(const Axis& other) const { return !(*this == other); }
};

/// Where every element lies, relative to the pointers given at execution.
/// Input elements may overlap each other; output elements may not. Gaps in the output are never written.
struct Layout {
  /// The transformed axes. In a real transform the last one is halved: its length N counts reals, and the complex
  /// side holds N / 2 + 1 values.
  std::vector<Axis> axes = {};
  /// The axes along which the transform is repeated. A length of 0 makes the transform do nothing.
  std::vector<Axis> batch = {};

  bool operator==(const Layout& other) const { return axes == other.axes && batch == other.batch; }
  bool operator!=(const Layout& other) const { return !(*this == other); }
};

/// What to compute. A plan serves each placement that has a layout; leaving one out may shrink the work area.
struct FUSEFFT_EXPORT Problem {
  Kind kind = Kind::complex_to_complex;
  Precision precision = Precision::float32;
  std::optional<Layout> out_of_place = {};
  std::optional<Layout> in_place = {};  ///< Used when the input and output pointers are equal.
  Access input = {};
  Access output = {};

  /// `batch` row-major arrays, back to back. In place, each row of N reals is padded to 2 * (N / 2 + 1).
  /// @throws Error  If a length is not positive, the batch is negative, or the data is past the size limit.
  static Problem packed(Kind kind, Precision precision, const std::vector<std::int64_t>& lengths,
                        std::int64_t batch = 1);

  /// One layout, taken literally in both placements.
  static Problem strided(Kind kind, Precision precision, const Layout& layout) {
    return {kind, precision, layout, layout};
  }
};

/// The sign of the exponent: forward is exp(-2 pi i k n / N).
enum class Direction { forward, inverse };

}  // namespace fusefft
