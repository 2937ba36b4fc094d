#include "cufft/status.hpp"

#include <array>
#include <cstdio>
#include <new>

#include <fusefft/diagnostics.hpp>
#include <fusefft/error.hpp>

namespace fusefft::cufft {
namespace {

/// A plain array, so that it can be written when memory has run out and while static objects are being destroyed.
thread_local std::array<char, 2048> last_error{};

cufftResult status_for(ErrorCode code, cufftResult device_failure) {
  switch (code) {
    case ErrorCode::invalid_argument: return CUFFT_INVALID_VALUE;
    case ErrorCode::invalid_size: return CUFFT_INVALID_SIZE;
    case ErrorCode::out_of_memory: return CUFFT_ALLOC_FAILED;
    case ErrorCode::no_work_area: return CUFFT_NO_WORKSPACE;
    case ErrorCode::no_device: return CUFFT_INTERNAL_ERROR;
    case ErrorCode::wrong_device: return CUFFT_INVALID_DEVICE;
    case ErrorCode::missing_dependency: return CUFFT_MISSING_DEPENDENCY;
    case ErrorCode::compile_failed: return CUFFT_NVRTC_FAILURE;
    case ErrorCode::link_failed: return CUFFT_NVJITLINK_FAILURE;
    case ErrorCode::device_failed: break;
  }
  return device_failure;
}

}  // namespace

cufftResult report_failure(const char* function, cufftResult device_failure) noexcept {
  const auto keep = [&](cufftResult status, const char* reason) {
    std::snprintf(last_error.data(), last_error.size(), "%s: %s", function, reason);
    log(last_error.data());
    return status;
  };
  try {
    throw;
  } catch (const Refusal& refusal) {
    return keep(refusal.status, refusal.what());
  } catch (const Error& error) {
    return keep(status_for(error.code(), device_failure), error.what());
  } catch (const std::bad_alloc&) {
    return keep(CUFFT_ALLOC_FAILED, "the host is out of memory.");
  } catch (const std::exception& error) {
    return keep(CUFFT_INTERNAL_ERROR, error.what());
  } catch (...) {
    return keep(CUFFT_INTERNAL_ERROR, "an unknown exception was thrown.");
  }
}

}  // namespace fusefft::cufft

const char* fusefft_last_error() { return fusefft::cufft::last_error.data(); }
