// The lines that a block of a general kernel works on, and how their tasks are dealt out to its threads.
#pragma once

#include "kernels/general_site.hpp"
#include "kernels/lines.hpp"

namespace fusefft::kernel {

template <class Real>
class GeneralTile {
 public:
  struct Task {
    unsigned line;
    unsigned number;  ///< Within the line.
  };

  FUSEFFT_INLINE explicit GeneralTile(const GeneralArguments<Real>& arguments) : arguments_(arguments) {
    const Index left = arguments.line_count - first_line();
    lines_ = left < arguments.lines ? static_cast<int>(left) : arguments.lines;
  }

  FUSEFFT_INLINE unsigned task_count(const GeneralStep& step) const { return arguments_.lines * step.tasks; }

  FUSEFFT_INLINE Task task(const GeneralStep& step, unsigned number) const {
    const auto outer = static_cast<unsigned>(number * step.reciprocal >> 32);
    const unsigned inner = number - outer * (step.is_across ? arguments_.lines : step.tasks);
    return step.is_across ? Task{inner, outer} : Task{outer, inner};
  }

  /// False in the spare lines of the last tile.
  FUSEFFT_INLINE bool exists(const Task& task) const { return task.line < lines_; }

  template <class Entry>
  FUSEFFT_INLINE Entry entry(const GeneralStep& step, const Task& task) const {
    const auto* words = reinterpret_cast<const Complex<float>*>(arguments_.tasks + step.table);
    if constexpr (sizeof(Entry) == sizeof(*words)) {
      return bit_cast<Entry>(read_table(words + task.number));
    } else {
      return bit_cast<Entry>(read_table(reinterpret_cast<const Complex<double>*>(words) + task.number));
    }
  }

  FUSEFFT_INLINE Complex<Real>* slots(const Task& task) const {
    return static_cast<Complex<Real>*>(shared_memory()) + task.line * arguments_.line_pitch;
  }

  FUSEFFT_INLINE Line line(const Task& task) const {
    Line line{.input_offset = arguments_.input.start, .output_offset = arguments_.output.start};
    Index number = first_line() + task.line;
    if (arguments_.line_axis_count <= 1) return follow_line_axis(line, arguments_, 0, true, number), line;
    FUSEFFT_KEEP_LOOP
    for (int axis = 0; axis < arguments_.line_axis_count; ++axis) {
      number = follow_line_axis(line, arguments_, axis, axis + 1 == arguments_.line_axis_count, number);
    }
    return line;
  }

 private:
  FUSEFFT_INLINE Index first_line() const { return Index{block_index()} * arguments_.lines; }

  const GeneralArguments<Real>& arguments_;
  unsigned lines_;
};

}  // namespace fusefft::kernel
