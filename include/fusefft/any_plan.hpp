#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <string>

#include <fusefft/buffer.hpp>
#include <fusefft/device.hpp>
#include <fusefft/export.hpp>
#include <fusefft/problem.hpp>

namespace fusefft {

class AnyPlan;
class Residence;

/// Choices made when planning.
struct Options {
  Device device = Device::automatic;
  /// If false the plan allocates no work area, and each execution must bring one of `work_area_bytes()`.
  bool own_work_area = true;
  /// Lets a complex-to-real transform of several axes use its input in place of a work area.
  bool may_overwrite_input = false;
  /// Keeps an axis in one pass wherever that is possible, even if several would be faster, since those need a work
  /// area.
  bool least_work_area = false;
  /// Plans on the device and in the context of this plan, whatever `device` says and whichever context is current.
  const AnyPlan* beside = nullptr;
  /// The most that the CPU uses for each execution. 0 is `default_threads()`. The results do not depend on it.
  int threads = 0;
  Effort effort = Effort::automatic;
  /// On the GPU, shares the plan's own work area with other such plans. An execution adds to that pool, up to a bound,
  /// when it would otherwise wait for another stream. A `Relay` of such a plan must not execute another.
  bool shares_work_area = false;
};

/// A factor on every result, applied as it is stored. N is the product of the transformed lengths.
class Scale {
 public:
  constexpr Scale(double factor = 1) : factor_(factor) {}
  static constexpr Scale one_over_n() { return {1, 1}; }
  static constexpr Scale one_over_root_n() { return {1, 0.5}; }

  double factor(double n) const { return power_ == 0 ? factor_ : factor_ / std::pow(n, power_); }

 private:
  constexpr Scale(double factor, double power) : factor_(factor), power_(power) {}

  double factor_;
  double power_ = 0;
};

/// Choices made at each execution.
struct Execution {
  Scale scale = {};
  Stream stream = nullptr;
  /// `work_area_bytes()` of the plan's device's memory, aligned as a complex value, that nothing else uses while the
  /// transform runs. Null selects the plan's own, for which executions take turns.
  void* work_area = nullptr;
  CallbackArguments load = {};
  CallbackArguments store = {};
};

/// What `AnyPlan(problem, options).work_area_bytes()` would be, without compiling or allocating.
FUSEFFT_EXPORT std::size_t work_area_bytes(const Problem& problem, const Options& options = {});

/// A planned transform whose element types are known only at run time. `Plan` is the typed form.
/// Any number of threads may execute one plan at once.
class FUSEFFT_EXPORT AnyPlan {
 public:
  /// Chooses the algorithm, compiles its kernels, builds its tables and allocates the work area.
  /// @throws Error  If the problem is invalid, the device is unusable or its memory runs out.
  explicit AnyPlan(const Problem& problem, const Options& options = {});
  AnyPlan(AnyPlan&& other) noexcept;
  AnyPlan& operator=(AnyPlan&& other) noexcept;
  ~AnyPlan();

  /// On the GPU, enqueues the transform and returns; on the CPU, returns when it is done.
  /// A CUDA graph can capture it, and then keeps the kernels, tables and work area that it needs.
  ///
  /// @param input   Left unchanged, unless it is also the output or `Options::may_overwrite_input` was set.
  /// @param output  Pass `input` to transform in place; otherwise no element may overlap the input.
  /// @throws Error  With nothing enqueued, if a pointer is null, misaligned or not the device's, if the two sides
  ///                provably overlap in part, if the problem has no layout for this placement, or if a work area is
  ///                needed and there is none.
  void execute(const void* input, void* output, Direction direction, const Execution& execution = {}) const;

  /// The same, after checking that the buffers are on the plan's device and hold the whole layout.
  void execute(const Memory& input, Memory& output, Direction direction, const Execution& execution = {}) const;

  /// Enough for both placements and both directions. May be 0.
  std::size_t work_area_bytes() const;

  /// About how much of its device's memory the plan holds, apart from a work area. Each placement is counted in
  /// full, though on a GPU they share their tables.
  std::size_t table_bytes() const;

  /// Frees the plan's own work area, once the work that uses it is done. Later executions must bring one.
  void release_work_area();

  /// `cuda` or `cpu`.
  Device device() const;

 private:
  friend class Residence;
  const Residence& residence() const;

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fusefft
