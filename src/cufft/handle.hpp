// What a cufftHandle stands for.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "cufft/callback.hpp"
#include "cufft/planned.hpp"
#include "cufft/request.hpp"

namespace fusefft::cufft {

/// Settings, and in time one plan. Every member may be called from any thread, and leaves the handle as it was if it
/// throws, so that the caller can free memory and try again.
class Handle {
 public:
  /// @return The work size.
  std::size_t make_plan(const Problem& problem);
  std::size_t work_size() const;
  /// Of a plan that is not made, under these settings.
  std::size_t work_size(const Problem& problem) const;
  void replan_without_work_area();

  void set_auto_allocation(bool enabled);
  void set_work_area(void* work_area);
  void set_stream(Stream stream);

  /// None restores the default.
  void set_property(cufftProperty property, std::optional<long long> value);
  long long property(cufftProperty property) const;

  void set_linked_callback(Callback callback);
  void set_pointer_callback(cufftXtCallbackType type, void** function, void** info);
  void clear_callback(cufftXtCallbackType type);
  void set_callback_shared_size(cufftXtCallbackType type, std::size_t bytes);

  /// @param expected  The type that the calling function is for; none for cufftXtExec.
  void execute(std::optional<Types> expected, void* input, void* output, int direction);

 private:
  using Sides = std::pair<bool, bool>;  ///< The input and the output.

  Planned& require_plan() const;
  Callback& callback_for(cufftXtCallbackType type) { return is_store(type) ? store_ : load_; }
  Problem with_linked_callbacks(Problem problem) const;
  void replace_callback(Callback& slot, Callback replacement);

  mutable std::mutex mutex_;
  Options options_ = default_options;
  Stream stream_ = nullptr;
  void* work_area_ = nullptr;
  std::map<cufftProperty, long long> properties_;
  Callback load_;
  Callback store_;
  std::unique_ptr<Planned> plan_;
  /// One of these runs instead while there are callbacks by pointer. Those come after the caller has sized its work
  /// area, so these plans have their own.
  std::map<Sides, std::unique_ptr<Planned>> relayed_plans_;
};

}  // namespace fusefft::cufft
