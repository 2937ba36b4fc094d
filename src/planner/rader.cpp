#include "planner/rules.hpp"
#include "planner/sweeps.hpp"
#include "problem/factors.hpp"

namespace fusefft::planner {

// Rader's convolution is half as long as Bluestein's or less. Against that stand two copy steps, since its order of
// points is too scattered for global memory.
std::optional<Sweep> try_rader(const Transform& transform, const GpuModel& gpu) {
  const std::int64_t length = transform.axes.front().length;
  if (transform.axes.size() > 1 || is_smooth(length) || !is_smooth(length - 1)) return std::nullopt;
  if (prime_factors(length).size() > 1) return std::nullopt;
  Job job = job_of(transform);
  job.method = Method::rader;
  job.axes.front().length = length - 1;
  return sweep_apart({job}, gpu);
}

}  // namespace fusefft::planner
