// Scratch memory that is right however executions overlap: on threads, on streams, in graphs and in their branches.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "gpu/device.hpp"
#include "problem/backend.hpp"
#include "support/shared_cache.hpp"

namespace fusefft::gpu {

/// All the work areas of one device, and whatever else its graphs use.
class WorkAreas {
 public:
  explicit WorkAreas(Device& device) : device_(device) {}

  /// Executions on streams take turns in it. A graph cannot wait for work outside it, so it gets one of its own.
  std::shared_ptr<WorkArea> make_own(std::size_t bytes);
  /// The same for all plans that need about as much. It grows, up to a bound, so that streams need not take turns.
  std::shared_ptr<WorkArea> find_shared(std::size_t bytes);

  void keep_for(const Graph& graph, std::shared_ptr<const void> resource);
  /// Frees what only destroyed graphs used. That waits for the GPU, so executions do not call it.
  void release_unused();

 private:
  class Pool;

  struct Kept {
    std::weak_ptr<const void> graph;
    std::shared_ptr<const void> resource;
  };

  Device& device_;
  SharedCache<WorkArea> shared_;
  std::mutex mutex_;
  std::vector<Kept> kept_;
};

}  // namespace fusefft::gpu
