#include "cuda/context.hpp"

#include "support/log.hpp"

namespace fusefft::cuda {
namespace {

template <class Action>
struct AtExit {
  Action action;
  ~AtExit() { action(); }
};
template <class Action>
AtExit(Action) -> AtExit<Action>;

CUcontext current_context() {
  CUcontext handle = nullptr;
  check(driver().cuCtxGetCurrent(&handle), "find the current CUDA context");
  return handle;
}

/// After cudaDeviceReset a thread's primary context stays current but is dead until it is retained again.
CUcontext primary_context(CUdevice device) {
  CUcontext handle = nullptr;
  check(driver().cuDevicePrimaryCtxRetain(&handle, device), "start the GPU");
  return handle;
}

}  // namespace

Context::Context(CUcontext handle) : handle_(handle) { check(driver().cuCtxGetId(handle, &id_), "identify the CUDA context"); }

Context Context::for_planning() {
  CUdevice device = 0;
  if (CUcontext current = current_context(); current != nullptr) {
    unsigned long long id = 0;
    if (driver().cuCtxGetId(current, &id) == CUDA_SUCCESS) return Context(current);
    check(driver().cuCtxGetDevice(&device), "plan in the current CUDA context, which was destroyed");
  } else {
    check(driver().cuDeviceGet(&device, 0), "find GPU 0");
  }
  return Context(primary_context(device));
}

bool Context::is_alive() const {
  unsigned long long id = 0;
  return driver().cuCtxGetId(handle_, &id) == CUDA_SUCCESS && id == id_;
}

void Context::push_for(const std::function<void()>& body) const {
  check(driver().cuCtxPushCurrent(handle_), "enter the plan's CUDA context");
  const AtExit pop{[] {
    CUcontext popped = nullptr;
    driver().cuCtxPopCurrent(&popped);
  }};
  body();
}

void Context::prepare(const std::function<void()>& body) const {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  check(driver().cuThreadExchangeStreamCaptureMode(&mode), "relax stream capture");
  const AtExit restore{[&] { driver().cuThreadExchangeStreamCaptureMode(&mode); }};
  push_for(body);
}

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
  if (current == nullptr) return push_for(body);
  if (current != handle_) {
    fail(ErrorCode::wrong_device,
         "cannot execute a plan in another CUDA context than it was made in. Select its GPU first, or plan on this one.");
  }
  body();
}

}  // namespace fusefft::cuda
