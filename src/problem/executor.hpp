#pragma once

#include <cstddef>

#include <fusefft/device.hpp>
#include <fusefft/problem.hpp>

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

  std::byte* address_of(Place place) const {
    // A route writes to the input only where the caller allowed it.
    if (place == Place::input) return static_cast<std::byte*>(const_cast<void*>(input));
    return static_cast<std::byte*>(place == Place::output ? output : work_area);
  }
};

/// A transform that a back end has made ready to run. Running it changes nothing in it.
class Executor {
 public:
  virtual ~Executor() = default;
  virtual void run(const Call& call) const = 0;
};

}  // namespace fusefft
