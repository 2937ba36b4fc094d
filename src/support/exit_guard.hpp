// NVRTC and nvJitLink crash if their static objects are destroyed while another thread is inside them.
#pragma once

#include <atomic>
#include <thread>

namespace fusefft {

/// While one lives, the process waits before it destroys those objects. Hold one to load or to call either library.
class ExitGuard {
 public:
  /// @throws Error  If those objects are gone, or another thread is ending the process.
  ExitGuard();
  ExitGuard(const ExitGuard&) = delete;
  ~ExitGuard();

  static inline std::atomic<std::thread::id> exiting_thread;
  static inline std::atomic<bool> are_compilers_gone;
};

}  // namespace fusefft
