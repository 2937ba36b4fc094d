#pragma once

#include <cstddef>
#include <functional>

#include <cuda_runtime_api.h>

namespace fusefft::bench {

/// @throws std::runtime_error  Unless `status` is success.
void check(cudaError_t status);

/// The time of one call of `enqueue`, which uses the default stream: after a warm-up, the median of `bursts`
/// event-timed bursts of about a millisecond and at least three calls.
/// @param refresh  Runs before each burst, untimed.
double median_microseconds(
    const std::function<void()>& enqueue, int bursts, const std::function<void()>& refresh = [] {});

/// Fills device memory with seeded reals of 2, 4 or 8 bytes that are uniform in [-1, 1).
void fill_random(void* device, std::size_t bytes, std::size_t real_bytes);

}  // namespace fusefft::bench
