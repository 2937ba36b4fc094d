#include "gpu/portions.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "problem/footprint.hpp"
#include "support/integers.hpp"

namespace fusefft::gpu {
namespace {

class PortionExecutor final : public Executor {
 public:
  PortionExecutor(Axis outer, std::int64_t step, std::unique_ptr<Executor> full, std::unique_ptr<Executor> rest)
      : outer_(outer), step_(step), full_(std::move(full)), rest_(std::move(rest)) {}

  void run(const Call& whole) const override {
    for (std::int64_t first = 0; first < outer_.length; first += step_) {
      Call call = whole;
      call.input_start += first * outer_.input_stride;
      call.output_start += first * outer_.output_stride;
      (first + step_ <= outer_.length ? full_ : rest_)->run(call);
    }
  }

 private:
  Axis outer_;
  std::int64_t step_;
  std::unique_ptr<Executor> full_;
  std::unique_ptr<Executor> rest_;
};

}  // namespace

bool can_go_in_portions(const Transform& transform) {
  return !transform.batch.empty() && (!transform.in_place || entries_stay_apart(transform));
}

Blueprint in_portions(const Transform& transform, double share, const Planner& plan) {
  const Axis outer = transform.batch.back();
  const std::int64_t step = even_step(outer.length, share);
  Transform whole = transform;
  // A portion cannot see that its input overlaps the next one's.
  whole.may_overwrite_input = whole.may_overwrite_input && is_nested(stored_axes(whole, Side::input), Side::input);
  const Blueprint full = plan(with_outer_length(whole, step));
  const Blueprint rest = outer.length % step == 0 ? Blueprint{} : plan(with_outer_length(whole, outer.length % step));
  const std::int64_t full_portions = outer.length / step;
  return {.work_bytes = std::max(full.work_bytes, rest.work_bytes),
          .description = fmt::format("  {} of {} batch entries at a time:\n{}", step, outer.length, full.description),
          .build =
              [=] {
                return std::make_unique<PortionExecutor>(outer, step, full.build(),
                                                         rest.build ? rest.build() : nullptr);
              },
          .microseconds = full.microseconds * static_cast<double>(full_portions) + rest.microseconds};
}

}  // namespace fusefft::gpu
