// A plan for both of cuFFT's placements.
#pragma once

#include <memory>

#include <fusefft/any_plan.hpp>

namespace fusefft::cufft {

/// As in cuFFT, a complex-to-real transform may overwrite its input.
inline constexpr Options default_options{.device = Device::cuda, .may_overwrite_input = true};

/// The library then provides the work area, and the caller is told of none.
Options with_hidden_work_area(Options options);

/// The work area that a plan of this problem will use.
std::size_t scratch_bytes(const Problem& problem, const Options& options);

/// The work size that it will report: that, or 0 if it is hidden.
std::size_t work_size(const Problem& problem, const Options& options = default_options);

class Planned {
 public:
  Planned(const Problem& problem, const Options& options);

  const Problem& problem() const { return problem_; }
  std::size_t work_size() const { return work_size_; }
  std::size_t scratch_bytes() const { return plan_.work_area_bytes(); }
  /// For another plan in the same context.
  Options beside(Options options = default_options) const {
    options.beside = &plan_;
    return options;
  }

  void release_work_area() {
    if (work_size_ > 0) plan_.release_work_area();
  }

  void execute(void* input, void* output, Direction direction, Execution execution);

 private:
  Problem problem_;
  std::size_t work_size_;
  AnyPlan plan_;
  std::unique_ptr<AnyPlan> rearranging_plan_;
};

}  // namespace fusefft::cufft
