#include "cuda/cuda_device.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "cuda/images.hpp"
#include "support/shared_cache.hpp"

namespace fusefft::cuda {
namespace {

constexpr int oldest_architecture = 75;

/// How many kernels stay loaded after their plans are gone.
constexpr std::size_t retained_kernels = 512;

CUdeviceptr device_pointer(const void* address) { return std::bit_cast<CUdeviceptr>(address); }

int attribute(CUdevice device, CUdevice_attribute which) {
  int value = 0;
  check(driver().cuDeviceGetAttribute(&value, which, device), "read the GPU's limits");
  return value;
}

planner::GpuModel model_of(CUdevice device) {
  std::array<char, 256> name{};
  check(driver().cuDeviceGetName(name.data(), name.size(), device), "read the GPU's name");
  // Two transfers a cycle; the clock is in kilohertz and the bus in bits.
  const long peak = 2L * attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                    attribute(device, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
  return {
      .name = name.data(),
      .architecture = 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                      attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
      .multiprocessors = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .shared_bytes_per_block = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .shared_bytes_per_multiprocessor = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
      .threads_per_multiprocessor = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
      .blocks_per_multiprocessor = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
      .double_slowdown = attribute(device, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO),
      .megahertz = std::max(1, attribute(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000),
      .gigabytes_per_second = std::max(1, static_cast<int>(peak / 1000000))};
}

class CudaKernel final : public gpu::Kernel {
 public:
  CudaKernel(const Context& context, const gpu::KernelSource& source, const planner::GpuModel& gpu)
      : threads_(source.threads), can_start_early_(gpu.architecture >= 90 && source.imports.empty()) {
    const std::string image = image_of(source, gpu.architecture);
    const int wanted = source.resident_blocks * (source.shared_bytes + planner::reserved_shared_bytes);
    const int percent = std::min(100, 100 * wanted / gpu.shared_bytes_per_multiprocessor);
    context.prepare([&] {
      CUmodule loaded = nullptr;
      check(driver().cuModuleLoadData(&loaded, image.data()), "load a kernel");
      module_ = {loaded, [context](CUmodule unused) { context.release([&] { driver().cuModuleUnload(unused); }); }};
      check(driver().cuModuleGetFunction(&function_, loaded, source.name.c_str()), "load a kernel");
      check(driver().cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                        source.shared_bytes + source.callback_shared_bytes),
            "give a kernel its shared memory");
      // The driver rounds this up to a size that the GPU has. The rest stays L1 cache, as the planner assumed.
      check(driver().cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, percent),
            "give a kernel its shared memory");
    });
  }

  void launch(const gpu::Launch& launch, const void* argument) const override {
    CUlaunchAttribute early_start{.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, .pad = {}, .value = {}};
    early_start.value.programmaticStreamSerializationAllowed = 1;
    const CUlaunchConfig config{.gridDimX = launch.blocks,
                                .gridDimY = 1,
                                .gridDimZ = 1,
                                .blockDimX = threads_,
                                .blockDimY = 1,
                                .blockDimZ = 1,
                                .sharedMemBytes = static_cast<unsigned>(launch.shared_bytes),
                                .hStream = launch.stream,
                                .attrs = &early_start,
                                .numAttrs = can_start_early_ ? 1U : 0U};
    void* arguments = const_cast<void*>(argument);
    check(driver().cuLaunchKernelEx(&config, function_, &arguments, nullptr), "launch a kernel");
  }

 private:
  unsigned threads_;
  /// See `wait_for_previous_kernel`. The compiler may move a callback's read-only loads ahead of that wait.
  bool can_start_early_;
  std::shared_ptr<CUmod_st> module_;
  CUfunction function_ = nullptr;
};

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
      CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
      check(driver().cuStreamIsCapturing(stream, &status), "use the stream");
      // A graph cannot wait for work outside it, and runs at a time of its owner's choosing.
      if (status != CU_STREAM_CAPTURE_STATUS_NONE) return enqueue();
      check(driver().cuStreamWaitEvent(stream, event_, 0), "wait for the work area");
      enqueue();
      check(driver().cuEventRecord(event_, stream), "mark the work area as in use");
    };
    context_.execute(std::ref(fenced));
  }

 private:
  Context context_;
  CUevent event_ = nullptr;
};

class CudaDevice final : public gpu::Device {
 public:
  explicit CudaDevice(const Context& context) : context_(context) {
    context_.prepare([&] {
      CUdevice device = 0;
      check(driver().cuCtxGetDevice(&device), "find the context's GPU");
      model_ = model_of(device);
      if (model_.architecture < oldest_architecture) {
        fail(ErrorCode::no_device,
             "cannot use {}: it is sm_{}, and the oldest supported is sm_{}. Use a newer GPU or the CPU.", model_.name,
             model_.architecture, oldest_architecture);
      }
      reaches_host_memory_ = attribute(device, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0;
      check(driver().cuStreamCreate(&upload_stream_, CU_STREAM_NON_BLOCKING), "create a stream");
    });
  }

  const planner::GpuModel& model() const override { return model_; }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    CUdeviceptr address = 0;
    context_.prepare([&] { check(driver().cuMemAlloc(&address, bytes), fmt::format("allocate {} bytes", bytes)); });
    // Freeing waits for the kernels that are already queued.
    return {std::bit_cast<void*>(address), [context = context_](void* unused) {
              context.release([&] { driver().cuMemFree(device_pointer(unused)); });
            }};
  }

  std::shared_ptr<const void> upload(const void* host, std::size_t bytes) override {
    const std::shared_ptr<void> memory = allocate(bytes);
    copy(memory.get(), host, bytes, upload_stream_);
    return memory;
  }

  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    context_.prepare([&] {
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

  std::shared_ptr<const gpu::Kernel> compile(const gpu::KernelSource& source) override {
    return kernels_.get(source.identity(), [&] { return std::make_shared<CudaKernel>(context_, source, model_); });
  }

  std::unique_ptr<gpu::Fence> make_fence() override { return std::make_unique<EventFence>(context_); }

  void submit(const std::function<void()>& launches) const override { context_.execute(launches); }

 private:
  Context context_;
  planner::GpuModel model_;
  bool reaches_host_memory_ = false;
  CUstream upload_stream_ = nullptr;  ///< Lives as long as the context.
  SharedCache<const gpu::Kernel> kernels_{retained_kernels};
};

}  // namespace

std::unique_ptr<gpu::Device> make_device(const Context& context) { return std::make_unique<CudaDevice>(context); }

}  // namespace fusefft::cuda
