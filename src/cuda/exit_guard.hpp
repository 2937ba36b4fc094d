// NVRTC and nvJitLink crash if their static objects are destroyed while another thread is inside them.
#pragma once

namespace fusefft::cuda {

/// While one lives, the process waits before it destroys those objects. Hold one to load or to call either library.
class ExitGuard {
 public:
  /// @throws Error  If the process is exiting.
  ExitGuard();
  ExitGuard(const ExitGuard&) = delete;
  ~ExitGuard();
};

bool is_exiting();

}  // namespace fusefft::cuda
