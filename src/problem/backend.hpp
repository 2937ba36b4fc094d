#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fusefft/device.hpp>

#include "problem/executor.hpp"
#include "problem/transform.hpp"

namespace fusefft {

/// How a back end would compute a transform. Drawing one up compiles and allocates nothing.
struct Blueprint {
  std::size_t work_bytes = 0;
  std::string description = {};
  std::function<std::shared_ptr<const Executor>()> build = {};
  double microseconds = 0;  ///< A prediction, good only for comparing with others.
  /// For a `Filtering`, the copy that takes a filter's whole spectrum, packed with axis 0 fastest, to what it reads.
  std::vector<Axis> filter_order = {};
  std::int64_t table_bytes = 0;  ///< About what the executor would hold on to.
};

using Planner = std::function<Blueprint(const Transform&)>;

/// A CUDA graph, which owns it too.
using Graph = std::shared_ptr<const void>;

/// Scratch memory for executions, whatever threads, streams and graphs they come from.
class WorkArea {
 public:
  virtual ~WorkArea() = default;
  /// Runs `call` in memory that nothing else uses meanwhile.
  virtual void run(const Executor& executor, const Call& call) = 0;
};

/// A processor and its memory.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string name() const = 0;
  /// The same processor and memory, for one plan.
  virtual std::shared_ptr<Backend> with_effort(Effort effort) const = 0;
  virtual Blueprint plan(const Transform& transform) = 0;
  /// None if it cannot do that in one piece. It always can with one axis.
  virtual std::optional<Blueprint> plan_filtering(const Filtering& filtering) = 0;
  /// None if it has no way to do them in one trip.
  virtual std::optional<Blueprint> plan_succession(const Succession& succession) = 0;
  /// A work area beyond this is worth avoiding by taking the batch a part at a time.
  virtual std::int64_t ample_work_bytes() const = 0;
  virtual std::shared_ptr<WorkArea> make_work_area(std::size_t bytes, bool is_shared) = 0;
  /// If the stream is capturing a graph, keeps the resource for as long as that lives.
  virtual void keep_for_graph(Stream stream, const std::shared_ptr<const void>& resource) = 0;

  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  /// Copies to or from the host after the work on `stream`, and waits for the copy.
  virtual void copy(void* to, const void* from, std::size_t bytes, Stream stream) = 0;
  /// False if transforms on that stream certainly cannot use this address.
  virtual bool can_reach(const void* address, Stream stream) const = 0;
};

}  // namespace fusefft
