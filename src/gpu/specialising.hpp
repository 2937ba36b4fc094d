// Runs a plan at once on general kernels, and moves it to specialised ones when it has run enough to repay them.
#pragma once

#include <atomic>
#include <expected>
#include <functional>
#include <memory>
#include <string>

#include "gpu/device.hpp"
#include "support/shared_cache.hpp"

namespace fusefft::gpu {

/// How a plan comes by its specialised kernels.
struct Specialisation {
  /// Its blueprint if that takes no search and no compile, or else a key for the first of those that it lacks.
  std::function<std::expected<Blueprint, std::string>()> recall;
  /// Searches and compiles. It touches no device and keeps none alive.
  std::function<void()> prepare;
};

/// The time that plans have run for want of one search or kernel. Plans for similar batches add to the same one.
struct Demand {
  enum class State { idle, queued, met, failed };

  std::atomic<double> microseconds = 0;
  std::atomic<State> state = State::idle;
};

using Demands = SharedCache<Demand>;

/// The work area of `general` must have room for both. The device and the demands must outlive the result.
std::shared_ptr<const Executor> make_specialising(const Blueprint& general, Specialisation specialisation,
                                                  Device& device, Demands& demands);

}  // namespace fusefft::gpu
