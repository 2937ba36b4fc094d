#include "cuda/cuda_device.hpp"

#include <bit>

#include "cuda/cuda_kernel.hpp"
#include "cuda/graphs.hpp"
#include "cuda/images.hpp"
#include "cuda/limits.hpp"
#include "support/shared_cache.hpp"

namespace fusefft::cuda {
namespace {

constexpr int oldest_architecture = 75;

/// How many kernels stay loaded after their plans are gone.
constexpr std::size_t retained_kernels = 512;
constexpr std::size_t retained_partitions = 256;

CUdeviceptr device_pointer(const void* address) { return std::bit_cast<CUdeviceptr>(address); }

class EventFence final : public gpu::Fence {
 public:
  explicit EventFence(const Context& context) : context_(context) {
    context_.prepare([&] { check(driver().cuEventCreate(&event_, CU_EVENT_DISABLE_TIMING), "create an event"); });
  }
  EventFence(const EventFence&) = delete;
  ~EventFence() override {
    context_.release([&] { driver().cuEventDestroy(event_); });
  }

  void pass(Stream stream, const std::function<void()>& enqueue) override {
    const auto fenced = [&] {
      if (is_recorded_) check(driver().cuStreamWaitEvent(stream, event_, 0), "wait for the work area");
      is_recorded_ = true;
      try {
        enqueue();
      } catch (...) {
        driver().cuEventRecord(event_, stream);  // the kernels before the one that failed are queued
        throw;
      }
      check(driver().cuEventRecord(event_, stream), "mark the work area as in use");
    };
    context_.execute(std::ref(fenced));
  }

  bool is_passed() const override {
    CUresult status = CUDA_SUCCESS;
    context_.prepare([&] { status = driver().cuEventQuery(event_); });
    return status == CUDA_SUCCESS;
  }

 private:
  Context context_;
  CUevent event_ = nullptr;
  bool is_recorded_ = false;
};

class CudaDevice final : public gpu::Device {
 public:
  explicit CudaDevice(const Context& context) : context_(context) {
    context_.prepare([&] {
      const CUdevice device = current_device();
      model_ = model_of(device);
      if (model_.architecture < oldest_architecture) {
        fail(ErrorCode::no_device,
             "cannot use {}: it is sm_{}, and the oldest supported is sm_{}. Use a newer GPU or the CPU.", model_.name,
             model_.architecture, oldest_architecture);
      }
      reaches_host_memory_ = attribute(device, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0;
      check(driver().cuStreamCreate(&upload_stream_, CU_STREAM_NON_BLOCKING), "create a stream");
    });
    compiler_ = make_compiler(model_.architecture);
  }

  const planner::GpuModel& model() const override { return model_; }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    CUdeviceptr address = 0;
    making_room([&] {
      context_.prepare([&] { check(driver().cuMemAlloc(&address, bytes), formatted("allocate {} bytes", bytes)); });
    });
    // Drivers wait here for the kernels that are already queued, which a test checks: the manual says only that they
    // may.
    return {std::bit_cast<void*>(address), [context = context_](void* unused) {
              context.release([&] { driver().cuMemFree(device_pointer(unused)); });
            }};
  }

  void when_memory_is_short(std::function<void()> release) override { release_ = std::move(release); }

  std::shared_ptr<const void> upload(const void* host, std::size_t bytes) override {
    const std::shared_ptr<void> memory = allocate(bytes);
    copy(memory.get(), host, bytes, upload_stream_);
    return memory;
  }

  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    context_.enqueue([&] {
      check(driver().cuMemcpyAsync(device_pointer(to), device_pointer(from), bytes, stream), "copy to or from the GPU");
      check(driver().cuStreamSynchronize(stream), "finish a copy to or from the GPU");
    });
  }

  bool can_reach(const void* address) const override {
    if (reaches_host_memory_) return true;
    // Unlike the call for one attribute, this succeeds for an address that CUDA does not know, and gives type 0.
    CUpointer_attribute which = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned type = 0;
    void* result = &type;
    check(driver().cuPointerGetAttributes(1, &which, &result, device_pointer(address)), "look up an address");
    return type != 0;
  }

  std::shared_ptr<gpu::Compiler> compiler() const override { return compiler_; }

  std::shared_ptr<const gpu::Kernel> load(const gpu::KernelSource& source) override {
    const auto make = [&] { return making_room([&] { return load_kernel(context_, source, model_); }); };
    if (source.has_user_code) return owned_kernels_.get(formatted("{} {}", source.owner, source.identity()), make);
    return kernels_.get(source.identity(), make);
  }

  std::unique_ptr<gpu::Fence> make_fence() override { return std::make_unique<EventFence>(context_); }

  Graph graph_on(Stream stream) const override {
    Graph graph;
    if (stream != nullptr) context_.execute([&] { graph = captured_graph(stream); });
    return graph;
  }

  int cluster_blocks_on(Stream stream) override {
    CUcontext owner = nullptr;
    context_.execute([&] { check(driver().cuStreamGetCtx(stream, &owner), "use the stream"); });
    if (owner == context_.handle()) return model_.cluster_blocks;
    const Context partition = Context::of(stream);
    return *partition_clusters_.get(std::to_string(partition.id()), [&] {
      const auto blocks = std::make_shared<int>();
      partition.prepare([&] { *blocks = most_cluster_blocks(current_device()); });
      return blocks;
    });
  }

  void submit(const std::function<void()>& launches) const override { context_.execute(launches); }

  void run_now(const std::function<void(Stream)>& launches) override {
    context_.prepare([&] {
      launches(upload_stream_);
      check(driver().cuStreamSynchronize(upload_stream_), "build a table on the GPU");
    });
  }

 private:
  /// What is kept only to make later plans quicker must not be why this one fails.
  template <class Attempt>
  std::invoke_result_t<Attempt> making_room(const Attempt& attempt) {
    try {
      return attempt();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) throw;
    }
    if (release_) release_();
    kernels_.forget();
    return attempt();
  }

  Context context_;
  planner::GpuModel model_;
  std::shared_ptr<gpu::Compiler> compiler_;
  bool reaches_host_memory_ = false;
  CUstream upload_stream_ = nullptr;  ///< Lives as long as the context.
  SharedCache<const gpu::Kernel> kernels_{retained_kernels};
  SharedCache<const gpu::Kernel> owned_kernels_;
  SharedCache<int> partition_clusters_{retained_partitions};
  std::function<void()> release_;
};

}  // namespace

std::unique_ptr<gpu::Device> make_device(const Context& context) { return std::make_unique<CudaDevice>(context); }

}  // namespace fusefft::cuda
