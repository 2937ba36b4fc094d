#pragma once

#include <memory>

#include <fusefft/export.hpp>

struct CUstream_st;

namespace fusefft {

enum class Device {
  automatic,  ///< `cuda` where a GPU can be used, otherwise `cpu`.
  cuda,       ///< The GPU of the current CUDA context, or GPU 0 if there is none. Never falls back to the CPU.
  cpu,
};

/// Whether a plan for the GPU waits for kernels that are made for it. Results have the same bits whichever it is.
enum class Effort {
  /// Runs at once on general kernels, and gets its own in the background once it has run enough. With code of yours it
  /// is `tuned`. The environment variable FUSEFFT_EFFORT can name another effort in its place.
  automatic,
  tuned,  ///< Waits for them, unless they are cached. Without NVRTC, `quick`.
  quick,  ///< Never compiles, and so takes no code of yours.
};

/// The same type as `cudaStream_t` and `CUstream`. Null is the legacy default stream. The CPU ignores it.
using Stream = CUstream_st*;

/// Expires once the CUDA graph that `stream` is capturing is destroyed, with all its copies and launches. It tells for
/// how long to keep memory that the captured work uses. If the stream is not capturing, it has expired already.
FUSEFFT_EXPORT std::weak_ptr<const void> graph_lifetime(Stream stream);

/// Creates no CUDA context.
/// @throws Error  If there is no driver or no GPU.
FUSEFFT_EXPORT void require_gpu();

/// What `Device::automatic` means on this machine.
FUSEFFT_EXPORT Device default_device();

/// What `Options::threads` of 0 means now: the count of the process's OpenMP if it has one, or else OMP_NUM_THREADS, or
/// else one for each processor that the process may use.
FUSEFFT_EXPORT int default_threads();

/// While it lives, this thread plans, allocates and executes in the primary context of one GPU.
class FUSEFFT_EXPORT GpuScope {
 public:
  /// @param ordinal  As for `cudaSetDevice`.
  /// @throws Error  If there is no such GPU.
  explicit GpuScope(int ordinal);
  GpuScope(const GpuScope&) = delete;
  GpuScope& operator=(const GpuScope&) = delete;
  ~GpuScope();
};

}  // namespace fusefft
