#include "support/background.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include <fusefft/error.hpp>

#include "support/exit_guard.hpp"

namespace fusefft {
namespace {

thread_local bool is_background_thread = false;

class Workers {
 public:
  bool add(std::function<void()> job) {
    constexpr std::size_t most_waiting = 64;
    // A compile takes a few hundred megabytes, and the program has first call on the cores.
    static const unsigned most_threads = std::clamp(std::thread::hardware_concurrency() / 4, 1U, 4U);
    const std::scoped_lock lock(mutex_);
    if (waiting_.size() == most_waiting) return false;
    if (threads_ < most_threads && start_thread()) ++threads_;
    if (threads_ > 0) waiting_.push_back(std::move(job));
    return threads_ > 0;
  }

  /// A child would inherit the locks that a job holds, and no thread to release them.
  void pause() {
    ++pauses_;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return running_ == 0; });
    lock.release();
  }

  void resume() {
    --pauses_;
    mutex_.unlock();
    changed_.notify_all();
  }

  bool is_pausing() const { return pauses_ > 0; }

 private:
  /// The program's signals are for its own threads.
  bool start_thread() {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool is_started = true;
    try {
      std::thread([this] { work(); }).detach();
    } catch (const std::system_error&) {
      is_started = false;
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return is_started;
  }

  void work() {
    is_background_thread = true;
    pthread_setname_np(pthread_self(), "fusefft-compile");
    // As in `in_parallel`: take no job while a static constructor holds the loader's lock.
    Dl_info unused;
    dladdr(this, &unused);
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [&] { return pauses_ == 0; });
      if (waiting_.empty()) break;
      std::function<void()> job = std::move(waiting_.front());
      waiting_.pop_front();
      ++running_;
      lock.unlock();
      run(std::exchange(job, nullptr));
      lock.lock();
      --running_;
      changed_.notify_all();
    }
    --threads_;
  }

  static void run(const std::function<void()>& job) try {
    const ExitGuard guard;
    job();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the process is exiting
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> waiting_;
  unsigned threads_ = 0;
  int running_ = 0;
  std::atomic<int> pauses_ = 0;
};

Workers* workers() {
  static Workers* const instance = [] {  // never destroyed: its threads may outlive `main`
    // A child starts afresh, with no jobs and no threads.
    pthread_atfork([] { workers()->pause(); }, [] { workers()->resume(); }, [] { std::construct_at(workers()); });
    return new Workers;
  }();
  return instance;
}

}  // namespace

bool run_in_background(std::function<void()> job) { return workers()->add(std::move(job)); }

bool background_job_should_stop() {
  return is_background_thread && (workers()->is_pausing() || ExitGuard::exiting_thread != std::thread::id());
}

}  // namespace fusefft
