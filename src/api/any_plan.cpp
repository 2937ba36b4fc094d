#include <fusefft/any_plan.hpp>

#include "api/blueprints.hpp"
#include "api/residence.hpp"
#include "problem/validate.hpp"
#include "support/log.hpp"

namespace fusefft {

struct AnyPlan::State : Residence {
  using Residence::Residence;

  struct Placement {
    Transform transform;
    std::shared_ptr<const Executor> executor;  ///< Null if the batch is empty.
    Spread input{transform, Side::input};
    Spread output{transform, Side::output};
  };

  std::vector<Placement> placements;
  std::size_t table_bytes = 0;

  const Placement& placement(bool in_place) const {
    for (const Placement& placement : placements) {
      if (placement.transform.in_place == in_place || !placement.executor) return placement;
    }
    if (in_place) {
      refuse(
          "the input is also the output, but it was planned out of place only. Pass a separate output, or plan "
          "with an in-place layout, in which each row of N reals is padded to 2 * (N / 2 + 1).");
    }
    refuse("it was planned in place only. Pass the input as the output too.");
  }

  void check_side(const char* role, const void* pointer, const Execution& execution, const Transform& transform,
                  Side side) const {
    const CallbackArguments& arguments = side == Side::input ? execution.load : execution.store;
    const Access& access = access_of(transform, side);
    if (!access.is_indirect())
      check_data(role, pointer, element_bytes(transform, side), is_real(transform.kind, side), execution.stream);
    if (access.callback &&
        (arguments.shared_bytes < 0 || arguments.shared_bytes > access.callback->most_shared_bytes)) {
      refuse("callback {} asks for {} bytes of shared memory, but was planned with room for {}.", access.callback->name,
             arguments.shared_bytes, access.callback->most_shared_bytes);
    }
  }
};

AnyPlan::AnyPlan(const Problem& problem, const Options& options) {
  const std::vector<Transform> transforms = validate(problem, options);
  state_ = std::make_unique<State>(describe(problem), problem.precision, options);
  const std::vector<Blueprint> blueprints = draw_blueprints(state_->backend(), transforms);
  if (logging()) log_line("planning {}", report(problem, state_->backend().name(), transforms, blueprints));

  // The work area comes first, so that a plan too large for the device fails before its tables are computed.
  state_->set_work_area(largest_work_area(blueprints), options);
  for (std::size_t index = 0; index < transforms.size(); ++index) {
    const auto& build = blueprints[index].build;
    state_->table_bytes += blueprints[index].table_bytes;
    state_->placements.push_back({.transform = transforms[index], .executor = build ? build() : nullptr});
  }
}

AnyPlan::AnyPlan(AnyPlan&&) noexcept = default;
AnyPlan& AnyPlan::operator=(AnyPlan&&) noexcept = default;
AnyPlan::~AnyPlan() = default;

void AnyPlan::execute(const void* input, void* output, Direction direction, const Execution& execution) const {
  const auto& [transform, executor, read, written] = state_->placement(input == output);
  if (!executor) return;
  state_->check_side("input", input, execution, transform, Side::input);
  state_->check_side("output", output, execution, transform, Side::output);
  if (input != output && !transform.input.is_indirect() && !transform.output.is_indirect())
    state_->check_apart(read, input, written, output);
  state_->run(executor, {.input = input,
                         .output = output,
                         .work_area = execution.work_area,
                         .direction = direction,
                         .scale = execution.scale.factor(static_cast<double>(point_count(transform.axes))),
                         .stream = execution.stream,
                         .load = execution.load,
                         .store = execution.store});
}

void AnyPlan::execute(const Memory& input, Memory& output, Direction direction, const Execution& execution) const {
  const Transform& transform = state_->placement(&input == &output).transform;
  if (!transform.input.is_indirect()) state_->check_buffer("input", input, footprint(transform, Side::input));
  if (!transform.output.is_indirect()) state_->check_buffer("output", output, footprint(transform, Side::output));
  execute(input.address(), output.address(), direction, execution);
}

std::size_t AnyPlan::work_area_bytes() const { return state_->work_bytes(); }

std::size_t AnyPlan::table_bytes() const { return state_->table_bytes; }

void AnyPlan::release_work_area() { state_->release_work_area(); }

Device AnyPlan::device() const { return state_->device(); }

const Residence& AnyPlan::residence() const { return *state_; }

std::size_t work_area_bytes(const Problem& problem, const Options& options) {
  const std::vector<Transform> transforms = validate(problem, options);
  return largest_work_area(draw_blueprints(Residence({}, problem.precision, options).backend(), transforms));
}

}  // namespace fusefft
