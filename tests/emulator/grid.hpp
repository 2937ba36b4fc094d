// Runs the threads of a launch as fibers, in orders that show a missing barrier or wait.
#pragma once

#include <functional>

#include "emulator/thread.hpp"

namespace fusefft::emulator {

struct Grid {
  unsigned blocks = 0;
  unsigned cluster_blocks = 1;
  unsigned threads = 0;
  int shared_bytes = 0;
  bool blocks_wait = false;  ///< For each other, through counters.
};

/// Each thread runs on until it has to wait. Successive launches take the clusters in opposite orders, and successive
/// clusters their blocks and threads. Blocks that wait for each other are started several at a time, and the youngest
/// goes first.
/// @throws std::logic_error  If the launch would hang.
void run_grid(const Grid& grid, const std::function<void()>& kernel);

Thread* running_thread();

}  // namespace fusefft::emulator
