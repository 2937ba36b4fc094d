// One thread adds up a run of terms, in order. Where a sum is long, or there are too few to keep a GPU busy, it is cut
// into several runs, whose sums are the terms of a further step.
#include "pipeline/sums.hpp"

#include <algorithm>

#include "support/integers.hpp"

namespace fusefft::pipeline {
namespace {

constexpr std::int64_t shortest_run = 16;
constexpr std::int64_t longest_run = 128;  ///< Rounding errors grow with its square root.
constexpr std::int64_t results_to_fill_a_gpu = 1 << 22;

std::int64_t run_length(std::int64_t terms, std::int64_t results) {
  const std::int64_t wanted = divide_up(terms, divide_up(results_to_fill_a_gpu, results));
  return divide_up(terms, divide_up(terms, std::clamp(wanted, shortest_run, longest_run)));
}

}  // namespace

void add_sum(Sequence& sequence, const Step& step, std::vector<Coordinate> coordinates, View from, const View& to,
             int summed) {
  const Operand& output = to.array;
  const std::int64_t terms = coordinates[summed].length;
  const std::int64_t run = run_length(terms, product(output.shape));
  const std::int64_t runs = divide_up(terms, run);
  coordinates[summed] = {.length = run, .role = Role::summed};
  if (runs == 1 && output.staging.stages.format == kernel::Format::full) {
    return sequence.steps.push_back(connect(step, coordinates, from, to));
  }

  const auto run_number = static_cast<int>(coordinates.size());
  coordinates.push_back({.length = runs});
  from.walks[summed].frame = run_number;
  from.walks[summed].hop = run;
  const Operand sums = sequence.hold(concatenated({runs}, output.shape), true, step.precision);
  View partial(sums);
  partial.walks = to.walks;
  partial.walks.insert(partial.walks.begin(), {.point = run_number});
  kernel::Stages& stages = partial.array.staging.stages;
  stages = output.staging.stages;
  stages.format = kernel::Format::full;
  if (!output.factor_strides.empty()) partial.array.factor_strides = concatenated({0}, output.factor_strides);
  sequence.steps.push_back(connect(step, coordinates, from, partial));

  View last(unadorned(output));
  for (Walk& walk : last.walks) ++walk.point;
  const Step copy{.precision = step.precision};
  if (runs == 1) return sequence.steps.push_back(connect(copy, batch_of(sums.shape), sums, last));
  add_sum(sequence, copy, batch_of(sums.shape), sums, last, 0);
}

}  // namespace fusefft::pipeline
