#pragma once

#include <stdexcept>
#include <string>

#include <fusefft/export.hpp>

namespace fusefft {

enum class ErrorCode {
  invalid_argument,    ///< A pointer, layout or name that cannot be right.
  invalid_size,        ///< A length or batch that is negative, zero or past the limits.
  out_of_memory,       ///< On the device. The host throws std::bad_alloc.
  no_work_area,        ///< The plan needs one and has none.
  no_device,           ///< No driver, no GPU, or a GPU that is too old.
  wrong_device,        ///< The current CUDA context is not the plan's.
  missing_dependency,  ///< NVRTC or nvJitLink was not found.
  compile_failed,      ///< NVRTC rejected a kernel.
  link_failed,         ///< nvJitLink could not link a callback.
  device_failed,       ///< A CUDA call failed.
};

/// What every FuseFFT call throws. The text says what was asked, why it cannot work and what to change.
class FUSEFFT_EXPORT Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace fusefft
