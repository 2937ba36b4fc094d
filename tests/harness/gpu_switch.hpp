#pragma once

#include <stdexcept>

#include "support/environment.hpp"

namespace fusefft::test {

/// Call it before skipping a test for want of a GPU. FUSEFFT_REQUIRE_GPU=1 makes that a failure, so that a broken
/// driver cannot pass for a good run.
inline void check_gpu_is_optional() {
  if (environment("FUSEFFT_REQUIRE_GPU") == "1")
    throw std::runtime_error("there is no GPU, and FUSEFFT_REQUIRE_GPU is 1");
}

}  // namespace fusefft::test
