#include "planner/prefetch.hpp"

#include <algorithm>

#include "planner/tile_shape.hpp"

namespace fusefft::planner {
namespace {

using kernel::Meeting;

/// How many lines are asked for together.
std::int64_t lines_together(const Job& job, const kernel::Shape& shape) {
  return job.meeting == Meeting::cluster ? job.cluster.lines : shape.lengths[kernel::line_axis];
}

/// The elements from the first of those lines to the end of the last, or 0 if too many of them are gaps.
std::int64_t dense_span(const Job& job, const kernel::Shape& shape) {
  const std::int64_t lines = lines_together(job, shape);
  if (shape.input.medium == kernel::Medium::staged) {
    const bool takes_rows = job.meeting == Meeting::none && shape.axis_count == 1 && !shape.part_of_long_axis &&
                            job.axes.front().input_stride == 1;
    return takes_rows ? lines * shape.input.row_elements : 0;
  }
  if (job.cluster.width > 1) return 0;
  if (lines > 1 && job.lines.size() > 1 && (job.meeting != Meeting::cluster || job.lines.front().length % lines != 0)) {
    return 0;
  }
  if (shape.part_of_long_axis && shape.input.values == kernel::Values::half_spectrum) {
    return job.meeting == Meeting::cluster && job.half_spectrum_stride == 1 ? halved(job.length) : 0;
  }
  if (shape.part_of_long_axis && shape.input.chirp) return 0;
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
  return rising && span <= elements + elements / 8 ? span : 0;
}

}  // namespace

bool can_prefetch(const Job& job, const kernel::Shape& shape, const GpuModel& gpu) {
  // In a chain, prefetched input only crowds out what the passes hand on.
  const bool has_time = job.meeting == Meeting::none ? shape.step_count > 1 : job.meeting == Meeting::cluster;
  return gpu.architecture >= 90 && has_time && !shape.input.inner && shape.input.medium != kernel::Medium::callback &&
         tile_count(job, shape.lengths[kernel::line_axis]) > 4L * gpu.multiprocessors && dense_span(job, shape) > 0;
}

Prefetch plan_prefetch(const Job& job, const kernel::Shape& shape, const GpuModel& gpu) {
  const std::int64_t together_bytes = dense_span(job, shape) * element_bytes(job, shape.input);
  if (together_bytes == 0 || !can_prefetch(job, shape, gpu)) return {};
  // Half a wave of blocks ahead was best on an H100 and an H200, for 1 to 16 resident blocks. Less is needed where that
  // much would not stay in the cache.
  const std::int64_t half_wave = gpu.multiprocessors * shape.resident_blocks / 2 / job.cluster.blocks;
  const std::int64_t ahead = std::max<std::int64_t>(1, std::min(half_wave, gpu.l2_bytes * 18 / 100 / together_bytes));
  // The range starts at the next multiple of 16, and must stay inside the tile.
  const std::int64_t ranges = shape.input.medium == kernel::Medium::staged ? lines_together(job, shape) : 1;
  const std::int64_t bytes = (together_bytes / ranges - 15) / job.cluster.blocks;
  return {.lines = ahead * lines_together(job, shape),
          .bytes = static_cast<unsigned>(std::max<std::int64_t>(bytes / 16 * 16, 0))};
}

}  // namespace fusefft::planner
