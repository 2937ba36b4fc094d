// The threads are our own, since an OpenMP runtime that we loaded could displace the one that the program needs.
#include "support/team.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "support/openmp.hpp"

namespace fusefft {
namespace {

/// The passes of a transform follow each other within microseconds, and waking a thread takes about ten.
void await_change(const std::atomic<int>& value, int old) {
  const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (value == old && std::chrono::steady_clock::now() < patience) std::this_thread::yield();
  value.wait(old);
}

/// Helpers for one caller at a time. The caller works too, so it never waits for a helper that has not started.
class Team {
 public:
  void run(int members, std::int64_t count, const Share& share) {
    if (!is_in_openmp_region()) hire(members - 1);  // there, the processors are taken already
    share_ = &share;
    count_ = count;
    unfinished_ = members_ = members;
    if (std::ssize(is_taken_) < members) is_taken_ = std::vector<std::atomic<bool>>(members);
    for (std::atomic<bool>& is_taken : is_taken_) is_taken.store(false, std::memory_order_relaxed);
    unclaimed_ = members;
    unclaimed_.notify_all();
    work(0);
    while (const int left = unfinished_) await_change(unfinished_, left);
  }

 private:
  void hire(int wanted) try {
    for (; helpers_ < wanted; ++helpers_) {
      std::thread([this, own = helpers_ + 1] {
        leave_openmp_place();
        for (;; work(own)) await_change(unclaimed_, 0);
      }).detach();
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer helpers cost only time
  }

  /// A thread prefers its own part, whose data its caches may still have.
  void work(int own) noexcept {
    for (int left = unclaimed_; left > 0;) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      int member = own % members_;
      while (is_taken_[member].exchange(true)) member = (member + members_ - 1) % members_;
      (*share_)(count_* member / members_, count_ * (member + 1) / members_, member);
      if (--unfinished_ == 0) unfinished_.notify_one();
      left = unclaimed_;
    }
  }

  int helpers_ = 0;
  const Share* share_ = nullptr;
  std::int64_t count_ = 0;
  int members_ = 0;
  std::vector<std::atomic<bool>> is_taken_;
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
};

/// Never destroyed, like the teams and their threads: transforms may run while the process exits.
class IdleTeams {
 public:
  static IdleTeams& of_process() {
    static IdleTeams* instance = [] {
      pthread_atfork(nullptr, nullptr, [] { instance = new IdleTeams; });  // a child has none of the helpers
      return new IdleTeams;
    }();
    return *instance;
  }

  Team* take() {
    const std::scoped_lock lock(mutex_);
    if (teams_.empty()) return new Team;
    Team* team = teams_.back();
    teams_.pop_back();
    return team;
  }

  void give_back(Team* team) {
    const std::scoped_lock lock(mutex_);
    teams_.push_back(team);
  }

 private:
  std::mutex mutex_;
  std::vector<Team*> teams_;
};

}  // namespace

void share_among(int threads, std::int64_t count, const Share& share) {
  IdleTeams& idle = IdleTeams::of_process();
  Team* team = idle.take();
  team->run(static_cast<int>(std::min<std::int64_t>(threads, count)), count, share);
  idle.give_back(team);
}

}  // namespace fusefft
