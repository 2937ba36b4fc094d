#include "cuda/cuda_queue.hpp"

#include <bit>

#include "cuda/limits.hpp"
#include "problem/transform.hpp"

namespace fusefft::cuda {
namespace {

using Event = std::unique_ptr<CUevent_st, decltype(Driver::cuEventDestroy)>;

/// An event must be of its stream's context. It may be destroyed while streams still wait for it.
Event mark(Stream stream) {
  CUevent created = nullptr;
  check(driver().cuEventCreate(&created, CU_EVENT_DISABLE_TIMING), "create an event");
  Event event(created, driver().cuEventDestroy);
  check(driver().cuEventRecord(created, stream), "mark the work on a stream");
  return event;
}

class CudaQueue final : public Queue {
 public:
  explicit CudaQueue(const Context& context) : context_(context) {
    context_.prepare([&] {
      longest_pitch_ = attribute(current_device(), CU_DEVICE_ATTRIBUTE_MAX_PITCH);
      check(driver().cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "create a stream");
    });
  }
  CudaQueue(const CudaQueue&) = delete;
  ~CudaQueue() override {
    context_.release([&] {
      driver().cuStreamSynchronize(stream_);
      driver().cuStreamDestroy(stream_);
    });
  }

  Stream stream() const override { return stream_; }

  void copy(std::byte* to, const std::byte* from, const Block& block) override {
    const Axis& rows = block.loops.front();
    const bool takes_rows = rows.length > 1 && std::max(rows.input_stride, rows.output_stride) <= longest_pitch_;
    const auto copy_one = [&](std::int64_t source, std::int64_t target) {
      CUDA_MEMCPY2D plane{};
      plane.srcMemoryType = plane.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
      plane.srcDevice = std::bit_cast<CUdeviceptr>(from + source);
      plane.dstDevice = std::bit_cast<CUdeviceptr>(to + target);
      plane.srcPitch = rows.input_stride;
      plane.dstPitch = rows.output_stride;
      plane.WidthInBytes = block.run_bytes;
      plane.Height = rows.length;
      check(takes_rows ? driver().cuMemcpy2DAsync(&plane, stream_)
                       : driver().cuMemcpyAsync(plane.dstDevice, plane.srcDevice, block.run_bytes, stream_),
            "copy a part of an array");
    };
    context_.prepare([&] {
      for_each_offset(std::span(block.loops).subspan(takes_rows ? 1 : 0), copy_one, block.from_offset, block.to_offset);
    });
  }

  void follow(Stream other) override { order(other, stream_); }
  void lead(Stream other) override { order(stream_, other); }
  void finish() override {
    context_.prepare([&] { check(driver().cuStreamSynchronize(stream_), "finish the work on a GPU"); });
  }
  void select_for(const std::function<void()>& body) override { context_.prepare(body); }

  std::shared_ptr<void> allocate_on_host(std::size_t bytes) override {
    void* memory = nullptr;
    context_.prepare(
        [&] { check(driver().cuMemAllocHost(&memory, bytes), formatted("pin {} bytes of the host's", bytes)); });
    return {memory, [context = context_](void* unused) { context.release([&] { driver().cuMemFreeHost(unused); }); }};
  }

 private:
  void order(Stream before, Stream after) const {
    context_.prepare([&] {
      Context::of(before).prepare([&] {
        const Event event = mark(before);
        context_.prepare([&] { check(driver().cuStreamWaitEvent(after, event.get(), 0), "wait for another stream"); });
      });
    });
  }

  Context context_;
  CUstream stream_ = nullptr;
  std::int64_t longest_pitch_ = 0;
};

}  // namespace

std::unique_ptr<Queue> make_queue(const Context& context) { return std::make_unique<CudaQueue>(context); }

void open_peer(int ordinal) {
  CUdevice peer = 0;
  int is_possible = 0;
  check(driver().cuDeviceGet(&peer, ordinal), "find a GPU");
  if (peer != current_device())
    check(driver().cuDeviceCanAccessPeer(&is_possible, current_device(), peer), "ask about a GPU's peers");
  // It may be open already, or the card may have no room for another peer.
  if (is_possible != 0) driver().cuCtxEnablePeerAccess(primary_context(ordinal), 0);
}

}  // namespace fusefft::cuda
