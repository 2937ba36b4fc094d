#include "api/backends.hpp"

#include "cpu/cpu_backend.hpp"
#include "support/fail.hpp"

namespace fusefft {

Device default_device() { return Device::cpu; }

std::shared_ptr<Backend> backend_for(Device device) {
  if (resolve(device) == Device::cpu) return cpu::make_backend();
  fail(ErrorCode::no_device, "cannot use the GPU: the CUDA driver was not found.");
}

}  // namespace fusefft
