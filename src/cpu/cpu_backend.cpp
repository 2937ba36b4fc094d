#include "cpu/cpu_backend.hpp"

#include <cstring>
#include <mutex>
#include <new>

#include "cpu/cpu_plan.hpp"
#include "support/fail.hpp"
#include "support/team.hpp"

namespace fusefft::cpu {
namespace {

class LockedWorkArea final : public WorkArea {
 public:
  explicit LockedWorkArea(std::shared_ptr<void> memory) : memory_(std::move(memory)) {}

  void run(const Executor& executor, const Call& given) override {
    const std::scoped_lock lock(mutex_);
    Call call = given;
    call.work_area = memory_.get();
    executor.run(call);
  }

 private:
  std::shared_ptr<void> memory_;
  std::mutex mutex_;
};

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const Processor& processor) : processor_(processor) {}

  std::string name() const override { return "the CPU"; }
  std::shared_ptr<Backend> with_effort(Effort /*effort*/) const override { return std::make_shared<CpuBackend>(*this); }

  Blueprint plan(const Transform& transform) override {
    if (!transform.input.Access::is_plain() || !transform.output.Access::is_plain()) {
      fail(ErrorCode::invalid_argument,
           "cannot plan 16-bit storage, a callback or a relay on the CPU. Use the GPU, or a Pipeline.");
    }
    return plan_axes(transform, processor_);
  }

  std::optional<Blueprint> plan_filtering(const Filtering& filtering) override {
    if (filtering.transform.axes.size() > 1) return std::nullopt;
    return plan_filtered_axis(filtering, processor_);
  }

  std::optional<Blueprint> plan_succession(const Succession& /*succession*/) override { return std::nullopt; }
  std::int64_t ample_work_bytes() const override { return 16 << 20; }

  std::shared_ptr<WorkArea> make_work_area(std::size_t bytes, bool /*is_shared*/) override {
    return std::make_shared<LockedWorkArea>(allocate(bytes));
  }
  void keep_for_graph(Stream /*stream*/, const std::shared_ptr<const void>& /*resource*/) override {}

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    return {::operator new(bytes), [](void* memory) { ::operator delete(memory); }};
  }

  void copy(void* to, const void* from, std::size_t bytes, Stream /*stream*/) override { std::memcpy(to, from, bytes); }
  bool can_reach(const void* /*address*/, Stream /*stream*/) const override { return true; }

 private:
  Processor processor_;
};

}  // namespace

std::shared_ptr<Backend> make_backend(int threads, const InstructionSet& instructions) {
  constexpr int most_threads = 1024;
  if (threads < 0 || threads > most_threads) {
    fail(ErrorCode::invalid_argument, "cannot plan for {} threads. Ask for 1 to {}, or 0 for the default.", threads,
         most_threads);
  }
  return std::make_shared<CpuBackend>(Processor{&instructions, threads == 0 ? default_threads() : threads});
}

}  // namespace fusefft::cpu
