#pragma once

#include <stdexcept>

#include "support/environment.hpp"

namespace fusefft::test {

/// So that a broken driver cannot pass for a good run.
inline bool is_gpu_required() { return environment("FUSEFFT_REQUIRE_GPU") == "1"; }

/// Call it before skipping a test for want of a GPU.
inline void check_gpu_is_optional() {
  if (is_gpu_required()) throw std::runtime_error("there is no GPU, and FUSEFFT_REQUIRE_GPU is 1");
}

}  // namespace fusefft::test
