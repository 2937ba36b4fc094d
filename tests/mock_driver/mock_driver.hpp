// What tests can ask of the mock driver, beyond CUDA's own calls.
#pragma once

#include <cstddef>

#pragma GCC visibility push(default)
#include <cuda.h>

namespace fusefft::mock {

/// Starts to keep the books that the rest reads. That takes a lock, which would hide races from ThreadSanitizer.
void watch();

/// How often work has cleared counters that other work, with no order between the two, had cleared too.
int races();
/// False if a kernel or counters that the graph uses are gone.
bool is_intact(CUgraph graph);
/// Of this thread.
bool last_launch_was_general();
/// Of modules, by any but the main thread.
int loads_by_other_threads();
int loaded_modules();
std::size_t allocated_bytes();
void set_free_bytes(std::size_t bytes);

/// A green context of the primary one.
CUcontext make_partition(int cluster_blocks);

}  // namespace fusefft::mock
#pragma GCC visibility pop
