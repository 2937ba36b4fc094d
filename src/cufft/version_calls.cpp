// These give the version of cuFFT that the drop-in stands in for, and need no GPU.
#include "cufft/status.hpp"

using namespace fusefft::cufft;

namespace {

constexpr int major_version = 12;

}  // namespace

cufftResult cufftGetVersion(int* version) {
  if (version != nullptr) *version = 1000 * major_version;
  return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType type, int* value) {
  return status_of(__func__, [&] {
    if (type != MAJOR_VERSION && type != MINOR_VERSION && type != PATCH_LEVEL) {
      refuse(CUFFT_INVALID_TYPE, "{} is not a libraryPropertyType.", static_cast<int>(type));
    }
    required(value, "value") = type == MAJOR_VERSION ? major_version : 0;
  });
}
