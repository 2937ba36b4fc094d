#include "cuda/exit_guard.hpp"

#include <pthread.h>
#include <unistd.h>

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

/// Exit handlers run newest first, and the compilers add some as they load and first run. Only the destructors of the
/// exiting thread's own objects come before all of them. That thread is nearly always the main one.
bool watch_for_exit() {
  struct Watch {
    ~Watch() { wait_for_guards(); }
  };
  if (gettid() == getpid()) thread_local const Watch watch;
  return pthread_atfork(nullptr, nullptr, [] { live_guards = 0; }) == 0;  // a child has none of their threads
}

[[maybe_unused]] const bool is_watching = watch_for_exit();

}  // namespace

ExitGuard::ExitGuard() {
  ++live_guards;
  if (is_exiting()) {
    drop_guard();
    // The process will most likely be gone by then, and this thread may not expect an error. But it may be awaited.
    if (exiting_thread != std::this_thread::get_id()) std::this_thread::sleep_for(std::chrono::seconds(5));
    fail(ErrorCode::compile_failed, "cannot compile a kernel: the process is exiting.");
  }
  std::atexit(wait_for_guards);  // for an exit on any other thread
}

ExitGuard::~ExitGuard() {
  std::atexit(wait_for_guards);
  drop_guard();
}

bool is_exiting() { return exiting_thread != std::thread::id(); }

}  // namespace fusefft::cuda
