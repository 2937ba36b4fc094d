// From exceptions to cuFFT's status codes. No exception may cross the C interface.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <cufftXt.h>

#include "support/text.hpp"

namespace fusefft::cufft {

/// A call that breaks a rule of cuFFT's, and the status that cuFFT has for it.
struct Refusal : std::runtime_error {
  Refusal(cufftResult code, const std::string& reason) : std::runtime_error(reason), status(code) {}

  cufftResult status;
};

template <class... Values>
[[noreturn]] void refuse(cufftResult status, std::format_string<const Values&...> reason, const Values&... values) {
  throw Refusal(status, formatted(reason, values...));
}

/// What a pointer argument points to.
template <class Value>
Value& required(Value* pointer, const char* name) {
  if (pointer == nullptr) refuse(CUFFT_INVALID_VALUE, "the argument {} is a null pointer.", name);
  return *pointer;
}

/// Keeps and logs the text of the exception that is being handled, and returns its status.
/// @param device_failure  The status for a CUDA call that failed.
cufftResult report_failure(const char* function, cufftResult device_failure) noexcept;

template <class Body>
cufftResult status_of(const char* function, const Body& body,
                      cufftResult device_failure = CUFFT_INTERNAL_ERROR) noexcept {
  try {
    body();
    return CUFFT_SUCCESS;
  } catch (...) {
    return report_failure(function, device_failure);
  }
}

}  // namespace fusefft::cufft
