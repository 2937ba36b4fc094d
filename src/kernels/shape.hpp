// The compile-time description of a pass. The planner fills one in for each pass of a kernel.
//
// A block works on a tile: a few lines, each a small array of up to three axes. Every axis is split into digits, one
// for each radix, so the tile is an array indexed by digits. A step runs the butterflies along one digit and leaves
// the results in the slots that their inputs came from. Nothing is ever reordered in the tile: a slot just has one
// index as a point of the signal and another, with the digits reversed, as a bin of the spectrum.
#pragma once

#include "kernels/portable.hpp"

namespace fusefft::kernel {

inline constexpr int most_tile_axes = 3;
inline constexpr int line_axis = most_tile_axes;  ///< The lines of a tile count as one more axis, of one digit.
inline constexpr int most_digits = 10;
inline constexpr int most_steps = 11;
inline constexpr int most_passes = 3;  ///< In one launch.

enum class Domain { signal, spectrum };
enum class End { input, output };

struct Digit {
  int axis = 0;
  int radix = 1;
  /// The first digit of a real axis takes `radix` reals to radix / 2 + 1 bins, so everything after it is half the
  /// work. The bins it leaves out are the conjugates of others.
  bool real = false;
  int signal_weight = 1;    ///< The product of the later radices of this axis.
  int spectrum_weight = 1;  ///< The product of the earlier ones.
  int pitch = 0;            ///< In shared memory, padded against bank conflicts.
  int twiddles = 0;         ///< Where its part of the pass's twiddle table starts.

  constexpr int extent() const { return real ? radix / 2 + 1 : radix; }
  constexpr int weight(Domain domain) const { return domain == Domain::signal ? signal_weight : spectrum_weight; }

  /// The table holds the powers 1, 2, 4 and so on of each twiddle, below the extent.
  constexpr int twiddle_rows() const {
    int rows = 0;
    while (1 << rows < extent()) ++rows;
    return rows;
  }
};

enum class Operation {
  split,     ///< Butterflies, then twiddles. Splits along every digit in turn take a signal to its spectrum.
  merge,     ///< Twiddles, then butterflies. The same DFT in the opposite digit order, for input indexed as a spectrum.
  convolve,  ///< The last split, the product with a filter's spectrum, and the first merge.
  copy,      ///< Moves the tile between global and shared memory, where butterflies would read or write in scraps.
};

struct Step {
  Operation operation = Operation::split;
  int digit = 0;
  /// What neighbouring threads differ in, fastest first: the other digits, or for a copy the axes.
  int lanes[most_digits] = {};
};

enum class Values {
  complex,
  real,
  half_spectrum,  ///< Bins 0 to N / 2 of axis 0, which stand for the others too.
};

/// How the reals of an element get between global memory and registers.
enum class Medium {
  plain,
  shared_sectors,  ///< Plain, in pieces so short that the blocks beside this one will want the bytes around them.
  float16,
  bfloat16,
  callback,  ///< Through `Pass::load` or `Pass::store`.
  staged,    ///< Through the stages of `Pass::Input` or `Pass::Output`.
};

constexpr bool is_narrow(Medium medium) { return medium == Medium::float16 || medium == Medium::bfloat16; }

enum class FilterRows {
  one,     ///< For all lines.
  shared,  ///< Lines differ, but each row serves many and is likely to be in the L2 cache.
  own,     ///< Each line has its own, which comes from DRAM.
};

/// Where the passes of one launch hand their results on.
enum class Meeting {
  none,     ///< The launch has one pass.
  cluster,  ///< In the shared memory of a cluster of blocks: see cluster.hpp.
  cache,    ///< In global memory, soon enough for it to stay in the L2 cache: see chain.hpp.
};

/// Two passes over one batch entry, in which the bins of the first are the lines of the second and the other way round.
/// The first writes straight into an inbox in the block that has each line.
struct Cluster {
  int blocks = 1;
  int width = 1;        ///< How many entries it takes side by side, where they are neighbours in memory.
  int lines = 0;        ///< That this pass has in an entry. The blocks take them in order.
  int inbox_lines = 0;  ///< How many of the second pass's lines of an entry a block has.
  int line_pitch = 0;   ///< In the inbox.
  int point_pitch = 0;
};

/// The order of work for passes that meet in the cache.
struct Timetable {
  unsigned rounds_per_slab = 0;
  unsigned lag = 0;         ///< How many rounds each pass is behind the one before.
  unsigned ring_slabs = 0;  ///< How many slabs have room between the passes, or 0 if all do.
  Index slab_elements = 0;  ///< In that ring.
  unsigned tiles_per_round[most_passes] = {};
  Index lines_per_slab[most_passes] = {};

  constexpr unsigned tickets_per_round() const {
    unsigned tickets = 0;
    for (const unsigned tiles : tiles_per_round) tickets += tiles;
    return tickets;
  }
};

/// One end of a pass, and the stages that values go through there. Stages concern axis 0.
struct Port {
  Values values = Values::complex;
  Medium medium = Medium::plain;
  Domain domain = Domain::signal;
  bool inner = false;     ///< Between two passes of one launch.
  bool last_use = false;  ///< The L2 cache should drop these values before any others.
  bool twiddle = false;   ///< The twiddle between two passes of a long axis.
  bool chirp = false;     ///< Bluestein's chirp, with zero padding on the way in and cropping on the way out.
  int reach = 0;          ///< Indices along axis 0 from here on are known to be padding.
  /// Those that are not 0 here are constants, which makes the offsets within a butterfly constants too.
  Index strides[most_tile_axes] = {};

  // Only if it is staged:
  int element_bytes = 0;
  int row_elements = 0;  ///< How many neighbours in memory each line starts with, if they may be prefetched.
  float share = 1;       ///< Of the values, that have an element.
};

struct Shape {
  int threads = 0;
  int resident_blocks = 1;   ///< How many should fit a multiprocessor, which caps the registers.
  int points_in_flight = 0;  ///< How many a thread fetches before it works on any.
  int slots = 0;             ///< Complex values of shared memory.
  Meeting meeting = Meeting::none;
  Cluster cluster = {};

  int axis_count = 0;
  int lengths[most_tile_axes + 1] = {1, 1, 1, 1};  ///< The last is the number of lines.
  int line_axis_count = 0;                         ///< How many axes of the data the lines run over.
  bool may_lack_lines = true;                      ///< False if every tile is known to be full.
  /// Axis 0 is a factor of a long axis, and each line has its own position along that.
  bool part_of_long_axis = false;
  /// For a half spectrum, the length of the first real DFT: of the real digit, of the first pass of a long axis, or 1.
  int fold_period = 1;
  /// Axis 0 is one longer than its digits, and in Rader's order. Each line keeps point 0 in a slot after the others.
  bool rader = false;
  FilterRows filter_rows = FilterRows::one;

  Port input = {};
  Port output = {};

  int digit_count = 0;
  Digit digits[most_digits] = {};  ///< The digit of the lines, then those of axis 0 in order, then the others.
  int step_count = 0;
  Step steps[most_steps] = {};

  /// Each thread of a butterfly step handles `extent` of these at a time.
  constexpr int point_count() const {
    int count = 1;
    for (int digit = 0; digit < digit_count; ++digit) count *= digits[digit].extent();
    return count;
  }

  /// A filter has a row for each line, with the bins that the tile holds: first digit fastest.
  constexpr int filter_weight(int digit) const {
    int weight = 1;
    for (int earlier = 1; earlier < digit; ++earlier) weight *= digits[earlier].extent();
    return weight;
  }

  constexpr bool is_inbox(const Port& port) const { return port.inner && meeting == Meeting::cluster; }

  /// Whether a step reads or writes an inbox.
  constexpr bool exchanges(int step) const {
    return (step == 0 && is_inbox(input)) || (step + 1 == step_count && is_inbox(output));
  }

  /// The number of elements that a tile has along `axis` in global memory.
  constexpr int stored_length(const Port& port, int axis) const {
    const int length = lengths[axis] + (axis == 0 && rader ? 1 : 0);
    return axis == 0 && port.values == Values::half_spectrum ? length / 2 + 1 : length;
  }

  constexpr int stored_count(const Port& port) const {
    return stored_length(port, 0) * lengths[1] * lengths[2] * lengths[line_axis];
  }

  /// A thread of a copy step takes several elements that are evenly spaced in the tile, so that it has to find only
  /// the first. True if those are the bins along the last digit, and false if they are one bin of several lines.
  constexpr bool copies_along_digit(int step) const {
    const int weight = digits[digit_count - 1].spectrum_weight;
    return step > 0 && output.domain == Domain::spectrum && axis_count == 1 && steps[step].lanes[0] == 0 &&
           (weight % 32 == 0 || weight > 96);
  }

  /// The range of a copy task's first element along an axis.
  constexpr int copy_extent(int step, int axis) const {
    if (axis == 0 && copies_along_digit(step)) return digits[digit_count - 1].spectrum_weight;
    return stored_length(step == 0 ? input : output, axis);
  }

  constexpr int copy_count(int step) const {
    if (copies_along_digit(step)) return copy_extent(step, 0) * lengths[line_axis];
    return stored_count(step == 0 ? input : output) / copy_depth(step);
  }

  /// How many elements a copy task takes.
  constexpr int copy_depth(int step) const {
    if (copies_along_digit(step)) return (stored_length(output, 0) - 1) / copy_extent(step, 0) + 1;
    constexpr int finding_cost = 4;  // in moves of an element
    const int lines = steps[step].lanes[axis_count] == line_axis ? lengths[line_axis] : 1;
    const int elements = stored_count(step == 0 ? input : output);
    const auto cost = [&](int depth) { return ((elements / depth - 1) / threads + 1) * (finding_cost + depth); };
    int best = 1;
    for (int depth = 2; depth <= points_in_flight; ++depth) {
      if (lines % depth == 0 && cost(depth) < cost(best)) best = depth;
    }
    return best;
  }
};

}  // namespace fusefft::kernel
