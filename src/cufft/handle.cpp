#include "cufft/handle.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <unordered_map>

#include <fusefft/buffer.hpp>

#include "cufft/status.hpp"

namespace fusefft::cufft {
namespace {

/// As in cuFFT, a complex-to-real transform may overwrite its input.
Options options_for(bool own_work_area) {
  return {.device = Device::cuda, .own_work_area = own_work_area, .may_overwrite_input = true};
}

/// True if in place the rows of the result would not lie where those of the input do, as in a transposing transform.
/// That takes a copy of all the data, and cuFFT does not define it. PyTorch and JAX plan such layouts all the time but
/// run them only out of place, so the work size leaves that copy out, and it is planned for only if it happens.
bool rearranges_in_place(const Problem& problem) {
  const Layout layout = problem.in_place.value_or(Layout{});
  const int input_reals = problem.kind == Kind::real_to_complex ? 1 : 2;
  const int output_reals = problem.kind == Kind::complex_to_real ? 1 : 2;
  const auto moves = [&](const Axis& axis) {
    return axis.length > 1 && __int128_t{axis.input_stride} * input_reals != __int128_t{axis.output_stride} * output_reals;
  };
  return std::ranges::any_of(layout.batch, moves) || std::any_of(layout.axes.begin(), layout.axes.end() - 1, moves);
}

Problem planned_part(Problem problem) {
  if (rearranges_in_place(problem)) problem.in_place.reset();
  return problem;
}

Direction direction_of(Kind kind, int sign) {
  if (kind != Kind::complex_to_complex) return kind == Kind::real_to_complex ? Direction::forward : Direction::inverse;
  if (sign != CUFFT_FORWARD && sign != CUFFT_INVERSE) {
    refuse(CUFFT_INVALID_VALUE, "the direction is {}. Pass CUFFT_FORWARD or CUFFT_INVERSE.", sign);
  }
  return sign == CUFFT_FORWARD ? Direction::forward : Direction::inverse;
}

struct Table {
  std::mutex mutex;
  std::unordered_map<cufftHandle, std::shared_ptr<Handle>> handles;
  cufftHandle last = 0;

  auto find(cufftHandle number) {
    const auto found = handles.find(number);
    if (found == handles.end()) refuse(CUFFT_INVALID_PLAN, "handle {} was never created, or has been destroyed.", number);
    return found;
  }
};

Table& table() {
  static auto* const instance = new Table;  // never destroyed: static destructors of the program destroy plans
  return *instance;
}

}  // namespace

std::size_t work_size(const Problem& problem) { return work_area_bytes(planned_part(problem), options_for(false)); }

std::size_t Handle::make_plan(const Problem& problem) {
  const std::scoped_lock lock(mutex_);
  if (plan_) refuse(CUFFT_INVALID_PLAN, "the handle has a plan already. Create another.");
  problem_ = problem;
  plan_ = std::make_unique<AnyPlan>(planned_part(problem), options_for(auto_allocation_));
  // An area that was set earlier cannot have been sized for this plan.
  if (auto_allocation_) execution_.work_area = nullptr;
  return plan_->work_area_bytes();
}

void Handle::require_plan() const {
  if (!plan_) refuse(CUFFT_INVALID_PLAN, "the handle has no plan. Call one of the cufftMakePlan functions first.");
}

std::size_t Handle::work_size() const {
  const std::scoped_lock lock(mutex_);
  require_plan();
  return plan_->work_area_bytes();
}

void Handle::set_auto_allocation(bool enabled) {
  const std::scoped_lock lock(mutex_);
  auto_allocation_ = enabled;
}

void Handle::set_work_area(void* work_area) {
  const std::scoped_lock lock(mutex_);
  execution_.work_area = work_area;
  if (plan_ && work_area != nullptr) plan_->release_work_area();
}

void Handle::set_stream(Stream stream) {
  const std::scoped_lock lock(mutex_);
  execution_.stream = stream;
}

void Handle::execute(std::optional<Types> expected, void* input, void* output, int direction) {
  const std::scoped_lock lock(mutex_);
  require_plan();
  if (expected && *expected != Types{problem_.kind, problem_.precision}) {
    refuse(CUFFT_INVALID_VALUE, "the plan is of another cufftType. Call the function for its type, or cufftXtExec.");
  }
  const Direction way = direction_of(problem_.kind, direction);
  if (input != output || input == nullptr || !rearranges_in_place(problem_)) return plan_->execute(input, output, way, execution_);
  if (!rearranging_plan_) {
    const Problem in_place{.kind = problem_.kind, .precision = problem_.precision, .in_place = problem_.in_place};
    rearranging_plan_ = std::make_unique<AnyPlan>(in_place, options_for(true));
  }
  rearranging_plan_->execute(input, output, way, {.stream = execution_.stream});
}

cufftHandle create_handle() {
  const Memory nothing(0, 1, Device::cuda);  // cuFFT, too, reports a missing GPU here
  Table& all = table();
  const std::scoped_lock lock(all.mutex);
  auto handle = std::make_shared<Handle>();
  do {
    all.last = all.last % std::numeric_limits<cufftHandle>::max() + 1;
  } while (!all.handles.try_emplace(all.last, handle).second);
  return all.last;
}

std::shared_ptr<Handle> find_handle(cufftHandle number) {
  const std::scoped_lock lock(table().mutex);
  return table().find(number)->second;
}

void destroy_handle(cufftHandle number) {
  std::shared_ptr<Handle> handle;  // destroyed after the lock is released, since freeing memory waits for the GPU
  const std::scoped_lock lock(table().mutex);
  handle = std::move(table().handles.extract(table().find(number)).mapped());
}

}  // namespace fusefft::cufft
