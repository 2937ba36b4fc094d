// A length N1 * N2 * ... in one pass for each factor. The first pass writes its bins side by side, which is the only
// reordering there is. Every later pass twiddles as it loads, and works in place.
//
// For real input the first pass is a real transform and keeps N1 / 2 + 1 bins, so all passes move half the data. The
// last one stores each bin beyond N / 2 as the conjugate of its mirror.
#include <algorithm>
#include <numeric>

#include "planner/long_axis.hpp"
#include "planner/rules.hpp"
#include "planner/sweeps.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {
namespace {

using kernel::Values;

/// The last pass, which puts the bins in order in the whole job's output.
Job finishing(Job job, const Job& whole, const Scratch& scratch) {
  for (kernel::LineAxis& axis : std::span(job.lines).subspan(whole.lines.size())) {
    axis.output_stride = axis.position_stride * scratch.stride;
  }
  job.axes.front().output_stride = job.position_stride * scratch.stride;
  if (whole.input.values == Values::real) job.fold_period = static_cast<int>(factors_of(whole).front());
  job = reversed(job);
  read_source(job, reversed(whole), scratch);
  return reversed(job);
}

/// Of three passes, the two that do not touch the last factor's axis meet in the cache, a few of its points at a time.
std::optional<Sweep> chain_two_of_three(std::vector<Job> jobs, const Transform& transform, const Resources& gpu,
                                        std::int64_t scratch_bytes) {
  const bool to_real = transform.kind == Kind::complex_to_real;
  const auto lone = to_real ? jobs.begin() : jobs.end() - 1;
  const Job alone = std::move(*lone);
  jobs.erase(lone);
  // Enough to fill a cache line in the array that has them side by side.
  std::int64_t width = cache_line_bytes / element_bytes(transform, to_real ? Side::output : Side::input);
  while (jobs.front().lines.back().length % width != 0) --width;

  for (Job& job : jobs) {
    const kernel::LineAxis whole = job.lines.back();
    job.lines.back().length = width;
    job.lines.insert(job.lines.begin(),
                     {whole.length / width, width * whole.input_stride, width * whole.output_stride});
  }
  std::vector<std::size_t> entry_axes(transform.batch.size() + 1);
  std::ranges::iota(entry_axes, 0);
  std::optional<Sweep> sweep = sweep_as_chain(jobs, entry_axes, gpu, scratch_bytes);
  const std::optional<Sweep> rest = sweep ? sweep_apart({alone}, gpu) : std::nullopt;
  if (!sweep || !rest) return std::nullopt;
  sweep->trips.insert(to_real ? sweep->trips.begin() : sweep->trips.end(), rest->trips.front());
  return sweep;
}

struct Passes {
  std::vector<Job> jobs;
  std::int64_t scratch_bytes = 0;
};

/// @param alignment  Of the first pass's rows of bins. Unless it is 1, they are always in scratch.
Passes passes_for(const Transform& transform, const AxisGroup& group, std::int64_t alignment) {
  const bool to_real = transform.kind == Kind::complex_to_real;
  const Job whole = to_real ? reversed(job_of(transform, group)) : job_of(transform, group);
  Factors room = held_factors(whole);
  room.front() = round_up(room.front(), alignment);
  const bool target_has_room = transform.kind == Kind::complex_to_complex && !transform.in_place &&
                               transform.output.is_plain() && alignment == 1;
  const Scratch scratch = target_has_room ? target_as_scratch(whole) : scratch_for(whole, product(room));
  Factors spacing{scratch.stride};
  for (const std::int64_t length : room) spacing.push_back(spacing.back() * length);

  std::vector<Job> jobs = forward_passes(whole, scratch, spacing);
  jobs.back() = finishing(jobs.back(), whole, scratch);
  if (to_real) {
    std::ranges::reverse(jobs);
    std::ranges::transform(jobs, jobs.begin(), reversed);
  }
  return {std::move(jobs), scratch.bytes};
}

}  // namespace

std::optional<Sweep> try_four_step(const Transform& transform, const AxisGroup& group, const Resources& gpu) {
  const auto [jobs, scratch_bytes] = passes_for(transform, group, 1);
  std::optional<Sweep> best = sweep_in_clusters(jobs, transform, gpu);
  if (jobs.size() == 2) {
    // A ring is small, so it can afford rows of whole cache lines.
    const std::int64_t line = cache_line_bytes / complex_bytes(transform.precision);
    if (scratch_bytes == 0) keep_faster(best, sweep_as_chain(jobs, transform, gpu, 0));
    if (scratch_bytes > 0 || factors_of(job_of(transform, group)).front() % line != 0) {
      const Passes aligned = passes_for(transform, group, line);
      keep_faster(best, sweep_as_chain(aligned.jobs, transform, gpu, aligned.scratch_bytes));
    }
  }
  // Complex scratch is as large as the data, which leaves no room for counters within that promised limit.
  const bool has_room = scratch_bytes == 0 || transform.kind != Kind::complex_to_complex;
  if (jobs.size() == 3 && has_room && !transform.least_work_area) {
    best = chain_two_of_three(jobs, transform, gpu, scratch_bytes);
  }
  keep_faster(best, sweep_apart(jobs, gpu, scratch_bytes));
  return best;
}

}  // namespace fusefft::planner
