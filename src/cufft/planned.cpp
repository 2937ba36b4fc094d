#include "cufft/planned.hpp"

#include <algorithm>

#include "problem/factors.hpp"

namespace fusefft::cufft {
namespace {

/// True if in place the rows of the result would not lie where those of the input do, as in a transposing transform.
/// That takes a copy of all the data, and cuFFT does not define it. PyTorch and JAX plan such layouts all the time but
/// run them only out of place, so the work size leaves that copy out, and it is planned for only if it happens.
bool rearranges_in_place(const Problem& problem) {
  if (!problem.in_place) return false;
  const Layout& layout = *problem.in_place;
  const int input_reals = problem.kind == Kind::real_to_complex ? 1 : 2;
  const int output_reals = problem.kind == Kind::complex_to_real ? 1 : 2;
  const auto moves = [&](const Axis& axis) {
    return axis.length > 1 &&
           __int128_t{axis.input_stride} * input_reals != __int128_t{axis.output_stride} * output_reals;
  };
  return std::ranges::any_of(layout.batch, moves) || std::any_of(layout.axes.begin(), layout.axes.end() - 1, moves);
}

Problem planned_part(Problem problem) {
  if (rearranges_in_place(problem)) problem.in_place.reset();
  return problem;
}

/// True only if cuFFT needs a work area as well. It has no single kernel for such an axis.
bool has_long_axis(const Problem& problem) {
  const auto is_long = [](const Axis& axis) {
    constexpr std::int64_t largest_radix = 127;
    return axis.length > 65536 || (axis.length > 16384 && prime_factors(axis.length).back() > largest_radix);
  };
  return std::ranges::any_of(problem.out_of_place.value_or(Layout{}).axes, is_long);
}

/// Where cuFFT reports no work size, programs overlap executions freely and so cannot be trusted with ours. Since we
/// cannot know just where that is, the caller has a say only in large areas that cuFFT certainly has too.
std::size_t reported_bytes(const Problem& problem, const Options& options) {
  constexpr std::size_t most_hidden_bytes = 64 << 20;
  if (options.shares_work_area || !has_long_axis(problem)) return 0;
  const std::size_t bytes = cufft::scratch_bytes(problem, options);
  return bytes > most_hidden_bytes ? bytes : 0;
}

}  // namespace

std::size_t scratch_bytes(const Problem& problem, const Options& options) {
  return work_area_bytes(planned_part(problem), options);
}

std::size_t work_size(const Problem& problem, const Options& options) {
  scratch_bytes(problem, options);  // to refuse what a plan would
  return reported_bytes(problem, options);
}

Options with_hidden_work_area(Options options) {
  options.own_work_area = options.shares_work_area = true;
  return options;
}

Planned::Planned(const Problem& problem, const Options& options)
    : problem_(problem),
      work_size_(reported_bytes(problem, options)),
      plan_(planned_part(problem), work_size_ > 0 ? options : with_hidden_work_area(options)) {}

void Planned::execute(void* input, void* output, Direction direction, Execution execution) {
  if (work_size_ == 0) execution.work_area = nullptr;
  if (input != output || !rearranges_in_place(problem_)) return plan_.execute(input, output, direction, execution);
  if (!rearranging_plan_) {
    Problem in_place = problem_;
    in_place.out_of_place.reset();
    rearranging_plan_ = std::make_unique<AnyPlan>(in_place, with_hidden_work_area(beside()));
  }
  execution.work_area = nullptr;
  rearranging_plan_->execute(input, output, direction, execution);
}

}  // namespace fusefft::cufft
