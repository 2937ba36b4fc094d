#include "cpu/cpu_plan.hpp"

#include <algorithm>

#include "problem/portions.hpp"
#include "problem/route.hpp"
#include "support/integers.hpp"
#include "support/text.hpp"

namespace fusefft::cpu {
namespace {

constexpr std::int64_t portion_bytes = 128 << 10;

class RouteExecutor final : public Executor {
 public:
  RouteExecutor(Route route, const std::vector<Blueprint>& legs) : route_(std::move(route)) {
    for (const Blueprint& leg : legs) legs_.push_back(leg.build());
  }

  void run(const Call& whole) const override {
    for (std::size_t index = 0; index < legs_.size(); ++index) {
      const Leg& leg = route_.legs[index];
      Call call = whole;
      call.input = whole.address_of(leg.from);
      call.output = whole.address_of(leg.to);
      call.input_start = whole.start_of(leg.from);
      call.output_start = whole.start_of(leg.to);
      call.work_area = whole.address_of(Place::holding) + route_.holding_bytes;
      if (index + 1 < legs_.size()) call.scale = 1;
      legs_[index]->run(call);
    }
  }

 private:
  Route route_;
  std::vector<std::shared_ptr<const Executor>> legs_;
};

class SumExecutor final : public Executor {
 public:
  SumExecutor(Axis terms, std::shared_ptr<const Executor> term) : terms_(terms), term_(std::move(term)) {}

  void run(const Call& whole) const override {
    Call call = whole;
    for (std::int64_t term = 0; term < terms_.length; ++term) {
      term_->run(call);
      call.input_start += terms_.input_stride;
      call.adds = true;
    }
  }

 private:
  Axis terms_;
  std::shared_ptr<const Executor> term_;
};

std::int64_t bytes_of(const Transform& transform) {
  return point_count(complex_axes(transform)) * complex_bytes(transform.precision);
}

/// Small work would not repay waking the threads, and the user's callables need not be safe to call from several.
Processor processor_for(const Transform& transform, const Processor& processor) {
  const auto& [load, store] = std::tie(transform.input.staging, transform.output.staging);
  const bool calls_back = (load && load->load) || (store && store->store);
  return calls_back || bytes_of(transform) <= portion_bytes ? processor.alone() : processor;
}

Blueprint plan_term(const Transform& transform, const Processor& processor) {
  const std::int64_t bytes = bytes_of(transform);
  const int rank = static_cast<int>(transform.axes.size());
  if (rank > 1 && bytes > portion_bytes && can_go_in_portions(transform)) {
    const double share = static_cast<double>(portion_bytes) / static_cast<double>(bytes);
    const std::int64_t entries = transform.batch.back().length;
    const std::int64_t portions = divide_up(entries, even_step(entries, share));
    const bool is_dealt = is_worth_dealing(portions, bytes / portions, processor.threads);
    const Planner plan = [&](const Transform& part) {
      return plan_term(part, is_dealt ? processor.alone() : processor);
    };
    return in_portions(transform, share, plan, is_dealt ? processor.threads : 1);
  }
  // The inner axes go together, so that they can be taken in portions along the outermost.
  const Route chosen = route(transform, rank > 1 ? std::vector{rank - 1, 1} : std::vector{1});
  std::vector<Blueprint> legs;
  Blueprint whole;
  for (const Leg& leg : chosen.legs) {
    const bool is_sweep = leg.transform.axes.size() == 1;
    const Blueprint& part =
        legs.emplace_back(is_sweep ? plan_sweep(leg.transform, processor) : plan_term(leg.transform, processor));
    whole.work_bytes = std::max(whole.work_bytes, chosen.holding_bytes + part.work_bytes);
    whole.description += is_sweep ? formatted("  pass: {}\n", part.description) : part.description;
    whole.microseconds += part.microseconds;
    whole.table_bytes += part.table_bytes;
  }
  whole.build = legs.size() == 1 ? legs.front().build : [=] { return std::make_unique<RouteExecutor>(chosen, legs); };
  return whole;
}

std::string describe(const Processor& processor) {
  return formatted("  {} thread{}, with {}\n", processor.threads, processor.threads == 1 ? "" : "s",
                   processor.instructions->name);
}

}  // namespace

Blueprint plan_axes(const Transform& transform, const Processor& processor) {
  const Processor used = processor_for(transform, processor);
  Blueprint blueprint = plan_term(transform, used);
  blueprint.description += describe(used);
  if (const Axis terms = transform.output.terms(); terms.length > 1) {
    blueprint.build = [terms, build = blueprint.build] { return std::make_unique<SumExecutor>(terms, build()); };
  }
  return blueprint;
}

Blueprint plan_filtered_axis(const Filtering& filtering, const Processor& processor) {
  const Processor used = processor_for(filtering.transform, processor);
  Blueprint blueprint = plan_sweep(filtering, used);
  blueprint.description = formatted("  pass: {}\n{}", blueprint.description, describe(used));
  blueprint.filter_order = {{filtering.transform.axes.front().length, 1, 1}};
  return blueprint;
}

}  // namespace fusefft::cpu
