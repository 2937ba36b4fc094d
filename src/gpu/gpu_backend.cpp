#include "gpu/gpu_backend.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "gpu/cluster_fallback.hpp"
#include "gpu/kernel_source.hpp"
#include "gpu/recipe_executor.hpp"
#include "gpu/relays.hpp"
#include "gpu/work_areas.hpp"
#include "planner/describe.hpp"
#include "planner/filtering.hpp"
#include "planner/planner.hpp"
#include "planner/recipe_bytes.hpp"
#include "problem/portions.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"
#include "support/parallel.hpp"

namespace fusefft::gpu {
namespace {

/// What the back ends of one device share, whatever their efforts.
struct Home {
  static constexpr std::size_t retained_plans = 256;
  static constexpr std::size_t retained_table_bytes = 64 << 20;

  Home(std::unique_ptr<Device> own, DiskCache kept) : device(std::move(own)), recipes(std::move(kept)) {
    device->when_memory_is_short([this] {
      executors.forget();
      work_areas.release_unused();
    });
  }

  std::unique_ptr<Device> device;
  DiskCache recipes;
  TableStore tables{*device};
  WorkAreas work_areas{*device};
  SharedCache<const Blueprint> blueprints{retained_plans};
  SharedCache<const Executor> executors{retained_table_bytes};
  std::atomic<std::uint64_t> plans = 0;

  /// So that the same problem is planned again in microseconds.
  Blueprint remembering(const std::string& key, const std::function<Blueprint()>& draw) {
    const std::shared_ptr<const Blueprint> drawn =
        blueprints.get(key, [&] { return std::make_shared<Blueprint>(draw()); });
    const std::size_t weight = std::max<std::size_t>(drawn->table_bytes, retained_table_bytes / retained_plans);
    return {.work_bytes = drawn->work_bytes,
            .description = drawn->description,
            .build = [=, this] { return executors.get(key, drawn->build, weight); },
            .microseconds = drawn->microseconds,
            .table_bytes = drawn->table_bytes};
  }
};

/// A model alone is enough for drawing up blueprints. Building them takes a device and its tables.
struct Site {
  const planner::GpuModel& model;
  const DiskCache& recipes;
  Home* home = nullptr;
  std::uint64_t plan = 0;  ///< Its number on that device.
  std::vector<KernelSource>* sources = nullptr;

  Device* device() const { return home == nullptr ? nullptr : home->device.get(); }
};

/// True if `planner::key_of` tells it from every other.
bool has_key(const Transform& transform) {
  const auto is_numbers = [](const Passage& side) { return !side.staging && !side.is_indirect(); };
  return is_numbers(transform.input) && is_numbers(transform.output);
}

void refuse_code_if_quick(const Site& site, const Transform& transform) {
  for (const Passage* side : {&transform.input, &transform.output}) {
    const bool has_code = side->callback || (side->staging && side->staging->stages.format == kernel::Format::code);
    if (!has_code || !site.model.is_quick) continue;
    const std::string_view lack = site.home == nullptr ? "" : site.device()->lack_of_compiler();
    if (!lack.empty()) fail(ErrorCode::missing_dependency, "cannot compile your code into a kernel: {}", lack);
    fail(ErrorCode::invalid_argument,
         "cannot compile your code into a kernel with the quick effort. Plan with the usual one.");
  }
}

Blueprint blueprint_of(const Site& site, const planner::Recipe& recipe, const Transform& transform) {
  refuse_code_if_quick(site, transform);
  for (const planner::Sweep& sweep : recipe.sweeps) {
    for (const planner::Trip& trip : sweep.trips) {
      if (site.sources != nullptr) site.sources->push_back(source_of(trip, transform.input, transform.output));
    }
  }
  return {.work_bytes = static_cast<std::size_t>(recipe.work_bytes()),
          .description = describe(recipe),
          .build =
              [=, home = site.home, plan = site.plan] {
                return make_executor(recipe, transform.input, transform.output, *home->device, home->tables, plan);
              },
          .microseconds = recipe.microseconds(),
          .table_bytes = table_bytes(recipe) + weight_bytes(transform)};
}

/// The planner is a pure function, so a kept recipe is the one that it would choose again.
planner::Recipe recipe_for(const Site& site, const Transform& transform) {
  if (!has_key(transform) || site.model.is_quick) return planner::choose_recipe(transform, site.model);
  const std::string key =
      formatted("recipe {} {}{}", planner_digest(), planner::key_of(site.model), planner::key_of(transform));
  if (const std::optional<std::string> bytes = site.recipes.find(key)) {
    if (std::optional<planner::Recipe> kept = planner::recipe_from_bytes(*bytes)) return std::move(*kept);
  }
  planner::Recipe recipe = planner::choose_recipe(transform, site.model);
  site.recipes.store(key, planner::to_bytes(recipe));
  return recipe;
}

Blueprint plan_at(const Site& site, const Transform& transform);

void add_cluster_fallback(Blueprint& blueprint, const Site& site, const Transform& transform, int cluster_blocks) {
  planner::GpuModel model = site.model;
  model.cluster_blocks = 1;
  const auto plan_without = [=, home = site.home, plan = site.plan] {
    return plan_at({model, home->recipes, home, plan}, transform);
  };
  blueprint.build = [=, usual = std::move(blueprint.build), home = site.home] {
    return with_cluster_fallback(usual(), cluster_blocks, plan_without, *home->device, home->work_areas);
  };
}

Blueprint plan_at(const Site& site, const Transform& transform) {
  const Planner again = [&](const Transform& part) { return plan_at(site, part); };
  // Data that rests in the work area stays in the L2 cache, and the work area small, if the batch goes in portions.
  const auto share_for = [&](std::int64_t resting_bytes) {
    const std::int64_t most = site.model.scratch_bytes;
    return resting_bytes > most && can_go_in_portions(transform)
               ? static_cast<double>(most) / static_cast<double>(resting_bytes)
               : 1;
  };
  if (const std::int64_t staging = staging_bytes(transform); staging > 0) {
    const double share = share_for(staging);
    return share < 1 ? in_portions(transform, share, again) : with_relays(transform, again, site.device());
  }
  const planner::Recipe recipe = recipe_for(site, transform);
  if (const double share = share_for(recipe.holding_bytes); share < 1) return in_portions(transform, share, again);
  Blueprint blueprint = blueprint_of(site, recipe, transform);
  if (recipe.cluster_blocks() > 1) add_cluster_fallback(blueprint, site, transform, recipe.cluster_blocks());
  return blueprint;
}

class GpuBackend final : public Backend {
 public:
  GpuBackend(std::shared_ptr<Home> home, planner::GpuModel model)
      : home_(std::move(home)), model_(std::move(model)), plan_(++home_->plans) {}

  std::string name() const override { return model_.name; }

  std::shared_ptr<Backend> with_effort(Effort effort) const override {
    home_->work_areas.release_unused();
    planner::GpuModel model = model_;
    const std::string_view lack = effort == Effort::quick ? "" : home_->device->lack_of_compiler();
    if (!lack.empty()) log_line("planning with the quick effort, on the general kernel: {}", lack);
    model.is_quick = effort == Effort::quick || !lack.empty();
    return std::make_shared<GpuBackend>(home_, std::move(model));
  }

  Blueprint plan(const Transform& transform) override {
    if (!has_key(transform)) return plan_at(site(), transform);
    return home_->remembering((model_.is_quick ? "quick" : "tuned") + planner::key_of(transform),
                              [&] { return plan_at(site(), transform); });
  }

  std::optional<Blueprint> plan_filtering(const Filtering& filtering) override {
    const std::optional<planner::Recipe> recipe = planner::choose_recipe(filtering, model_);
    if (!recipe) return std::nullopt;
    Blueprint blueprint = blueprint_of(site(), *recipe, filtering.transform);
    blueprint.filter_order = planner::filter_order_of(*recipe);
    return blueprint;
  }

  std::optional<Blueprint> plan_succession(const Succession& succession) override {
    const std::optional<planner::Recipe> recipe = planner::choose_recipe(succession, model_);
    if (!recipe) return std::nullopt;
    return blueprint_of(site(), *recipe, succession.first);
  }

  std::int64_t ample_work_bytes() const override { return 8 * model_.scratch_bytes; }

  std::shared_ptr<WorkArea> make_work_area(std::size_t bytes, bool is_shared) override {
    return is_shared ? home_->work_areas.find_shared(bytes) : home_->work_areas.make_own(bytes);
  }

  void keep_for_graph(Stream stream, const std::shared_ptr<const void>& resource) override {
    if (const Graph graph = home_->device->graph_on(stream)) home_->work_areas.keep_for(graph, resource);
  }

  std::shared_ptr<void> allocate(std::size_t bytes) override { return home_->device->allocate(bytes); }
  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override {
    home_->device->copy(to, from, bytes, stream);
  }
  bool can_reach(const void* address, Stream stream) const override {
    // Memory that a graph allocates does not exist until that is launched.
    return home_->device->can_reach(address) || home_->device->graph_on(stream);
  }

 private:
  Site site() const { return {model_, home_->recipes, home_.get(), plan_}; }

  std::shared_ptr<Home> home_;
  planner::GpuModel model_;
  std::uint64_t plan_;
};

}  // namespace

std::shared_ptr<Backend> make_backend(std::unique_ptr<Device> device, std::optional<planner::GpuModel> limits,
                                      DiskCache recipes) {
  planner::GpuModel model = std::move(limits).value_or(device->model());
  return std::make_shared<GpuBackend>(std::make_shared<Home>(std::move(device), std::move(recipes)), std::move(model));
}

Blueprint outline(const Transform& transform, const planner::GpuModel& model) {
  return plan_at({model, DiskCache()}, transform);
}

std::vector<KernelSource> sources_for(const std::vector<Transform>& transforms, const planner::GpuModel& model,
                                      const DiskCache& recipes) {
  std::vector<std::function<std::vector<KernelSource>()>> jobs;
  jobs.reserve(transforms.size());
  for (const Transform& transform : transforms) {
    jobs.emplace_back([&] {
      std::vector<KernelSource> sources;
      plan_at({.model = model, .recipes = recipes, .sources = &sources}, transform);
      return sources;
    });
  }
  std::set<std::string> seen;
  std::vector<KernelSource> distinct;
  for (const std::vector<KernelSource>& sources : in_parallel(jobs)) {
    std::ranges::copy_if(sources, std::back_inserter(distinct),
                         [&](const KernelSource& source) { return seen.insert(source.identity()).second; });
  }
  return distinct;
}

}  // namespace fusefft::gpu
