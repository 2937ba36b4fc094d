#include "gpu/drafts.hpp"

#include "gpu/cluster_fallback.hpp"
#include "gpu/kernel_source.hpp"
#include "gpu/recipe_executor.hpp"
#include "planner/describe.hpp"
#include "planner/filtering.hpp"
#include "planner/planner.hpp"
#include "planner/sweeps.hpp"
#include "problem/portions.hpp"

namespace fusefft::gpu {
namespace {

bool has_user_code(const Transform& transform) {
  const auto has_code = [](const Passage& side) {
    return side.callback || (side.staging && side.staging->stages.format == kernel::Format::code);
  };
  return has_code(transform.input) || has_code(transform.output);
}

Blueprint blueprint_of(const Site& site, const planner::Recipe& recipe, const Transform& transform) {
  for (const planner::Sweep& sweep : recipe.sweeps) {
    for (const planner::Trip& trip : sweep.trips) {
      if (site.sources == nullptr || trip.passes.front().is_general) continue;
      site.sources->push_back(source_of(trip, transform.input, transform.output));
    }
  }
  return {.work_bytes = static_cast<std::size_t>(recipe.work_bytes()),
          .description = describe(recipe),
          .build =
              [=, workshop = site.workshop, plan = site.plan] {
                return make_executor(recipe, transform.input, transform.output, workshop->device, workshop->tables,
                                     plan);
              },
          .microseconds = recipe.microseconds() * static_cast<double>(transform.output.terms().length),
          .table_bytes = table_bytes(recipe) + weight_bytes(transform)};
}

Blueprint draw_transform(const Site& site, const Transform& transform, const planner::Arithmetic& arithmetic) {
  const planner::Recipe recipe = planner::choose_recipe(transform, arithmetic, site.resources);
  if (const double share = share_for(transform, recipe.holding_bytes, site.resources); share < 1) {
    return in_portions(transform, share, [&](const Transform& part) { return draw_transform(site, part, arithmetic); });
  }
  Blueprint blueprint = blueprint_of(site, recipe, transform);
  if (recipe.cluster_blocks() == 1) return blueprint;

  // General kernels have no clusters, and keep the caller from waiting.
  Site narrow{planner::GpuModel(site.resources), site.workshop, site.plan};
  narrow.resources.cluster_blocks = 1;
  narrow.resources.has_only_general_kernels = !has_user_code(transform);
  const auto plan_without = [=] { return draw_transform(narrow, transform, arithmetic); };
  blueprint.build = [=, usual = std::move(blueprint.build), blocks = recipe.cluster_blocks()] {
    return with_cluster_fallback(usual(), blocks, plan_without, narrow.workshop->device, narrow.workshop->work_areas);
  };
  return blueprint;
}

}  // namespace

std::optional<Blueprint> Draft::draw_general(Site site) const {
  site.resources.has_only_general_kernels = true;
  std::optional<Blueprint> blueprint = draw(site);
  if (blueprint) blueprint->work_bytes = widen(static_cast<std::int64_t>(blueprint->work_bytes));
  return blueprint;
}

Blueprint Draft::draw_specialised(Site site, std::size_t work_bytes) const {
  const std::size_t earlier_sources = site.sources == nullptr ? 0 : site.sources->size();
  for (const bool may_chain : {true, false}) {
    site.resources.may_chain = may_chain;
    if (std::optional<Blueprint> blueprint = draw(site); blueprint && blueprint->work_bytes <= work_bytes)
      return *blueprint;
    if (site.sources != nullptr) site.sources->resize(earlier_sources);
  }
  return draw_general(site).value();  // NOLINT(bugprone-unchecked-optional-access): the caller has had one
}

Draft draft_of(const Transform& transform, const planner::GpuModel& gpu) {
  const planner::Arithmetic arithmetic = planner::choose_arithmetic(transform, gpu);
  const bool is_one_pass = arithmetic.size() == 1 && !arithmetic.front().is_long();
  return {.draw = [=](const Site& site) { return draw_transform(site, transform, arithmetic); },
          .widen =
              [=](std::int64_t bytes) {
                return is_one_pass ? bytes : planner::work_bytes_with_chains(transform, bytes, gpu);
              },
          .has_user_code = has_user_code(transform)};
}

Draft draft_of(const Filtering& filtering, const planner::GpuModel& /*gpu*/) {
  const auto draw = [=](const Site& site) {
    return planner::choose_recipe(filtering, site.resources).transform([&](const planner::Recipe& recipe) {
      Blueprint blueprint = blueprint_of(site, recipe, filtering.transform);
      blueprint.filter_order = planner::filter_order_of(recipe);
      return blueprint;
    });
  };
  // A ring and its counters take less than the scratch that they replace.
  return {.draw = draw, .widen = std::identity{}, .has_user_code = has_user_code(filtering.transform)};
}

Draft draft_of(const Succession& succession, const planner::GpuModel& gpu) {
  const auto draw = [=](const Site& site) {
    return planner::choose_recipe(succession, site.resources).transform([&](const planner::Recipe& recipe) {
      return blueprint_of(site, recipe, succession.first);
    });
  };
  const std::int64_t bytes = point_count(complex_axes(succession.first)) * complex_bytes(succession.first.precision);
  return {.draw = draw,
          .widen = [counters =
                        planner::most_counter_bytes(bytes, gpu)](std::int64_t general) { return general + counters; },
          .has_user_code = has_user_code(succession.first) || has_user_code(succession.second)};
}

double share_for(const Transform& transform, std::int64_t resting_bytes, const planner::GpuModel& gpu) {
  if (resting_bytes <= gpu.scratch_bytes || !can_go_in_portions(transform)) return 1;
  return static_cast<double>(gpu.scratch_bytes) / static_cast<double>(resting_bytes);
}

}  // namespace fusefft::gpu
