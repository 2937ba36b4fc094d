// A libcuda.so.1 of one H100 whose memory is the host's and whose kernels do nothing, and never finish.
#include "mock_driver.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

/// For each sequence of work, how much of it is known to come first. A capture starts a new sequence.
using Clock = std::map<int, int>;

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
struct CUctx_st {
  int cluster_blocks = 16;
};

struct CUuserObject_st {
  void* pointer;
  CUhostFn destroy;
};

struct CUgraph_st {
  cuuint64_t id = 0;
  std::vector<CUstream> streams = {};
  std::vector<CUuserObject> objects = {};
  std::set<std::uintptr_t> uses = {};
  bool is_intact = true;
};

struct CUstream_st {
  CUcontext context = nullptr;
  int sequence = 0;
  Clock clock = {};
  CUgraph graph = nullptr;
};

struct CUevent_st {
  Clock clock;
  CUgraph graph = nullptr;
};
// NOLINTEND(readability-identifier-naming)

namespace {

CUctx_st primary;
thread_local std::vector<CUcontext> stack;
thread_local bool was_general = false;
std::atomic<bool> is_watched = false;

struct Books {
  struct Use {
    int sequence;
    int time;
    CUgraph graph;
  };

  std::mutex mutex;
  int numbers = 0;
  int races = 0;
  int modules = 0;
  int loads_by_other_threads = 0;
  std::size_t allocated = 0;
  std::size_t capacity = std::size_t{80} << 30;
  std::map<std::uintptr_t, std::size_t> allocations;
  std::map<std::uintptr_t, Use> last_uses;
  std::set<CUgraph> graphs;
  CUstream_st legacy;

  CUstream_st& at(CUstream stream) { return stream == nullptr || stream == CU_STREAM_LEGACY ? legacy : *stream; }

  void start_sequence(CUstream_st& stream, CUgraph graph) {
    stream = {.context = stream.context, .sequence = ++numbers, .graph = graph};
    if (graph != nullptr) graph->streams.push_back(&stream);
  }

  void forget(std::uintptr_t first, std::uintptr_t end) {
    last_uses.erase(last_uses.lower_bound(first), last_uses.lower_bound(end));
    for (CUgraph graph : graphs) graph->is_intact &= graph->uses.lower_bound(first) == graph->uses.lower_bound(end);
  }
};

Books& books = *new Books;  // never destroyed: plans are freed at exit

CUresult note(const auto& entry) {
  if (!is_watched) return CUDA_SUCCESS;
  const std::scoped_lock lock(books.mutex);
  entry();
  return CUDA_SUCCESS;
}

template <class Value>
CUresult answer(Value* place, std::type_identity_t<Value> value) {
  *place = std::move(value);
  return CUDA_SUCCESS;
}

CUcontext current() { return stack.empty() ? nullptr : stack.back(); }
CUcontext context_of(CUstream stream) { return &books.at(stream) == &books.legacy ? current() : stream->context; }

}  // namespace

namespace fusefft::mock {

void watch() { is_watched = true; }
bool last_launch_was_general() { return was_general; }
int races() { return books.races; }
bool is_intact(CUgraph graph) { return graph->is_intact && !graph->uses.empty(); }
int loads_by_other_threads() { return books.loads_by_other_threads; }
int loaded_modules() { return books.modules; }
std::size_t allocated_bytes() { return books.allocated; }
void set_free_bytes(std::size_t bytes) { books.capacity = books.allocated + bytes; }
CUcontext make_partition(int cluster_blocks) { return new CUctx_st{cluster_blocks}; }

}  // namespace fusefft::mock

// NOLINTBEGIN(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int* version) { return answer(version, CUDA_VERSION); }
CUresult cuGetErrorName(CUresult, const char** name) { return answer(name, "mock"); }
CUresult cuGetErrorString(CUresult, const char** text) { return answer(text, "mock"); }
CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return ordinal == 0 ? answer(device, 0) : CUDA_ERROR_INVALID_DEVICE;
}
CUresult cuDeviceGetName(char* name, int, CUdevice) { return answer(name, '\0'); }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice) {
  static const std::map<CUdevice_attribute, int> limits{
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 132},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 227 << 10},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 228 << 10},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 2048},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 32},
      {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 2},
      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1980000},
      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 2619000},
      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 5120},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 50 << 20},
      {CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, 1}};
  return answer(value, limits.contains(which) ? limits.at(which) : 0);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) { return answer(context, &primary); }
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxGetState(CUdevice, unsigned*, int* active) { return answer(active, 1); }
CUresult cuDeviceCanAccessPeer(int*, CUdevice, CUdevice) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuCtxEnablePeerAccess(CUcontext, unsigned) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuCtxGetCurrent(CUcontext* context) { return answer(context, current()); }
CUresult cuCtxGetDevice(CUdevice* device) { return answer(device, 0); }
CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return answer(id, std::bit_cast<std::uintptr_t>(context));
}

CUresult cuCtxPushCurrent(CUcontext context) {
  stack.push_back(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext*) {
  stack.pop_back();
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  if (is_watched && books.allocated + bytes > books.capacity) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = std::bit_cast<CUdeviceptr>(std::malloc(bytes));
  return note([&] { books.allocated += books.allocations[*address] = bytes; });
}

CUresult cuMemFree(CUdeviceptr address) {
  note([&] {
    books.forget(address, address + books.allocations[address]);
    books.allocated -= books.allocations.extract(address).mapped();
  });
  std::free(std::bit_cast<void*>(address));
  return CUDA_SUCCESS;
}

CUresult cuMemAllocHost(void** address, size_t bytes) { return answer(address, std::malloc(bytes)); }
CUresult cuMemFreeHost(void* address) { return cuMemFree(std::bit_cast<CUdeviceptr>(address)); }
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D*, CUstream) { return CUDA_ERROR_NOT_SUPPORTED; }

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
  std::memcpy(std::bit_cast<void*>(to), std::bit_cast<void*>(from), bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemsetD32Async(CUdeviceptr address, unsigned value, size_t, CUstream handle) {
  note([&] {
    CUstream_st& stream = books.at(handle);
    const auto last = books.last_uses.find(address);
    if (last != books.last_uses.end() && stream.clock[last->second.sequence] < last->second.time) ++books.races;
    books.last_uses[address] = {stream.sequence, ++stream.clock[stream.sequence], stream.graph};
    if (stream.graph != nullptr) stream.graph->uses.insert(address);
  });
  return answer(std::bit_cast<unsigned*>(address), value);
}

CUresult cuPointerGetAttributes(unsigned, CUpointer_attribute*, void** results, CUdeviceptr address) {
  bool is_known = true;
  note([&] {
    const auto after = books.allocations.upper_bound(address);
    is_known = after != books.allocations.begin() && address - std::prev(after)->first < std::prev(after)->second;
  });
  return answer(static_cast<unsigned*>(*results), is_known ? CU_MEMORYTYPE_DEVICE : 0);
}

CUresult cuStreamCreate(CUstream* stream, unsigned) {
  *stream = new CUstream_st{.context = current()};
  return note([&] { books.start_sequence(**stream, nullptr); });
}

CUresult cuStreamDestroy(CUstream stream) {
  delete stream;
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream) { return CUDA_SUCCESS; }
CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) { return answer(context, context_of(stream)); }
CUresult cuStreamGetCtx_v2(CUstream, CUcontext* context, CUgreenCtx*) { return answer(context, &primary); }
CUresult cuEventCreate(CUevent* event, unsigned) { return answer(event, new CUevent_st); }
CUresult cuEventQuery(CUevent event) { return event->clock.empty() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY; }

CUresult cuEventDestroy(CUevent event) {
  delete event;
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return answer(event, {books.at(stream).clock, books.at(stream).graph});
}

CUresult cuStreamWaitEvent(CUstream handle, CUevent event, unsigned) {
  CUstream_st& stream = books.at(handle);
  if (stream.graph != nullptr && stream.graph != event->graph) return CUDA_ERROR_STREAM_CAPTURE_ISOLATION;
  return note([&] {
    if (stream.graph != event->graph) books.start_sequence(stream, event->graph);
    for (const auto& [sequence, time] : event->clock) stream.clock[sequence] = std::max(stream.clock[sequence], time);
  });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode*) { return CUDA_SUCCESS; }

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  return note([&] {
    books.start_sequence(*stream,
                         *books.graphs.insert(new CUgraph_st{.id = static_cast<cuuint64_t>(++books.numbers)}).first);
  });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  *graph = stream->graph;
  return note([&] {
    for (CUstream member : std::exchange((*graph)->streams, {})) books.start_sequence(*member, nullptr);
  });
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
                                const CUgraphNode**, const CUgraphEdgeData**, size_t*) {
  *graph = books.at(stream).graph;
  if (*graph != nullptr) *id = (*graph)->id;
  return answer(status, *graph != nullptr ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuUserObjectCreate(CUuserObject* object, void* pointer, CUhostFn destroy, unsigned, unsigned) {
  return answer(object, new CUuserObject_st{pointer, destroy});
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned, unsigned) {
  return note([&] { graph->objects.push_back(object); });
}

CUresult cuGraphDestroy(CUgraph graph) {
  return note([&] {
    for (CUuserObject object : graph->objects) {
      object->destroy(object->pointer);
      delete object;
    }
    std::erase_if(books.last_uses, [&](const auto& use) { return use.second.graph == graph; });
    books.graphs.erase(graph);
    delete graph;
  });
}

CUresult cuModuleLoadData(CUmodule* module, const void*) {
  *module = static_cast<CUmodule>(std::malloc(1));
  return note([] {
    ++books.modules;
    if (gettid() != getpid()) ++books.loads_by_other_threads;
  });
}

CUresult cuModuleUnload(CUmodule module) {
  note([&] {
    --books.modules;
    books.forget(std::bit_cast<std::uintptr_t>(module), std::bit_cast<std::uintptr_t>(module) + 1);
  });
  std::free(module);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  *reinterpret_cast<bool*>(module) = std::string_view(name).starts_with("fusefft_general");
  return answer(function, reinterpret_cast<CUfunction>(module));
}

CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) { return CUDA_SUCCESS; }

CUresult cuOccupancyMaxPotentialClusterSize(int* blocks, CUfunction, const CUlaunchConfig*) {
  return answer(blocks, current()->cluster_blocks);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void**, void**) {
  was_general = *reinterpret_cast<bool*>(function);
  for (const CUlaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION &&
        std::cmp_greater(attribute.value.clusterDim.x, context_of(config->hStream)->cluster_blocks)) {
      return CUDA_ERROR_INVALID_CLUSTER_SIZE;
    }
  }
  return note([&] {
    if (CUgraph graph = books.at(config->hStream).graph) graph->uses.insert(std::bit_cast<std::uintptr_t>(function));
  });
}
// NOLINTEND(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
