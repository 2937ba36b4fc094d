#include "distributed/local_work.hpp"

#include <algorithm>

#include "support/integers.hpp"
#include "support/text.hpp"

namespace fusefft::distributed {
namespace {

std::size_t aligned_bytes(const Schedule& schedule, Store store, int rank) {
  return round_up<std::int64_t>(schedule.room(store, rank) * schedule.element_bytes(), 256);
}

/// The strides of padded rows of reals, from those of their bins.
void count_reals(Shape& strides) {
  for (std::int64_t& stride : std::span(strides).first(strides.size() - 1)) stride *= 2;
}

Code twiddling_store(Precision precision) {
  return {
      .source = formatted(R"(void store({0}2* output, Element at, {0}2 value, long first_column, double half_turns) {{
  const double angle = (first_column + at.index[0]) * at.index[1] * half_turns;
  const auto [cosine, sine] = fusefft::kernel::unit_root(static_cast<{0}>(angle - 2 * static_cast<int>(angle)));
  output[at.offset] = {{value.x * cosine - value.y * sine, value.x * sine + value.y * cosine}};
}})",
                          precision == Precision::float32 ? "float" : "double"),
      .parameters = parameters<std::int64_t, double>()};
}

}  // namespace

LocalWork::LocalWork(Schedule schedule, int rank, Options options)
    : schedule_(std::move(schedule)),
      rank_(rank),
      ring_offset_(aligned_bytes(schedule_, Store::work, rank)),
      turn_bytes_(aligned_bytes(schedule_, Store::ring, rank)),
      scratch_offset_(ring_offset_ +
                      turn_bytes_ * std::min(2, std::ranges::max(schedule_.stages, {}, &Stage::chunks).chunks)) {
  options.own_work_area = false;
  options.may_overwrite_input = true;
  plans_.reserve(schedule_.stages.size());
  for (const Stage& stage : schedule_.stages) {
    auto& plans = plans_.emplace_back();
    for (int chunk = 0; chunk < stage.chunks && !stage.axes.empty(); ++chunk) {
      const std::int64_t points = schedule_.chunk(stage, rank, chunk).points();
      if (points > 0 && !plans.contains(points)) plans.emplace(points, plan_for(stage, chunk, options));
    }
  }
}

Kind LocalWork::kind_of(const Stage& stage) const {
  return stage.axes.back() + 1 == std::ssize(schedule_.lengths) ? schedule_.kind : Kind::complex_to_complex;
}

LocalWork::Plan LocalWork::plan_for(const Stage& stage, int chunk, const Options& options) {
  const auto counted = [&](auto plan) {
    scratch_bytes_ = std::max(scratch_bytes_, plan.work_area_bytes());
    table_bytes_ += plan.table_bytes();
    return plan;
  };
  const Box box = schedule_.chunk(stage, rank_, chunk);
  Shape from = Array{schedule_.decomposition.box(stage.cut, rank_), stage.source_order}.strides();
  Shape to = schedule_.result_array(stage, rank_, chunk).strides();
  if (stage.twiddles) {
    const auto towards = [&](Direction direction) {
      return counted(Pipeline(Fft{.precision = schedule_.precision,
                                  .direction = direction,
                                  .lengths = {box.length(0)},
                                  .batch = {box.length(1)},
                                  .load = {.strides = {from[1], from[0]}},
                                  .store = {.strides = {to[1], to[0]}, .code = twiddling_store(schedule_.precision)}},
                              options));
    };
    return Twiddled{towards(Direction::forward), towards(Direction::inverse)};
  }
  const Kind kind = kind_of(stage);
  if (kind != Kind::complex_to_complex) count_reals(kind == Kind::real_to_complex ? from : to);
  Layout layout;
  for (int axis = 0; axis < std::ssize(from); ++axis) {
    const bool is_transformed = std::ranges::count(stage.axes, axis) > 0;
    (is_transformed ? layout.axes : layout.batch)
        .push_back({is_transformed ? schedule_.lengths[axis] : box.length(axis), from[axis], to[axis]});
  }
  Problem problem{.kind = kind, .precision = schedule_.precision};
  (stage.result == stage.source ? problem.in_place : problem.out_of_place) = layout;
  return counted(AnyPlan(problem, options));
}

std::byte* LocalWork::address_of(Store store, int chunk, const Arrays& arrays) const {
  if (store == Store::data) return arrays.data;
  return arrays.work_area + (store == Store::ring ? ring_offset_ + chunk % 2 * turn_bytes_ : 0);
}

void LocalWork::transform(std::size_t stage, int chunk, const Arrays& arrays, Direction direction,
                          Execution execution) const {
  const Stage& now = schedule_.stages[stage];
  const Box box = schedule_.chunk(now, rank_, chunk);
  if (now.axes.empty() || box.points() == 0) return;
  const Array source{schedule_.decomposition.box(now.cut, rank_), now.source_order};
  const std::byte* input = address_of(now.source, chunk, arrays) + source.offset_of(box) * schedule_.element_bytes();
  std::byte* output = address_of(now.result, chunk, arrays) +
                      schedule_.result_array(now, rank_, chunk).offset_of(box) * schedule_.element_bytes();
  const auto points = static_cast<double>(product(schedule_.lengths));
  execution.scale = now.axes.front() == 0 ? execution.scale.factor(points) : 1;
  execution.work_area = arrays.work_area + scratch_offset_;
  const Plan& plan = plans_[stage].at(box.points());
  if (const auto* plain = std::get_if<AnyPlan>(&plan)) return plain->execute(input, output, direction, execution);
  const bool is_forward = direction == Direction::forward;
  std::get<Twiddled>(plan)[is_forward ? 0 : 1].execute(input, output,
                                                       {execution.scale,
                                                        execution.stream,
                                                        execution.work_area,
                                                        {},
                                                        {.arguments = {box.start[1], (is_forward ? -2 : 2) / points}}});
}

}  // namespace fusefft::distributed
