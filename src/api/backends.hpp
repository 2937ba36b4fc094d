#pragma once

#include <memory>

#include <fusefft/device.hpp>

#include "problem/backend.hpp"

namespace fusefft {

/// `cuda` or `cpu`.
inline Device resolve(Device device) { return device == Device::automatic ? default_device() : device; }

/// `tuned` or `quick`.
Effort resolve(Effort effort);

/// @throws Error  If the device cannot be used.
std::shared_ptr<Backend> backend_for(Device device, int threads = 0);

/// For tests. While it lives, this thread's plans and buffers use that back end, which must be of the device that they
/// name.
class BackendScope {
 public:
  explicit BackendScope(std::shared_ptr<Backend> backend);
  BackendScope(const BackendScope&) = delete;
  ~BackendScope();

 private:
  std::shared_ptr<Backend> backend_;
};

}  // namespace fusefft
