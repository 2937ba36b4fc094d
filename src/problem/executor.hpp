#pragma once

#include <cstddef>

#include <fusefft/device.hpp>
#include <fusefft/problem.hpp>
#include <fusefft/stages.hpp>

#include "problem/route.hpp"

namespace fusefft {

/// The checked arguments of one execution.
struct Call {
  const void* input = nullptr;
  void* output = nullptr;
  void* work_area = nullptr;
  Direction direction = Direction::forward;
  double scale = 1;
  Stream stream = nullptr;
  CallbackArguments load = {};
  CallbackArguments store = {};
  /// Where a portion of the batch starts, in elements. Callbacks must still see the pointers to the whole.
  std::int64_t input_start = 0;
  std::int64_t output_start = 0;
  const StageInputs* load_stages = nullptr;  ///< Set if a side is staged.
  const StageInputs* store_stages = nullptr;
  const void* filter = nullptr;
  const StageInputs* filter_stages = nullptr;  ///< Set if that is still to be transformed.
  bool adds = false;                           ///< For all but the first term of a sum.

  std::byte* address_of(Place place) const {
    // A route writes to the input only where the caller allowed it.
    if (place == Place::input) return static_cast<std::byte*>(const_cast<void*>(input));
    return static_cast<std::byte*>(place == Place::output ? output : work_area);
  }

  std::int64_t start_of(Place place) const {
    if (place == Place::holding) return 0;
    return place == Place::input ? input_start : output_start;
  }
};

/// A transform that a back end has made ready to run. Running it changes none of its results.
class Executor {
 public:
  virtual ~Executor() = default;
  virtual void run(const Call& call) const = 0;
  /// Once it is false it stays so, whatever the blueprint asked for.
  virtual bool may_use_work_area() const { return true; }
};

}  // namespace fusefft
