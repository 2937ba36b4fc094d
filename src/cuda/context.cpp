#include "cuda/context.hpp"

#include <map>
#include <mutex>

#include "support/log.hpp"

namespace fusefft::cuda {
namespace {

template <class Action>
struct AtExit {
  Action action;
  ~AtExit() { action(); }  // NOLINT(bugprone-exception-escape): the driver is loaded by now
};

CUcontext current_context() {
  CUcontext handle = nullptr;
  check(driver().cuCtxGetCurrent(&handle), "find the current CUDA context");
  return handle;
}

bool has_primary_context(CUdevice device) {
  unsigned flags = 0;
  int active = 0;
  return driver().cuDevicePrimaryCtxGetState(device, &flags, &active) == CUDA_SUCCESS && active != 0;
}

/// A primary context keeps its handle through cudaDeviceReset, and stays current, but is dead until it is retained
/// again. Asking it anything then fails, and debuggers stop at that. Its device can be asked safely.
class PrimaryContexts {
 public:
  CUcontext retain(CUdevice device) {
    CUcontext handle = nullptr;
    check(driver().cuDevicePrimaryCtxRetain(&handle, device), "start the GPU");
    const std::scoped_lock lock(mutex_);
    devices_[handle] = device;
    return handle;
  }

  /// Holds one reference for as long as it lives.
  CUcontext hold(CUdevice device) {
    if (has_primary_context(device)) {
      const std::scoped_lock lock(mutex_);
      if (const auto found = held_.find(device); found != held_.end()) return found->second;
    }
    CUcontext handle = retain(device);
    const std::scoped_lock lock(mutex_);
    return held_[device] = handle;
  }

  /// None for a context that the program made itself.
  std::optional<CUdevice> device_of(CUcontext handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = devices_.find(handle);
    return found == devices_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::mutex mutex_;
  std::map<CUcontext, CUdevice> devices_;
  std::map<CUdevice, CUcontext> held_;
};

PrimaryContexts& primaries() {
  static auto* const instance = new PrimaryContexts;  // never destroyed: plans may be made at exit
  return *instance;
}

void run_in(CUcontext context, const std::function<void()>& body) {
  check(driver().cuCtxPushCurrent(context), "enter the plan's CUDA context");
  const AtExit pop{[] {
    CUcontext popped = nullptr;
    driver().cuCtxPopCurrent(&popped);
  }};
  body();
}

void run_relaxed(CUcontext context, const std::function<void()>& body) {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  check(driver().cuThreadExchangeStreamCaptureMode(&mode), "relax stream capture");
  const AtExit restore{[&] { driver().cuThreadExchangeStreamCaptureMode(&mode); }};
  run_in(context, body);
}

/// Of the current context.
bool is_partition_of(CUcontext whole) {
  CUcontext regular = nullptr;
  CUgreenCtx green = nullptr;
  return driver().cuStreamGetCtx_v2(CU_STREAM_LEGACY, &regular, &green) == CUDA_SUCCESS && regular == whole;
}

}  // namespace

CUcontext way_into(CUcontext whole) {
  CUcontext current = current_context();
  return current != nullptr && current != whole && is_partition_of(whole) ? current : whole;
}

CUcontext primary_context(int ordinal) {
  CUdevice device = 0;
  if (driver().cuDeviceGet(&device, ordinal) != CUDA_SUCCESS) {
    fail(ErrorCode::no_device, "cannot use GPU {}: there is none. Check nvidia-smi and CUDA_VISIBLE_DEVICES.", ordinal);
  }
  return primaries().hold(device);
}

Context::Context(CUcontext handle) : handle_(handle), primary_of_(primaries().device_of(handle)) {
  check(driver().cuCtxGetId(handle, &id_), "identify the CUDA context");
}

Context Context::for_planning() {
  CUcontext current = current_context();
  if (current == nullptr) return Context(primary_context(0));
  if (const std::optional<CUdevice> known = primaries().device_of(current)) {
    return Context(has_primary_context(*known) ? current : primaries().retain(*known));
  }
  CUdevice device = 0;
  check(driver().cuCtxGetDevice(&device), "find the GPU of the current CUDA context");
  if (has_primary_context(device)) {
    CUcontext primary = primaries().retain(device);  // only to learn its handle
    check(driver().cuDevicePrimaryCtxRelease(device), "release the primary context");
    return Context(is_partition_of(primary) ? primary : current);
  }
  // It is the program's own, or a primary one that was reset before we first saw it.
  unsigned long long id = 0;
  return Context(driver().cuCtxGetId(current, &id) == CUDA_SUCCESS ? current : primaries().retain(device));
}

Context Context::of(CUstream stream) {
  CUcontext handle = nullptr;
  check(driver().cuStreamGetCtx(stream, &handle), "find the context of a stream");
  return Context(handle);
}

bool Context::is_alive() const {
  unsigned long long id = 0;
  return (!primary_of_ || has_primary_context(*primary_of_)) && driver().cuCtxGetId(handle_, &id) == CUDA_SUCCESS &&
         id == id_;
}

void Context::prepare(const std::function<void()>& body) const { run_relaxed(handle_, body); }
void Context::enqueue(const std::function<void()>& body) const { run_relaxed(way_into(handle_), body); }

void Context::release(const std::function<void()>& body) const noexcept {
  try {
    if (is_alive()) prepare(body);
  } catch (const Error& error) {
    log_line("{}", error.what());
  }
}

void Context::execute(const std::function<void()>& body) const {
  if (!is_alive()) {
    fail(ErrorCode::wrong_device, "cannot execute a plan whose CUDA context was destroyed or reset. Plan it again.");
  }
  CUcontext current = current_context();
  if (current == nullptr) return run_in(handle_, body);
  if (current != handle_ && !is_partition_of(handle_)) {
    fail(ErrorCode::wrong_device,
         "cannot execute a plan in another CUDA context than it was made in. Select its GPU first, or plan on this "
         "one.");
  }
  body();
}

}  // namespace fusefft::cuda
