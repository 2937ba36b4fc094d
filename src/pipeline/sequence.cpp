#include "pipeline/sequence.hpp"

#include <algorithm>
#include <utility>

#include "problem/validate.hpp"
#include "support/integers.hpp"

namespace fusefft::pipeline {
namespace {

Transform transform_of(const Step& step) {
  Transform transform = simplify(step.kind, step.precision, step.layout);
  transform.input = step.input;
  transform.output = step.output;
  transform.may_overwrite_input = is_holding(step.from);
  return transform;
}

/// The filter's spectrum has the axes as they are given, so they are not sorted or merged.
Filtering filtering_of(const Step& step) {
  Filtering filtering{.transform = transform_of(step), .filter_strides = {}};
  filtering.transform.axes.assign(step.layout.axes.rbegin(), step.layout.axes.rend());
  filtering.transform.batch.clear();
  for (std::size_t index = step.layout.batch.size(); index-- > 0;) {
    if (step.layout.batch[index].length == 1) continue;
    filtering.transform.batch.push_back(step.layout.batch[index]);
    filtering.filter_strides.push_back(step.filter_strides[index]);
  }
  return filtering;
}

Succession succession_of(const Step& first, const Step& second) {
  const auto with_shared_axes = [&](const Step& step) {
    Transform transform = transform_of(step);
    transform.batch = step.layout.batch;
    std::ranges::reverse(std::span(transform.batch).first(first.shared_axes));
    return transform;
  };
  return {with_shared_axes(first), with_shared_axes(second), first.shared_axes};
}

/// A step that shares the trip of the one before it has nothing of its own to build.
std::optional<Blueprint> plan_step(Backend& backend, const std::vector<Step>& steps, std::size_t index) {
  const Step& step = steps[index];
  if (index > 0 && steps[index - 1].shared_axes > 0) return Blueprint{};
  if (step.shared_axes > 0) return backend.plan_succession(succession_of(step, steps[index + 1]));
  return step.filters ? backend.plan_filtering(filtering_of(step)) : backend.plan(transform_of(step));
}

/// The sequence for some of its entries.
struct Portion {
  std::vector<Blueprint> steps = {};
  std::array<std::int64_t, 3> offsets = {};  ///< In the work area: of the two arrays, and of the steps' own.
  Blueprint whole = {};                      ///< Without `build`.
};

std::optional<Portion> plan_portion(Backend& backend, const Sequence& sequence, std::int64_t entries) {
  constexpr std::int64_t alignment = 256;
  Portion portion;
  for (std::size_t index = 0; index < sequence.holding_bytes.size(); ++index) {
    const std::int64_t bytes = divide_up(sequence.holding_bytes.at(index), sequence.entries) * entries;
    portion.offsets.at(index + 1) = portion.offsets.at(index) + round_up(bytes, alignment);
  }
  Blueprint& whole = portion.whole;
  std::vector<Step> steps = sequence.steps;
  for (Step& step : steps) {
    if (entries < sequence.entries) step.layout.batch[sequence.outer].length = entries;
  }
  for (const Step& step : steps) {
    std::optional<Blueprint> blueprint = plan_step(backend, steps, portion.steps.size());
    if (!blueprint) return std::nullopt;
    whole.work_bytes = std::max(whole.work_bytes, portion.offsets.back() + blueprint->work_bytes);
    if (steps.size() > 1 && blueprint->build) whole.description += formatted("step {}:\n", portion.steps.size() + 1);
    whole.description += blueprint->description;
    whole.microseconds += blueprint->microseconds;
    whole.table_bytes += blueprint->table_bytes;
    if (step.filters) whole.filter_order = blueprint->filter_order;
    portion.steps.push_back(std::move(*blueprint));
  }
  return portion;
}

class SequenceExecutor final : public Executor {
 public:
  /// `rest` has no steps if there are no entries left for it.
  SequenceExecutor(Sequence sequence, std::int64_t share, const Portion& full, const Portion& rest)
      : sequence_(std::move(sequence)),
        share_(share),
        offsets_(full.offsets),
        spectrum_size_(point_count(full.whole.filter_order)) {
    for (const Blueprint& step : full.steps) full_.push_back(step.build ? step.build() : nullptr);
    for (const Blueprint& step : rest.steps) rest_.push_back(step.build ? step.build() : nullptr);
  }

  void run(const Call& whole) const override {
    for (std::int64_t first = 0; first < sequence_.entries; first += share_) {
      const auto& executors = first + share_ <= sequence_.entries ? full_ : rest_;
      for (std::size_t index = 0; index < executors.size(); ++index) {
        if (executors[index]) executors[index]->run(call_for(sequence_.steps[index], whole, first));
      }
    }
  }

 private:
  std::byte* address_of(Slot slot, const Call& whole) const {
    if (!is_holding(slot)) return whole.address_of(slot == Slot::input ? Place::input : Place::output);
    return whole.address_of(Place::holding) + offsets_[slot == Slot::first_holding ? 0 : 1];
  }

  Call call_for(const Step& step, const Call& whole, std::int64_t first) const {
    Call call = whole;
    call.input = address_of(step.from, whole);
    call.output = address_of(step.to, whole);
    call.work_area = whole.address_of(Place::holding) + offsets_.back();
    call.direction = step.direction;
    call.scale = step.scale * (step.takes_scale ? whole.scale : 1);
    if (first == 0) return call;
    const Axis& outer = step.layout.batch[sequence_.outer];
    if (!is_holding(step.from)) call.input_start = first * outer.input_stride;
    if (!is_holding(step.to)) call.output_start = first * outer.output_stride;
    if (!step.filters) return call;
    call.filter = static_cast<const std::byte*>(whole.filter) +
                  first * step.filter_strides[sequence_.outer] * spectrum_size_ * complex_bytes(step.precision);
    return call;
  }

  Sequence sequence_;
  std::int64_t share_;
  std::array<std::int64_t, 3> offsets_;
  std::int64_t spectrum_size_;
  std::vector<std::shared_ptr<const Executor>> full_;
  std::vector<std::shared_ptr<const Executor>> rest_;
};

/// None also if the two sizes of portion would want the filter in different orders.
std::optional<Blueprint> plan_in_portions(Backend& backend, const Sequence& sequence, std::int64_t share) {
  const std::optional<Portion> full = plan_portion(backend, sequence, share);
  const std::int64_t left = sequence.entries % share;
  const std::optional<Portion> rest = left == 0 ? Portion{} : plan_portion(backend, sequence, left);
  if (!full || !rest || (left > 0 && rest->whole.filter_order != full->whole.filter_order)) return std::nullopt;

  Blueprint blueprint = full->whole;
  blueprint.work_bytes =
      std::max(blueprint.work_bytes, rest->whole.work_bytes - rest->offsets.back() + full->offsets.back());
  blueprint.table_bytes += rest->whole.table_bytes;
  const std::int64_t portions = sequence.entries / share;
  blueprint.microseconds = blueprint.microseconds * static_cast<double>(portions) + rest->whole.microseconds;
  if (share < sequence.entries) {
    blueprint.description.insert(0, formatted("{} of {} batch entries at a time:\n", share, sequence.entries));
  }
  blueprint.build = [sequence, share, full = *full, rest = *rest] {
    return std::make_unique<SequenceExecutor>(sequence, share, full, rest);
  };
  return blueprint;
}

/// None if the back end declines a step.
std::optional<Blueprint> plan_sequence(Backend& backend, const Sequence& sequence) {
  std::optional<Blueprint> whole = plan_in_portions(backend, sequence, sequence.entries);
  if (!whole || sequence.entries == 1 || std::cmp_less_equal(whole->work_bytes, backend.ample_work_bytes()))
    return whole;
  const double fraction = static_cast<double>(backend.ample_work_bytes()) / static_cast<double>(whole->work_bytes);
  std::int64_t share = even_step(sequence.entries, fraction);
  if (std::optional<Blueprint> parted = plan_in_portions(backend, sequence, share)) return parted;
  while (sequence.entries % share != 0) --share;
  return plan_in_portions(backend, sequence, share);
}

}  // namespace

Sequence Sequence::over(const Shape& batch) {
  const auto first = std::ranges::find_if(batch, [](std::int64_t length) { return length > 1; });
  if (first == batch.end()) return {};
  return {.entries = *first, .outer = static_cast<std::size_t>(first - batch.begin())};
}

Operand Sequence::hold(const Shape& shape, bool is_real, Precision precision, std::int64_t alignment) {
  Shape room = shape;
  room.back() = round_up(room.back(), alignment);
  const std::size_t turn = steps.size() % 2;
  Operand operand = plain_operand(turn == 0 ? Slot::first_holding : Slot::second_holding, room, is_real, precision);
  holding_bytes.at(turn) = std::max(holding_bytes.at(turn), operand.footprint().end);
  operand.shape = shape;
  return operand;
}

std::pair<Blueprint, std::size_t> plan_fastest(Backend& backend, const std::vector<Sequence>& sequences) {
  std::optional<std::pair<Blueprint, std::size_t>> best;
  for (std::size_t index = 0; index < sequences.size(); ++index) {
    std::optional<Blueprint> blueprint = plan_sequence(backend, sequences[index]);
    if (blueprint && (!best || blueprint->microseconds < best->first.microseconds))
      best = {std::move(*blueprint), index};
  }
  if (!best) fail(ErrorCode::invalid_size, "it is too large for {}. Split the batch.", backend.name());
  return std::move(*best);
}

}  // namespace fusefft::pipeline
