#include "cufft/handle.hpp"

#include <functional>
#include <utility>

#include "cufft/dealt_batch.hpp"
#include "cufft/split_transform.hpp"
#include "cufft/status.hpp"

namespace fusefft::cufft {
namespace {

/// Properties are kept and returned, and change nothing.
long long default_of(cufftProperty property) {
  if (property == NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT) return 0;
  if (property == NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS) return 16;
  refuse(CUFFT_INVALID_VALUE, "{} is not a cufftProperty.", static_cast<int>(property));
}

std::pair<bool, bool> sides_with_pointers(const Callback& load, const Callback& store) {
  return {load.function != nullptr, store.function != nullptr};
}

[[noreturn]] void refuse_spread_callbacks() {
  refuse(CUFFT_NOT_SUPPORTED, "a plan for several GPUs cannot have callbacks.");
}

}  // namespace

Planned& Handle::require_plan() const {
  if (spread_plan_)
    refuse(CUFFT_INVALID_PLAN, "the plan is for several GPUs, which take only the calls with descriptors.");
  if (!plan_) refuse(CUFFT_INVALID_PLAN, "the handle has no plan. Call one of the cufftMakePlan functions first.");
  return *plan_;
}

Problem Handle::with_linked_callbacks(Problem problem) const {
  for (const Callback* callback : {&load_, &store_}) {
    if (callback->linked) check_fit(callback->type, problem);
  }
  problem.input.callback = load_.linked;
  problem.output.callback = store_.linked;
  return problem;
}

std::unique_ptr<SpreadPlan> Handle::make_spread_plan(const Problem& problem) const {
  if (load_.linked || store_.linked) refuse_spread_callbacks();
  const bool is_single = problem.out_of_place.value_or(Layout{}).batch.empty();
  return (is_single ? make_split_transform : make_dealt_batch)(problem, gpus_);
}

Handle::WorkSizes Handle::make_plan(const Problem& problem) {
  const std::scoped_lock lock(mutex_);
  if (has_plan()) refuse(CUFFT_INVALID_PLAN, "the handle has a plan already. Create another.");
  if (!gpus_.empty()) {
    std::unique_ptr<SpreadPlan> made = make_spread_plan(problem);
    if (options_.own_work_area) made->allocate_work_areas();
    spread_plan_ = std::move(made);
    return spread_plan_->work_sizes();
  }
  plan_ = std::make_unique<Planned>(with_linked_callbacks(problem), options_);
  // An area that was set earlier cannot have been sized for this plan.
  if (options_.own_work_area) work_area_ = nullptr;
  return {plan_->work_size()};
}

Handle::WorkSizes Handle::work_sizes() const {
  const std::scoped_lock lock(mutex_);
  return spread_plan_ ? spread_plan_->work_sizes() : WorkSizes{require_plan().work_size()};
}

Handle::WorkSizes Handle::work_sizes(const Problem& problem) const {
  const std::scoped_lock lock(mutex_);
  if (!gpus_.empty()) return make_spread_plan(problem)->work_sizes();
  return {cufft::work_size(with_linked_callbacks(problem), options_)};
}

void Handle::set_gpus(std::vector<int> ordinals) {
  const std::scoped_lock lock(mutex_);
  if (has_plan())
    refuse(CUFFT_INVALID_PLAN, "the handle has a plan already. Set its GPUs between cufftCreate and planning.");
  gpus_ = std::move(ordinals);
}

void Handle::use_spread_plan(const SpreadUse& use) {
  const std::scoped_lock lock(mutex_);
  if (!spread_plan_)
    refuse(CUFFT_INVALID_PLAN, "the handle has no plan for several GPUs. Call cufftXtSetGPUs, and then plan.");
  // These name another stream on each GPU. A call with no stream follows them all, and is done when it returns.
  const bool is_default = stream_ == nullptr || stream_ == cudaStreamLegacy || stream_ == cudaStreamPerThread;
  use(*spread_plan_, is_default ? std::nullopt : std::optional(stream_));
}

void Handle::replan_without_work_area() {
  const std::scoped_lock lock(mutex_);
  require_plan();
  if (options_.least_work_area) refuse(CUFFT_INVALID_PLAN, "the handle has its policy already. Set it only once.");
  Options options = plan_->beside(options_);
  options.least_work_area = true;
  if (const std::size_t bytes = scratch_bytes(plan_->problem(), options); bytes > 0) {
    refuse(CUFFT_INVALID_SIZE,
           "this transform cannot do with less than {} bytes of work area. Keep the default policy.", bytes);
  }
  if (plan_->scratch_bytes() > 0) plan_ = std::make_unique<Planned>(plan_->problem(), options);
  options_.least_work_area = true;
}

void Handle::set_auto_allocation(bool enabled) {
  const std::scoped_lock lock(mutex_);
  options_.own_work_area = enabled;
}

void Handle::set_work_area(void* work_area) {
  const std::scoped_lock lock(mutex_);
  if (!gpus_.empty()) refuse(CUFFT_INVALID_PLAN, "the handle is for several GPUs. Call cufftXtSetWorkArea.");
  work_area_ = work_area;
  if (plan_ && work_area != nullptr) plan_->release_work_area();
}

void Handle::set_stream(Stream stream) {
  const std::scoped_lock lock(mutex_);
  stream_ = stream;
}

void Handle::set_property(cufftProperty property, std::optional<long long> value) {
  const std::scoped_lock lock(mutex_);
  const long long chosen = value.value_or(default_of(property));
  const bool is_switch = property == NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT;
  if (is_switch ? chosen != 0 && chosen != 1 : chosen < 1) {
    refuse(CUFFT_INVALID_VALUE, "the value is {}. Make it {}.", chosen, is_switch ? "0 or 1" : "at least 1");
  }
  if (is_switch && has_plan()) {
    refuse(CUFFT_NOT_SUPPORTED, "the handle has a plan already. Set this property before planning.");
  }
  properties_[property] = chosen;
}

long long Handle::property(cufftProperty property) const {
  const std::scoped_lock lock(mutex_);
  return properties_.contains(property) ? properties_.at(property) : default_of(property);
}

void Handle::set_linked_callback(Callback callback) {
  const std::scoped_lock lock(mutex_);
  if (has_plan()) {
    refuse(CUFFT_INVALID_PLAN, "the handle has a plan already. Set LTO callbacks between cufftCreate and planning.");
  }
  Callback& slot = callback_for(callback.type);
  slot = std::move(callback);
}

void Handle::set_pointer_callback(cufftXtCallbackType type, void** function, void** info) {
  const std::scoped_lock lock(mutex_);
  if (spread_plan_) refuse_spread_callbacks();
  check_fit(type, require_plan().problem());
  replace_callback(callback_for(type), pointer_callback(type, function, info));
}

void Handle::clear_callback(cufftXtCallbackType type) {
  const std::scoped_lock lock(mutex_);
  if (Callback& slot = callback_for(type); slot.type == type) replace_callback(slot, {});
}

void Handle::replace_callback(Callback& slot, Callback replacement) {
  if (slot.linked) {
    refuse(CUFFT_NOT_SUPPORTED, "this side has an LTO callback, which is part of the plan. Create another handle.");
  }
  const Sides sides =
      &slot == &load_ ? sides_with_pointers(replacement, store_) : sides_with_pointers(load_, replacement);
  if (sides != Sides{} && !relayed_plans_.contains(sides)) {
    // A relay reads its slot at each execution, so one pointer can follow another with no new plan.
    Problem problem = plan_->problem();
    if (sides.first) problem.input.relay = std::bind_front(&Callback::relay, &load_);
    if (sides.second) problem.output.relay = std::bind_front(&Callback::relay, &store_);
    relayed_plans_.emplace(sides, std::make_unique<Planned>(problem, with_hidden_work_area(plan_->beside())));
  }
  slot = std::move(replacement);
}

void Handle::set_callback_shared_size(cufftXtCallbackType type, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  Callback& slot = callback_for(type);
  if (slot.type != type) {
    refuse(CUFFT_INVALID_PLAN, "the handle has no callback of type {}. Set that first.", static_cast<int>(type));
  }
  if (bytes > most_callback_shared_bytes) {
    refuse(CUFFT_ALLOC_FAILED, "a callback cannot have {} bytes of shared memory. Ask for at most {}.", bytes,
           most_callback_shared_bytes);
  }
  slot.arguments.shared_bytes = static_cast<int>(bytes);
}

void Handle::execute(std::optional<Types> expected, void* input, void* output, int direction) {
  const std::scoped_lock lock(mutex_);
  const Problem& problem = require_plan().problem();
  check_types(problem, expected);
  const Sides sides = sides_with_pointers(load_, store_);
  const Execution execution{
      .stream = stream_, .work_area = work_area_, .load = load_.arguments, .store = store_.arguments};
  (sides != Sides{} ? relayed_plans_.at(sides) : plan_)
      ->execute(input, output, direction_of(problem.kind, direction), execution);
}

}  // namespace fusefft::cufft
