// What the executor needs of a GPU. CUDA implements it, and so does the emulator in the tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fusefft/access.hpp>
#include <fusefft/device.hpp>

#include "planner/gpu_model.hpp"
#include "problem/backend.hpp"

namespace fusefft::gpu {

/// A function of the user's that a kernel calls, and that the device has to declare and link.
struct Import {
  std::shared_ptr<const LinkedCallback> callback;
  bool stores = false;
  std::string_view element;  ///< float, float2, double or double2.
};

/// A translation unit that includes the embedded kernel headers and defines one kernel of one argument.
struct KernelSource {
  std::string name;
  std::string text;
  int threads = 0;  ///< The most that a launch has.
  int shared_bytes = 0;
  int resident_blocks = 1;
  int cluster_blocks = 1;
  std::vector<Import> imports = {};
  int callback_shared_bytes = 0;  ///< The most that a launch adds to `shared_bytes`.
  /// It has the user's code or filter. The compiler may move reads of those ahead of `wait_for_previous_kernel`.
  bool may_read_early = false;
  bool has_user_code = false;
  bool is_built_in = false;  ///< The library has it compiled.
  /// The user's code may have variables, so each plan loads a copy of its own. This tells the plans apart.
  std::uint64_t owner = 0;

  /// Equal for equal kernels.
  std::string identity() const;
};

struct Launch {
  unsigned blocks = 0;
  unsigned threads = 0;
  int shared_bytes = 0;
  Stream stream = nullptr;
  std::span<unsigned> counters = {};  ///< Device memory to set to 0 first.
};

class Kernel {
 public:
  virtual ~Kernel() = default;
  /// Only within `Device::submit`. The argument is copied before it returns.
  virtual void launch(const Launch& launch, const void* argument) const = 0;
};

/// Makes kernels ready to load. It touches no device and may outlive one, so that it can work in the background.
class Compiler {
 public:
  virtual ~Compiler() = default;
  /// Why only the built-in kernels can be had. Empty if others can too.
  virtual std::string_view lack() const = 0;
  /// True if `Device::load` would not have to compile it. It never waits for a compile.
  virtual bool is_ready(const KernelSource& source) = 0;
  virtual void make_ready(const KernelSource& source) = 0;
};

/// Orders work across streams, either outside graphs or within one. It serves one thread at a time.
class Fence {
 public:
  virtual ~Fence() = default;
  /// Runs `enqueue`, whose work on `stream` then follows the work of the last call.
  virtual void pass(Stream stream, const std::function<void()>& enqueue) = 0;
  /// True if that work is done.
  virtual bool is_passed() const = 0;
};

/// Every member may be called from any thread.
class Device {
 public:
  virtual ~Device() = default;

  virtual const planner::GpuModel& model() const = 0;

  /// Freeing it waits for the work that is queued.
  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  /// `release` is then called whenever memory runs out, before one more try. Set it before all else.
  virtual void when_memory_is_short(std::function<void()> release) = 0;
  /// New memory with a copy of host data, ready for any stream. Safe while a graph is being captured.
  virtual std::shared_ptr<const void> upload(const void* host, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;
  virtual bool can_reach(const void* address) const = 0;

  virtual std::shared_ptr<Compiler> compiler() const = 0;
  /// Compiles it first if need be.
  virtual std::shared_ptr<const Kernel> load(const KernelSource& source) = 0;
  virtual std::unique_ptr<Fence> make_fence() = 0;

  /// The graph that the stream is capturing, or null.
  virtual Graph graph_on(Stream stream) const = 0;
  /// The most that a cluster can have there.
  virtual int cluster_blocks_on(Stream stream) = 0;

  /// Runs `launches` with this device current.
  virtual void submit(const std::function<void()>& launches) const = 0;
  /// For planning: `launches` get a stream of the device's own, which is then waited for. As safe as `upload`.
  virtual void run_now(const std::function<void(Stream)>& launches) = 0;
};

}  // namespace fusefft::gpu
