#include "api/backends.hpp"

#include <fusefft/error.hpp>

#include "cpu/cpu_backend.hpp"
#include "cuda/cuda_backend.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"

namespace fusefft {
namespace {

thread_local const std::shared_ptr<Backend>* scoped_backend = nullptr;

}  // namespace

void require_gpu() { cuda::describe_driver(); }

std::weak_ptr<const void> graph_lifetime(Stream stream) { return cuda::graph_on(stream); }

GpuScope::GpuScope(int ordinal) { cuda::enter_gpu(ordinal); }
GpuScope::~GpuScope() { cuda::leave_gpu(); }

Device default_device() {
  // Decided once, so that a plan and its buffers agree.
  static const Device device = [] {
    try {
      cuda::describe_gpu();
      return Device::cuda;
    } catch (const Error& error) {
      // A GPU that is there but failing, say for lack of memory, is an error and not a reason to run slowly.
      if (error.code() != ErrorCode::no_device) throw;
      log_line("the default device is the CPU: {}", error.what());
      return Device::cpu;
    }
  }();
  return device;
}

Effort resolve(Effort effort) {
  if (effort != Effort::automatic) return effort;
  const std::string name = environment("FUSEFFT_EFFORT");
  if (name.empty() || name == "automatic") return Effort::automatic;
  if (name == "tuned") return Effort::tuned;
  if (name == "quick") return Effort::quick;
  fail(ErrorCode::invalid_argument, "cannot plan: FUSEFFT_EFFORT is \"{:.40}\". Set it to automatic, tuned or quick.",
       name);
}

std::shared_ptr<Backend> backend_for(Device device, int threads) {
  if (scoped_backend != nullptr) return *scoped_backend;
  return resolve(device) == Device::cpu ? cpu::make_backend(threads) : cuda::current_backend();
}

BackendScope::BackendScope(std::shared_ptr<Backend> backend) : backend_(std::move(backend)) {
  scoped_backend = &backend_;
}
BackendScope::~BackendScope() { scoped_backend = nullptr; }

}  // namespace fusefft
