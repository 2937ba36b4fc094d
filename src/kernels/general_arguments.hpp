// What a general kernel is told in place of a constant `Shape`. The host works out all indices within a line.
#pragma once

#include "kernels/arguments.hpp"

namespace fusefft::kernel {

/// The general kernels of a precision differ in their largest butterfly, and so in the registers that they take.
inline constexpr int general_radices[] = {16, 32};

/// Whether a thread has the registers for a complex butterfly. 32 floats fill what it can spare. Doubles take twice as
/// many, so only a prime, which has no alternative, goes past 20.
constexpr bool has_butterfly(int radix, int real_bytes) {
  return radix <= (real_bytes == 4 ? 32 : 20) || radix == 23 || radix == 29 || radix == 31;
}

constexpr int most_general_threads(int largest_radix, int real_bytes) { return 65536 / (largest_radix * real_bytes); }

/// A point of a line.
struct alignas(8) GeneralPoint {
  unsigned slot : 16;   ///< It counts reals where the tile has two to a slot.
  unsigned index : 16;  ///< Along axis 0.
  /// Along the other axes. For a bin that a half spectrum lacks, these two are those of its mirror.
  unsigned row : 15;
  unsigned plane : 14;
  unsigned has_computed_mirror : 1;
  unsigned is_in_own_mirror_row : 1;
};

struct alignas(16) GeneralButterfly {
  GeneralPoint corner;  ///< In the domain of the nearer port.
  unsigned column;      ///< Of its twiddles, or of its filter's row.
};

struct GeneralStep {
  Operation operation = Operation::split;
  Digit digit = {};
  int size = 0;    ///< The digit's extent.
  int points = 0;  ///< Of its complex butterfly.
  int filter_weight = 0;
  int tasks = 0;                 ///< In a line: butterflies, or points to copy.
  int table = 0;                 ///< Where they are described, in bytes.
  bool is_across = false;        ///< Neighbouring threads take the same task of neighbouring lines.
  unsigned long reciprocal = 0;  ///< Of the number of lines if so, or else of tasks, times 2^32 and rounded up.
  bool twiddles_input = false;   ///< It applies the twiddle of that port.
  bool twiddles_output = false;
};

template <class Real>
struct GeneralArguments : StagedArguments<Real> {
  struct Side {
    Port port = {};
    bool packs_reals = false;
    Index mirror_stride = 0;
    // From one value of the nearest step's butterfly to the next:
    int index_step = 0;
    Index position_step = 0;
    Index offset_step = 0;
    Stages stages = {};
  };

  int threads = 0;
  int lines = 0;
  int line_pitch = 0;
  int line_axis_count = 0;
  int axis_count = 0;
  int long_fold_period = 0;  ///< 0 unless it is the line that says whether a bin's mirror is computed.
  int filter_length = 0;
  int point_zero = 0;  ///< For Rader, its slot. Otherwise 0.
  const unsigned char* tasks = nullptr;
  int step_count = 0;
  GeneralStep steps[most_steps] = {};
  Side sides[2] = {};

  constexpr const Side& side(End end) const { return sides[static_cast<int>(end)]; }
};

}  // namespace fusefft::kernel
