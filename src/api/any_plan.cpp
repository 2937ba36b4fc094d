#include <fusefft/any_plan.hpp>

#include <algorithm>
#include <cstdint>

#include "api/backends.hpp"
#include "api/blueprints.hpp"
#include "problem/footprint.hpp"
#include "problem/validate.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"

namespace fusefft {
namespace {

struct Placement {
  Transform transform;
  std::unique_ptr<Executor> executor;  ///< Null if the batch is empty.
};

const char* device_name(Device device) { return device == Device::cuda ? "GPU" : "CPU"; }

}  // namespace

struct AnyPlan::State {
  Device device = Device::cpu;
  std::string description;
  std::shared_ptr<Backend> backend;
  std::vector<Placement> placements;
  std::size_t work_bytes = 0;
  std::unique_ptr<WorkArea> work_area;

  template <class... Values>
  [[noreturn]] void refuse(ErrorCode code, fmt::format_string<Values...> reason, Values&&... values) const {
    fail(code, "cannot execute a {}: {}", description, fmt::format(reason, std::forward<Values>(values)...));
  }

  const Placement& placement(bool in_place) const {
    for (const Placement& placement : placements) {
      if (placement.transform.in_place == in_place || !placement.executor) return placement;
    }
    if (in_place) {
      refuse(ErrorCode::invalid_argument,
             "the input is also the output, but it was planned out of place only. Pass a separate output, or plan "
             "with an in-place layout, in which each row of N reals is padded to 2 * (N / 2 + 1).");
    }
    refuse(ErrorCode::invalid_argument, "it was planned in place only. Pass the input as the output too.");
  }

  void check_pointer(const char* role, const void* pointer, std::int64_t alignment) const {
    if (pointer == nullptr) refuse(ErrorCode::invalid_argument, "the {} is a null pointer. Allocate it first.", role);
    if (reinterpret_cast<std::intptr_t>(pointer) % alignment != 0) {
      refuse(ErrorCode::invalid_argument, "the {} at {} is misaligned. Align it to {} bytes.", role, pointer,
             alignment);
    }
    if (!backend->can_reach(pointer)) {
      refuse(ErrorCode::invalid_argument,
             "the {} at {} is not memory that {} can reach. Copy the data to the GPU, or plan for the CPU.", role,
             pointer, backend->name());
    }
  }

  void check_data(const char* role, const void* pointer, const Transform& transform, Side side) const {
    if (access_of(transform, side).is_indirect()) return;
    // A GPU moves a complex value in one access. The CPU takes it as two reals, which is how std::complex is aligned.
    check_pointer(role, pointer,
                  device == Device::cuda ? element_bytes(transform, side) : complex_bytes(transform.precision) / 2);
  }

  void check_callback(const Access& access, const CallbackArguments& arguments) const {
    if (access.callback &&
        (arguments.shared_bytes < 0 || arguments.shared_bytes > access.callback->most_shared_bytes)) {
      refuse(ErrorCode::invalid_argument,
             "callback {} asks for {} bytes of shared memory, but was planned with room for {}.", access.callback->name,
             arguments.shared_bytes, access.callback->most_shared_bytes);
    }
  }

  void check_buffer(const char* role, const Memory& memory, const Transform& transform, Side side) const {
    if (access_of(transform, side).is_indirect()) return;
    const Footprint needed = footprint(transform, side);
    if (memory.device() != device) {
      refuse(ErrorCode::invalid_argument, "the plan is on the {} and the {} on the {}. Make both on one device.",
             device_name(device), role, device_name(memory.device()));
    }
    if (needed.begin < 0 || static_cast<std::size_t>(needed.end) > memory.bytes()) {
      refuse(ErrorCode::invalid_argument, "its {} spans bytes {} to {}, but the buffer has {}. {}", role, needed.begin,
             needed.end, memory.bytes(),
             needed.begin < 0 ? "With negative strides, pass a pointer to the first element." : "Enlarge the buffer.");
    }
  }
};

AnyPlan::AnyPlan(const Problem& problem, const Options& options) : state_(std::make_unique<State>()) {
  const std::vector<Transform> transforms = validate(problem, options);
  state_->description = describe(problem);
  state_->device = options.beside != nullptr ? options.beside->device() : resolve(options.device);
  state_->backend = options.beside != nullptr ? options.beside->state_->backend : backend_for(state_->device);
  const std::vector<Blueprint> blueprints = draw_blueprints(*state_->backend, transforms);
  state_->work_bytes = largest_work_area(blueprints);
  if (logging()) log_line("planning {}", report(problem, state_->backend->name(), transforms, blueprints));

  // The work area comes first, so that a plan too large for the device fails before its tables are computed.
  if (options.own_work_area && state_->work_bytes > 0) {
    state_->work_area = state_->backend->make_work_area(state_->work_bytes);
  }
  for (std::size_t index = 0; index < transforms.size(); ++index) {
    const auto& build = blueprints[index].build;
    state_->placements.push_back({.transform = transforms[index], .executor = build ? build() : nullptr});
  }
}

AnyPlan::AnyPlan(AnyPlan&&) noexcept = default;
AnyPlan& AnyPlan::operator=(AnyPlan&&) noexcept = default;
AnyPlan::~AnyPlan() = default;

void AnyPlan::execute(const void* input, void* output, Direction direction, const Execution& execution) const {
  const auto& [transform, executor] = state_->placement(input == output);
  if (!executor) return;
  state_->check_data("input", input, transform, Side::input);
  state_->check_data("output", output, transform, Side::output);
  state_->check_callback(transform.input, execution.load);
  state_->check_callback(transform.output, execution.store);
  const bool needs_own_work_area = state_->work_bytes > 0 && execution.work_area == nullptr;
  if (needs_own_work_area && !state_->work_area) {
    state_->refuse(ErrorCode::no_work_area, "it needs a work area of {} bytes and owns none. Pass one.",
                   state_->work_bytes);
  }
  if (state_->work_bytes > 0 && !needs_own_work_area) {
    state_->check_pointer("work area", execution.work_area, complex_bytes(transform.precision));
  }

  const Call call{.input = input,
                  .output = output,
                  .work_area = execution.work_area,
                  .direction = direction,
                  .scale = execution.scale.factor(static_cast<double>(point_count(transform.axes))),
                  .stream = execution.stream,
                  .load = execution.load,
                  .store = execution.store};
  if (needs_own_work_area) {
    state_->work_area->run(*executor, call);
  } else {
    executor->run(call);
  }
  if (logging()) log_line("executed a {} on {}", state_->description, state_->backend->name());
}

void AnyPlan::execute(const Memory& input, Memory& output, Direction direction, const Execution& execution) const {
  const Transform& transform = state_->placement(&input == &output).transform;
  state_->check_buffer("input", input, transform, Side::input);
  state_->check_buffer("output", output, transform, Side::output);
  execute(input.address(), output.address(), direction, execution);
}

std::size_t AnyPlan::work_area_bytes() const { return state_->work_bytes; }

void AnyPlan::release_work_area() { state_->work_area.reset(); }

Device AnyPlan::device() const { return state_->device; }

std::size_t work_area_bytes(const Problem& problem, const Options& options) {
  const std::vector<Transform> transforms = validate(problem, options);
  const auto backend = options.beside != nullptr ? options.beside->state_->backend : backend_for(options.device);
  return largest_work_area(draw_blueprints(*backend, transforms));
}

}  // namespace fusefft
