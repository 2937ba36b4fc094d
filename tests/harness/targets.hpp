// The back ends that the transform suite runs on. Each test program instantiates the suite with its own.
#pragma once

#include <memory>
#include <optional>
#include <ostream>
#include <string>

#include <gtest/gtest.h>
#include <fusefft/operations.hpp>

#include "api/backends.hpp"
#include "gpu/device.hpp"
#include "harness/trial.hpp"
#include "kernels/arguments.hpp"
#include "planner/gpu_model.hpp"

namespace fusefft::test {

struct Target {
  std::string name;
  /// Throws an Error where there is no such back end, which skips the test.
  std::shared_ptr<Backend> (*make_backend)() = nullptr;
  /// An emulator compiles slowly and runs slowly, so it takes fewer and smaller cases. Its buffers have exact sizes.
  bool emulated = false;
  /// The code of a callback, from its source. Null where there are no callbacks.
  std::string (*compile_callback)(const std::string& source) = nullptr;
  std::string meeting = {};  ///< What a plan's description says, if the target favours one way for passes to meet.

  bool is_quick() const { return name.starts_with("quick"); }
  bool is_cpu() const { return compile_callback == nullptr && !is_quick(); }
};

/// A callback for one side of the trial that counts its calls.
Access linked_callback(const Target& target, const Trial& trial, Side side);

inline std::ostream& operator<<(std::ostream& stream, const Target& target) { return stream << target.name; }

/// One multiprocessor, so that small batches get the kernels that large ones do on the whole GPU.
inline planner::GpuModel busy_model(planner::GpuModel model) {
  model.multiprocessors = 1;
  return model;
}

/// So little memory that short transforms need the rules for long ones, and small batches go in parts. Every pass is a
/// trip of its own.
inline planner::GpuModel cramped_model(planner::GpuModel model) {
  model.shared_bytes_per_block = 2304;
  model.scratch_bytes = 8192;
  model.l2_bytes = 0;
  model.cluster_blocks = 1;
  return busy_model(model);
}

/// As cramped, but passes meet in a cluster wherever they can.
inline planner::GpuModel clustered_model(const planner::GpuModel& whole) {
  planner::GpuModel model = cramped_model(whole);
  model.cluster_blocks = whole.cluster_blocks;
  model.costs.launch = 1e7;
  return model;
}

/// As cramped, but passes meet in the cache wherever they can, with next to no room to spare in their ring.
inline planner::GpuModel chained_model(const planner::GpuModel& whole) {
  planner::GpuModel model = cramped_model(whole);
  model.shared_bytes_per_block += sizeof(kernel::Assignment);
  model.l2_bytes = 128 << 10;
  model.scratch_bytes = 128 << 10;
  model.threads_per_multiprocessor = 128;
  model.blocks_per_multiprocessor = 2;
  model.costs.launch = 1e7;
  return model;
}

/// Its tests go through the public interface, whose plans are then made on the target.
class OnTarget : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override;

  static bool emulated() { return GetParam().emulated; }
  static Options options(bool may_overwrite_input = false);
  static std::string description_of(const Trial& trial);
  testing::AssertionResult is_right(const Trial& trial);
  testing::AssertionResult is_right(const Operation& operation);
  Backend& backend() { return *backend_; }

 private:
  std::shared_ptr<Backend> backend_;
  std::optional<BackendScope> scope_;
};

}  // namespace fusefft::test
