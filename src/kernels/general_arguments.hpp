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

/// A point of a line. NVRTC would take bit-fields apart byte by byte.
class alignas(8) GeneralPoint {
 public:
  GeneralPoint() = default;
  /// @param indices  Along each axis. For a bin that a half spectrum lacks, the last two are those of its mirror.
  constexpr GeneralPoint(int slot, const int* indices, bool has_computed_mirror, bool is_in_own_mirror_row)
      : low_(slot + 0x10000U * indices[0]),
        high_((has_computed_mirror ? 1 : 0) + (is_in_own_mirror_row ? 2 : 0) + 4U * indices[1] +
              0x20000U * indices[2]) {}

  /// It counts reals where a copy step has two to a slot.
  constexpr unsigned slot() const { return low_ % 0x10000; }
  constexpr unsigned index() const { return low_ / 0x10000; }
  constexpr unsigned row() const { return high_ % 0x20000 / 4; }
  constexpr unsigned plane() const { return high_ / 0x20000; }
  constexpr bool has_computed_mirror() const { return (high_ & 1) != 0; }
  constexpr bool is_in_own_mirror_row() const { return (high_ & 2) != 0; }

 private:
  unsigned low_ = 0;
  unsigned high_ = 0;
};

struct alignas(16) GeneralButterfly {
  GeneralPoint corner;  ///< In the domain of the nearer port.
  unsigned column;      ///< Of its twiddles, or of its filter's row.
};

/// A task of a copy is one point. All other tasks are the values of one butterfly.
enum class Work : unsigned char {
  butterflies,
  twiddle,  ///< That of a port.
  filter,
  port,  ///< Loads or stores elements that are not just complex values.
  copy,
};

struct GeneralStep {
  Work work = Work::butterflies;
  bool waits = false;        ///< At a barrier. If not, each thread has the tasks that it had in the step before.
  bool reads_input = false;  ///< In place of the tile.
  bool writes_output = false;
  bool merges = false;
  bool is_across = false;  ///< Neighbouring threads take the same task of neighbouring lines.
  End end = End::input;    ///< Of a twiddle.

  int tasks = 0;                 ///< In the tile.
  int inner = 0;                 ///< The lines if it goes across them, or else the tasks of a line.
  unsigned long reciprocal = 0;  ///< Of that, times 2^32 and rounded up.
  int table = 0;                 ///< Where the tasks of a line are described, in bytes.

  int points = 0;  ///< Of its complex butterfly.
  int size = 0;    ///< The digit's extent.
  int twiddle_rows = 0;
  int filter_weight = 0;
  Digit digit = {};
};

/// Each end may add a port and a twiddle, and a convolution takes three.
inline constexpr int most_general_steps = most_steps + 6;

template <class Real>
struct GeneralArguments : StagedArguments<Real> {
  struct Side {
    Port port = {};
    bool packs_reals = false;
    Index mirror_stride = 0;
    int chirped_values = 0;  ///< The rest of a butterfly is padding.
    // From one value of the nearest step's butterfly to the next:
    int index_step = 0;
    Index position_step = 0;
    int offset_step = 0;  ///< A port with longer steps has a copy.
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
  GeneralStep steps[most_general_steps] = {};
  Side sides[2] = {};

  constexpr const Side& side(End end) const { return sides[static_cast<int>(end)]; }
};

}  // namespace fusefft::kernel
