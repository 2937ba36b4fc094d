#include "planner/prefetch.hpp"

#include <algorithm>

#include "planner/tile_shape.hpp"

namespace fusefft::planner {

Prefetch plan_prefetch(const Job& job, const kernel::Shape& shape, const GpuModel& gpu) {
  const std::int64_t lines = shape.lengths[kernel::line_axis];
  // Half a wave of blocks ahead was best on an H200 for 1 to 6 resident blocks. Two waves ahead overflows L2.
  const std::int64_t distance = std::max(1, gpu.multiprocessors * shape.resident_blocks / 2) * lines;
  if (gpu.architecture < 90 || shape.step_count == 1 || shape.input.medium == kernel::Medium::callback ||
      job.line_count() <= 2 * distance || (lines > 1 && job.lines.size() > 1)) {
    return {};
  }
  std::int64_t elements = 1;
  std::int64_t span = 1;
  const auto add = [&](std::int64_t length, std::int64_t stride) {
    elements *= length;
    span += (length - 1) * stride;
    return stride > 0;
  };
  bool rising = add(lines, stride_of(job, kernel::line_axis, Side::input));
  for (int axis = 0; axis < shape.axis_count; ++axis) {
    const std::int64_t length = shape.input.chirp ? job.chirped_inputs : shape.stored_length(shape.input, axis);
    rising = add(length, job.axes[axis].input_stride) && rising;
  }
  if (!rising || span > elements + elements / 8 || (shape.part_of_long_axis && shape.input.chirp)) return {};
  // The range starts at the next multiple of 16, and must stay inside the tile.
  const std::int64_t bytes = (span * element_bytes(job, shape.input) - 15) / 16 * 16;
  return {.lines = distance, .bytes = static_cast<unsigned>(std::max<std::int64_t>(bytes, 0))};
}

}  // namespace fusefft::planner
