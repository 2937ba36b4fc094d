// The description of a staged port. All that it does to an element depends on where that is in the transform.
//
// The rules for long axes, planes and primes know only offsets. So a staged port is given strides that are powers of
// two, which make each coordinate a field of the offset's bits, and it works out the true address itself.
#pragma once

#include "kernels/portable.hpp"

namespace fusefft::kernel {

inline constexpr int most_dimensions = 8;
inline constexpr int code_argument_bytes = 64;

struct Field {
  int shift = 0;
  int bits = 0;

  FUSEFFT_INLINE constexpr Index of(Index offset) const { return offset >> shift & ((Index{1} << bits) - 1); }
};

/// How the index along one dimension of an array follows from the coordinates: it is `origin + point + hop * frame`,
/// plus `period` if that is negative, less `start`.
struct Dimension {
  int number = 0;  ///< In the array's shape.
  Field point = {};
  Field frame = {};
  Index hop = 0;
  Index origin = 0;
  Index period = 0;
  Index start = 0;
  Index end = 0;            ///< If not 0, points from here on have no element.
  bool is_bounded = false;  ///< Some indices are outside the array, and have no element either.
  /// What is known of the extent, which is an argument unless these are equal. Both are 0 if nothing is.
  Index least_extent = 0;
  Index most_extent = 0;
  Index stride = 0;  ///< If 0, it is an argument.
  Index factor_stride = 0;
};

/// The index `first + step * point`.
struct Ramp {
  Index first = -1;
  int step = 0;
};

/// What stands in for the usual index along the main dimension.
struct Fold {
  enum class Kind {
    none,
    bend,     ///< Points before `turn` follow ramp `a`. The others follow `b`, times `sign`.
    pair,     ///< The real part follows `a`. The imaginary part follows `b`, times `sign`.
    overlap,  ///< The array is frames of `frame_points`. Those that cover a point are averaged under their window,
              ///< which is `turn` long.
  };

  Kind kind = Kind::none;
  Ramp a = {};
  Ramp b = {};
  Index turn = 0;
  int sign = 1;
  Index frame_points = 0;
};

enum class Format { full, float16, bfloat16, int8, int16, code };  // as Storage, and then the user's own
enum class Form { value, magnitude, power, decibels };
enum class Multiplier { none, real, complex };

struct Stages {
  Format format = Format::full;
  bool is_real = false;                   ///< Of the array's elements.
  bool has_real_values = false;           ///< Before they take their form.
  Multiplier factors = Multiplier::none;  ///< The caller's, by index.
  Multiplier weights = Multiplier::none;  ///< The plan's, by point along the main dimension.
  bool conjugates = false;                ///< On the way in.
  Form form = Form::value;                ///< On the way out.
  bool sums = false;                      ///< Later terms are added to the first.
  Fold fold = {};
  Dimension main = {};
  int other_count = 0;
  Dimension others[most_dimensions - 1] = {};
};

struct StageArguments {
  const void* factors = nullptr;
  const void* weights = nullptr;
  bool adds = false;  ///< False for the first term of a sum.
  Index extents[most_dimensions] = {};
  Index strides[most_dimensions] = {};
  alignas(16) unsigned char code[code_argument_bytes] = {};
};

/// What is known of an offset when a kernel is compiled.
struct Move {
  Index step = 0;    ///< The part of it that is a step along a butterfly.
  Index stride = 0;  ///< If not 0, the rest has from `least` to below `end` strides in the field that this is in.
  Index least = 0;
  Index end = 0;
};

/// What the user's code is told.
struct Element {
  Index offset = 0;
  Index index[most_dimensions] = {};
};

}  // namespace fusefft::kernel
