#pragma once

#include <functional>
#include <optional>

#include "cuda/driver.hpp"

namespace fusefft::cuda {

/// Starts it if need be.
CUcontext primary_context(int ordinal);

/// The current context if it is a green one, a partition, of `whole`. Otherwise `whole`. The two share memory and
/// kernels, but each has default streams of its own.
CUcontext way_into(CUcontext whole);

/// A CUDA context, told apart by its id from a later one at the same address, as cudaDeviceReset makes.
class Context {
 public:
  /// The calling thread's, or else the primary context of GPU 0. For a partition, it is the whole.
  static Context for_planning();

  /// That of a stream. For a default stream, the current one.
  static Context of(CUstream stream);

  unsigned long long id() const { return id_; }
  CUcontext handle() const { return handle_; }

  /// For planning: runs `body` with this context current, and so that it does not disturb a graph capture.
  void prepare(const std::function<void()>& body) const;

  /// The same for work on a stream of the caller's, which leaves a partition of this context current.
  void enqueue(const std::function<void()>& body) const;

  /// As `prepare`, for destructors. It does nothing once the context, and with it every resource, is gone.
  void release(const std::function<void()>& body) const noexcept;

  /// For execution: makes this context current for `body` if none is.
  /// @throws Error  If another one is, unless that is a partition of this one.
  void execute(const std::function<void()>& body) const;

 private:
  explicit Context(CUcontext handle);

  bool is_alive() const;

  CUcontext handle_;
  std::optional<CUdevice> primary_of_;
  unsigned long long id_ = 0;
};

}  // namespace fusefft::cuda
