#include "cuda/exit_guard.hpp"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "support/fail.hpp"

namespace fusefft::cuda {
namespace {

std::atomic<int> live_guards = 0;
std::atomic<std::thread::id> exiting_thread;

void wait_for_guards() {
  exiting_thread = std::this_thread::get_id();
  while (const int count = live_guards) live_guards.wait(count);
}

void drop_guard() {
  --live_guards;
  live_guards.notify_all();
}

// A child has none of the threads that held them.
[[maybe_unused]] const int fork_handler = pthread_atfork(nullptr, nullptr, [] { live_guards = 0; });

}  // namespace

ExitGuard::ExitGuard() {
  ++live_guards;
  if (is_exiting()) {
    drop_guard();
    // The process will most likely be gone by then, and this thread may not expect an error. But it may be awaited.
    if (exiting_thread != std::this_thread::get_id()) std::this_thread::sleep_for(std::chrono::seconds(5));
    fail(ErrorCode::compile_failed, "cannot compile a kernel: the process is exiting.");
  }
  // Handlers run newest first, and the compilers make some static objects as they go.
  std::atexit(wait_for_guards);
}

ExitGuard::~ExitGuard() {
  std::atexit(wait_for_guards);
  drop_guard();
}

bool is_exiting() { return exiting_thread != std::thread::id(); }

}  // namespace fusefft::cuda
