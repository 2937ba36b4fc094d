// The padded points of Bluestein's convolution, row-major in scratch, go through one pass for each factor and then back
// through the same passes in reverse. The innermost factor's two passes are one, and the spectrum is never put in
// order.
#include "planner/long_axis.hpp"
#include "planner/rules.hpp"
#include "planner/sweeps.hpp"

namespace fusefft::planner {

std::optional<Sweep> try_long_bluestein(const Transform& transform, const AxisGroup& group, const Resources& gpu) {
  const Job whole = job_of(transform, group);
  const Factors factors = factors_of(whole);
  const std::int64_t padded = whole.padded_length;
  const Scratch scratch = scratch_for(whole, padded);

  std::vector<Job> outward;
  std::vector<Job> homeward;
  std::vector<kernel::LineAxis> rows;  // the factors already transformed, with their weights among the filter's rows
  std::int64_t earlier = 1;
  for (std::size_t level = 0; level + 1 < factors.size(); ++level) {
    const std::int64_t later = padded / earlier / factors[level];
    Job job = part_of(whole, scratch, level, later * scratch.stride);
    job.lines.push_back({later, scratch.stride, scratch.stride, 1});
    job.lines.push_back({earlier, padded / earlier * scratch.stride, padded / earlier * scratch.stride, 0});
    job.position_stride = later;
    job.twiddle_period = later * factors[level];
    job.output.twiddle = true;
    Job back = job;
    if (level == 0) {
      read_source(job, whole, scratch);
      read_source(back, reversed(whole), scratch);
    }
    outward.push_back(job);
    homeward.insert(homeward.begin(), reversed(back));
    rows.push_back({factors[level], later * scratch.stride, later * scratch.stride, 0, earlier});
    earlier *= factors[level];
  }

  Job middle = part_of(whole, scratch, factors.size() - 1, scratch.stride);
  middle.method = Method::bluestein;
  middle.lines.insert(middle.lines.end(), rows.begin(), rows.end());
  middle.position_stride = earlier;
  outward.push_back(middle);
  outward.insert(outward.end(), homeward.begin(), homeward.end());
  std::optional<Sweep> best = sweep_as_chain(outward, transform, gpu, scratch.bytes);
  // The chirp and the filter serve every entry, so large ones should stay in the cache in preference to the data.
  if (scratch.bytes > gpu.l2_bytes && padded * complex_bytes(transform.precision) > gpu.l2_bytes / 8) {
    for (Job& job : outward) job.input.last_use = job.output.last_use = true;
  }
  keep_faster(best, sweep_apart(outward, gpu, scratch.bytes));
  return best;
}

}  // namespace fusefft::planner
