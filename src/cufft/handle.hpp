// What a cufftHandle stands for.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include <fusefft/any_plan.hpp>

#include "cufft/request.hpp"

namespace fusefft::cufft {

/// The work size that a plan of this problem will report.
std::size_t work_size(const Problem& problem);

/// Settings, and in time one plan. Every member may be called from any thread.
class Handle {
 public:
  /// Leaves the handle as it was if it throws, so that the caller can free memory and try again.
  /// @return The work size.
  std::size_t make_plan(const Problem& problem);
  std::size_t work_size() const;

  void set_auto_allocation(bool enabled);
  void set_work_area(void* work_area);
  void set_stream(Stream stream);

  /// @param expected  The types that the calling function is for; none for cufftXtExec.
  void execute(std::optional<Types> expected, void* input, void* output, int direction);

 private:
  void require_plan() const;

  mutable std::mutex mutex_;
  bool auto_allocation_ = true;
  Execution execution_;
  Problem problem_;
  std::unique_ptr<AnyPlan> plan_;
  std::unique_ptr<AnyPlan> rearranging_plan_;
};

/// Numbers are positive, and are not given out again until all others have been.
/// @throws Error  If there is no GPU.
cufftHandle create_handle();
std::shared_ptr<Handle> find_handle(cufftHandle number);
void destroy_handle(cufftHandle number);

}  // namespace fusefft::cufft
