#include "cuda/graphs.hpp"

#include <map>
#include <mutex>

#include "cuda/driver.hpp"

namespace fusefft::cuda {
namespace {

/// Makes the graph an owner of the result. CUDA lets go on a thread of its own, where nothing may be freed on the GPU.
Graph attach_to(CUgraph graph) {
  const Graph token = std::make_shared<char>();
  auto owner = std::make_unique<Graph>(token);
  const auto let_go = [](void* held) { delete static_cast<Graph*>(held); };
  CUuserObject object = nullptr;
  check(driver().cuUserObjectCreate(&object, owner.get(), let_go, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC),
        "tie memory to a graph");
  owner.release();  // NOLINT(bugprone-unused-return-value): the object has it now
  // If a graph takes no objects, this one is never destroyed, which costs only memory.
  driver().cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
  return token;
}

}  // namespace

Graph captured_graph(Stream stream) {
  struct Captures {
    std::mutex mutex;
    std::map<cuuint64_t, std::weak_ptr<const void>> graphs;
  };
  static auto* const captures = new Captures;  // never destroyed: plans may run at exit

  if (stream == nullptr || stream == CU_STREAM_LEGACY) return nullptr;  // it cannot be captured
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  cuuint64_t id = 0;
  CUgraph graph = nullptr;
  check(driver().cuStreamGetCaptureInfo(stream, &status, &id, &graph, nullptr, nullptr, nullptr), "use the stream");
  if (status == CU_STREAM_CAPTURE_STATUS_NONE) return nullptr;
  if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE) check(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, "use the stream");

  const std::scoped_lock lock(captures->mutex);
  if (Graph known = captures->graphs[id].lock()) return known;
  std::erase_if(captures->graphs, [](const auto& entry) { return entry.second.expired(); });
  Graph made = attach_to(graph);
  captures->graphs[id] = made;
  return made;
}

}  // namespace fusefft::cuda
