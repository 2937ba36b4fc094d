#include "gpu/specialising.hpp"

#include <exception>
#include <mutex>
#include <utility>

#include "support/background.hpp"
#include "support/log.hpp"

namespace fusefft::gpu {
namespace {

/// Specialised kernels save about half of this. Loading them takes the caller a millisecond or two, and compiling
/// them takes another core a second.
constexpr double repaying_microseconds = 20000;

void log_failure(const std::exception& error) { log_line("a plan stays on general kernels: {}", error.what()); }

class SpecialisingExecutor final : public Executor {
 public:
  SpecialisingExecutor(const Blueprint& general, Specialisation specialisation, const std::string& missing,
                       Device& device, Demands& demands)
      : general_(general.build()),
        microseconds_(general.microseconds),
        specialisation_(std::move(specialisation)),
        device_(device),
        demands_(demands),
        demand_(demand_for(missing)) {}

  void run(const Call& call) const override {
    // A graph keeps the kernels that it captures, for far more runs than any one plan has seen.
    if (!is_settled_ && device_.graph_on(call.stream)) specialise_now();
    current_.load()->run(call);
    if (!is_settled_) count_run();
  }

  bool may_use_work_area() const override { return !is_settled_ || current_.load()->may_use_work_area(); }

 private:
  using State = Demand::State;

  std::shared_ptr<Demand> demand_for(const std::string& missing) const {
    return demands_.get(missing, [] { return std::make_shared<Demand>(); });
  }

  void specialise_now() const {
    const std::scoped_lock lock(mutex_);
    if (is_settled_) return;
    settle_on_failure([&] {
      specialisation_.prepare();
      adopt();
    });
  }

  void count_run() const {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || is_settled_) return;
    const State state = demand_->state;
    if (state == State::met) settle_on_failure([&] { adopt(); });
    if (state == State::failed) is_settled_ = true;
    if (state != State::idle) return;
    demand_->microseconds += microseconds_;
    if (demand_->microseconds >= repaying_microseconds) request();
  }

  void request() const {
    if (State idle = State::idle; !demand_->state.compare_exchange_strong(idle, State::queued)) return;
    const bool is_queued = run_in_background([prepare = specialisation_.prepare, demand = demand_] {
      try {
        prepare();
        demand->state = State::met;
      } catch (const std::exception& error) {
        const bool was_stopped = background_job_should_stop();
        if (!was_stopped) log_failure(error);
        demand->state = was_stopped ? State::idle : State::failed;
      }
    });
    if (!is_queued) demand_->state = State::idle;
  }

  /// On a caller's thread, where loading a module cannot come in the middle of that caller's other work.
  void adopt() const {
    const std::expected<Blueprint, std::string> blueprint = specialisation_.recall();
    if (blueprint) {
      specialised_ = blueprint->build();
      current_ = specialised_.get();
      is_settled_ = true;
      log_line("a plan moved to specialised kernels:\n{}", blueprint->description);
      return;
    }
    // The demand was met for a similar plan, or so long ago that the caches have dropped the result.
    demand_ = demand_for(blueprint.error());
    if (State met = State::met; demand_->state.compare_exchange_strong(met, State::idle)) demand_->microseconds = 0;
  }

  void settle_on_failure(const std::function<void()>& attempt) const try {
    attempt();
  } catch (const std::exception& error) {
    log_failure(error);
    is_settled_ = true;
  }

  /// It stays, since queued work may still read its tables, and freeing them would wait for the device.
  std::shared_ptr<const Executor> general_;
  double microseconds_;
  Specialisation specialisation_;
  Device& device_;
  Demands& demands_;

  mutable std::mutex mutex_;
  mutable std::shared_ptr<Demand> demand_;
  mutable std::shared_ptr<const Executor> specialised_;
  mutable std::atomic<const Executor*> current_ = general_.get();
  mutable std::atomic<bool> is_settled_ = false;
};

}  // namespace

std::shared_ptr<const Executor> make_specialising(const Blueprint& general, Specialisation specialisation,
                                                  Device& device, Demands& demands) {
  const std::expected<Blueprint, std::string> kept = specialisation.recall();
  if (!kept)
    return std::make_shared<SpecialisingExecutor>(general, std::move(specialisation), kept.error(), device, demands);
  try {
    return kept->build();
  } catch (const Error& error) {
    log_failure(error);
    return general.build();
  }
}

}  // namespace fusefft::gpu
