#include "support/exit_guard.hpp"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>

#include "support/fail.hpp"

namespace fusefft {
namespace {

std::atomic<int> live_guards = 0;
thread_local int own_guards = 0;  ///< A signal handler may exit from within a compile.

void wait_for_guards() {
  ExitGuard::exiting_thread = std::this_thread::get_id();
  for (int count = live_guards; count > own_guards; count = live_guards) live_guards.wait(count);
}

void before_compilers_go() {
  ExitGuard::are_compilers_gone = true;
  wait_for_guards();
}

void drop_guard() {
  --own_guards;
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
  return pthread_atfork(nullptr, nullptr, [] { live_guards = own_guards; }) == 0;  // a child has no other threads
}

[[maybe_unused]] const bool is_watching = watch_for_exit();

}  // namespace

ExitGuard::ExitGuard() {
  ++own_guards;
  ++live_guards;
  const std::thread::id exiting = exiting_thread;
  const bool is_too_late = exiting != std::thread::id() && exiting != std::this_thread::get_id();
  if (is_too_late || are_compilers_gone) {
    drop_guard();
    // The process will most likely be gone by then, and this thread may not expect an error. But it may be awaited.
    if (is_too_late && own_guards == 0) std::this_thread::sleep_for(std::chrono::seconds(5));
    fail(ErrorCode::compile_failed, "cannot compile a kernel: the process is exiting.");
  }
  std::atexit(before_compilers_go);
}

ExitGuard::~ExitGuard() {
  std::atexit(before_compilers_go);
  drop_guard();
}

}  // namespace fusefft
