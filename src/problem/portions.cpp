#include "problem/portions.hpp"

#include <algorithm>

#include "problem/footprint.hpp"
#include "support/integers.hpp"
#include "support/team.hpp"
#include "support/text.hpp"

namespace fusefft {
namespace {

struct Division {
  Axis outer;
  std::int64_t step;
  int threads;
  std::size_t work_bytes;  ///< Of each thread.

  std::int64_t portions() const { return divide_up(outer.length, step); }
};

class PortionExecutor final : public Executor {
 public:
  PortionExecutor(const Division& division, std::shared_ptr<const Executor> full, std::shared_ptr<const Executor> rest)
      : division_(division), full_(std::move(full)), rest_(std::move(rest)) {}

  void run(const Call& whole) const override {
    const Axis& outer = division_.outer;
    const std::int64_t step = division_.step;
    share_out(division_.threads, division_.portions(), [&](std::int64_t portion, std::int64_t end, int member) {
      for (std::int64_t first = portion * step; first < end * step; first += step) {
        Call call = whole;
        call.input_start += first * outer.input_stride;
        call.output_start += first * outer.output_stride;
        call.work_area = whole.address_of(Place::holding) + member * division_.work_bytes;
        (first + step <= outer.length ? full_ : rest_)->run(call);
      }
    });
  }

 private:
  Division division_;
  std::shared_ptr<const Executor> full_;
  std::shared_ptr<const Executor> rest_;
};

}  // namespace

bool can_go_in_portions(const Transform& transform) {
  return !transform.batch.empty() && (!transform.in_place || entries_stay_apart(transform));
}

Blueprint in_portions(const Transform& transform, double share, const Planner& plan, int threads) {
  const Axis outer = transform.batch.back();
  const std::int64_t step = even_step(outer.length, share);
  Transform whole = transform;
  // A portion cannot see that its input overlaps the next one's.
  whole.may_overwrite_input = whole.may_overwrite_input && is_nested(stored_axes(whole, Side::input), Side::input);
  const Blueprint full = plan(with_outer_length(whole, step));
  const Blueprint rest = outer.length % step == 0 ? Blueprint{} : plan(with_outer_length(whole, outer.length % step));
  const std::int64_t full_portions = outer.length / step;
  const Division division{outer, step, threads, std::max(full.work_bytes, rest.work_bytes)};
  return {.work_bytes = division.work_bytes * std::min<std::int64_t>(threads, division.portions()),
          .description = formatted("  {} of {} batch entries at a time:\n{}", step, outer.length, full.description),
          .build =
              [=] {
                return std::make_unique<PortionExecutor>(division, full.build(), rest.build ? rest.build() : nullptr);
              },
          .microseconds = full.microseconds * static_cast<double>(full_portions) + rest.microseconds,
          .table_bytes = full.table_bytes + rest.table_bytes};
}

}  // namespace fusefft
