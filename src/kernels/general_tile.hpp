// The lines that a block of a general kernel works on, and how their tasks are dealt out to its threads.
#pragma once

#include "kernels/general_site.hpp"
#include "kernels/lines.hpp"

namespace fusefft::kernel {

struct GeneralTask {
  unsigned line;
  unsigned number;  ///< Within the line.
};

template <class Real>
class GeneralTile {
 public:
  FUSEFFT_INLINE explicit GeneralTile(const GeneralArguments<Real>& arguments) : arguments_(arguments) {
    const Index left = arguments.line_count - first_line();
    lines_ = left < arguments.lines ? static_cast<int>(left) : arguments.lines;
  }

  FUSEFFT_INLINE const GeneralArguments<Real>& arguments() const { return arguments_; }

  static FUSEFFT_INLINE GeneralTask task(const GeneralStep& step, unsigned number) {
    const auto outer = static_cast<unsigned>(number * step.reciprocal >> 32);
    const unsigned inner = number - outer * step.inner;
    return step.is_across ? GeneralTask{inner, outer} : GeneralTask{outer, inner};
  }

  /// False in the spare lines of the last tile.
  FUSEFFT_INLINE bool exists(const GeneralTask& task) const { return task.line < lines_; }

  template <class Entry>
  FUSEFFT_INLINE Entry entry(const GeneralStep& step, const GeneralTask& task) const {
    return reinterpret_cast<const Entry*>(arguments_.tasks + static_cast<unsigned>(step.table))[task.number];
  }

  FUSEFFT_INLINE Complex<Real>* slots(const GeneralTask& task) const {
    return slots_ + task.line * arguments_.line_pitch;
  }

  template <bool IsSimple = false>
  FUSEFFT_INLINE Line line(const GeneralTask& task) const {
    Line line{.input_offset = arguments_.input.start, .output_offset = arguments_.output.start};
    Index number = first_line() + task.line;
    if (IsSimple || arguments_.line_axis_count <= 1) return follow_line_axis(line, arguments_, 0, true, number), line;
    int axis = 0;
    FUSEFFT_KEEP_LOOP
    do {
      number = follow_line_axis(line, arguments_, axis, false, number);
    } while (++axis + 1 < arguments_.line_axis_count);
    return follow_line_axis(line, arguments_, axis, true, number), line;
  }

 private:
  FUSEFFT_INLINE Index first_line() const {
    return static_cast<Index>(1UL * block_index() * static_cast<unsigned>(arguments_.lines));
  }

  const GeneralArguments<Real>& arguments_;
  Complex<Real>* slots_ = opaque_slots(static_cast<Complex<Real>*>(shared_memory()));
  unsigned lines_;
};

/// Where the values of one butterfly are.
template <class Real>
struct ButterflyPlace {
  const GeneralTile<Real>& tile;
  const GeneralStep& step;
  GeneralTask task;
  GeneralButterfly entry = tile.template entry<GeneralButterfly>(step, task);
  Complex<Real>* slots = opaque_slots(tile.slots(task) + entry.corner.slot());

  FUSEFFT_INLINE Complex<Real>& slot(int index) const { return slots[index * step.digit.pitch]; }

  /// That of the first value.
  template <End At, class Known>
  FUSEFFT_INLINE GeneralSite<Real, At, Known> site() const {
    GeneralSite<Real, At, Known> site(tile.arguments());
    site.aim(tile.line(task), entry.corner, step.size);
    return site;
  }

  /// It points nowhere unless the step goes to that port.
  template <End At>
  FUSEFFT_INLINE auto plain_site() const {
    using Known = KnownPort<Complex<Real>, Values::complex>;
    GeneralSite<Real, At, Known> site(tile.arguments());
    if (At == End::input ? step.reads_input : step.writes_output) site.aim(tile.line(task), entry.corner);
    return site;
  }
};

/// Calls `body(place)` for each of this thread's butterflies.
template <class Real>
FUSEFFT_INLINE void for_each_butterfly(const GeneralTile<Real>& tile, const GeneralStep& step, const auto& body) {
  FUSEFFT_KEEP_LOOP
  for (int number = thread_index<1024>(); number < step.tasks; number += tile.arguments().threads) {
    const GeneralTask task = tile.task(step, opaque<1U << 20>(number));
    if (tile.exists(task)) body(ButterflyPlace<Real>{tile, step, task});
  }
}

}  // namespace fusefft::kernel
