#include "gpu/gpu_backend.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "gpu/drafts.hpp"
#include "gpu/relays.hpp"
#include "gpu/searches.hpp"
#include "gpu/specialising.hpp"
#include "planner/trip_bytes.hpp"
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

  Home(std::unique_ptr<Device> own, DiskCache kept)
      : device(std::move(own)), searches(std::make_shared<Searches>(std::move(kept))) {
    device->when_memory_is_short([this] {
      executors.forget();
      work_areas.release_unused();
    });
  }

  std::unique_ptr<Device> device;
  std::shared_ptr<Searches> searches;
  TableStore tables{*device};
  WorkAreas work_areas{*device};
  Workshop workshop{*device, tables, work_areas};
  Demands demands{4 * retained_plans};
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

/// True if `planner::key_of` tells it from every other.
bool has_key(const Transform& transform) {
  const auto is_numbers = [](const Passage& side) { return !side.staging && !side.is_indirect(); };
  return is_numbers(transform.input) && is_numbers(transform.output);
}

/// Relays stay outside a draft, which may end its life on a background thread.
Blueprint plan_around_relays(const Transform& transform, const planner::GpuModel& model, const Device* device,
                             const Planner& plan) {
  const std::int64_t staging = staging_bytes(transform);
  if (staging == 0) return plan(transform);
  const double share = share_for(transform, staging, model);
  if (share == 1) return with_relays(transform, plan, device);
  return in_portions(transform, share,
                     [&](const Transform& part) { return plan_around_relays(part, model, device, plan); });
}

/// Whatever the effort, the numbers are those of general kernels, so that a pipeline makes the same choices.
std::optional<Blueprint> draw_now(const Draft& draft, const Site& site, Effort effort) {
  if (draft.has_user_code && effort == Effort::quick) {
    fail(ErrorCode::invalid_argument,
         "cannot compile your code into a kernel with the quick effort. Plan with the usual one.");
  }
  std::optional<Blueprint> blueprint = draft.draw_general(site);
  if (!blueprint || (effort != Effort::tuned && !draft.has_user_code)) return blueprint;
  std::optional<Blueprint> specialised =
      draft.has_user_code ? draft.draw(site) : draft.draw_specialised(site, blueprint->work_bytes);
  if (!specialised) return std::nullopt;
  if (draft.has_user_code) blueprint->work_bytes = specialised->work_bytes;
  blueprint->description = std::move(specialised->description);
  blueprint->build = std::move(specialised->build);
  return blueprint;
}

Specialisation specialisation_of(const Draft& draft, const Site& site, std::size_t work_bytes, const Home& home) {
  const auto recall = [=, searches = home.searches,
                       compiler = home.device->compiler()]() -> std::expected<Blueprint, std::string> {
    std::string missing;
    std::vector<KernelSource> sources;
    Site recalling = site;
    recalling.resources.memo = searches->recalling(missing);
    recalling.sources = &sources;
    Blueprint blueprint = draft.draw_specialised(recalling, work_bytes);
    if (!missing.empty()) return std::unexpected(missing);
    for (const KernelSource& source : sources) {
      if (!compiler->is_ready(source)) return std::unexpected(source.identity());
    }
    return blueprint;
  };
  const auto prepare = [=, searches = home.searches, compiler = home.device->compiler()] {
    std::vector<KernelSource> sources;
    Site searching{.resources = site.resources, .sources = &sources};
    searching.resources.memo = searches->running();
    draft.draw_specialised(searching, work_bytes);
    for (const KernelSource& source : sources) compiler->make_ready(source);
  };
  return {recall, prepare};
}

Blueprint outline_at(const Site& site, const Transform& transform, Effort effort) {
  return plan_around_relays(transform, site.resources, nullptr, [&](const Transform& inner) {
    return draw_now(draft_of(inner, site.resources), site, effort).value();
  });
}

class GpuBackend final : public Backend {
 public:
  GpuBackend(std::shared_ptr<Home> home, planner::GpuModel model, Effort effort)
      : home_(std::move(home)), model_(std::move(model)), effort_(effort), plan_(++home_->plans) {}

  std::string name() const override { return model_.name; }

  std::shared_ptr<Backend> with_effort(Effort effort) const override {
    home_->work_areas.release_unused();
    return std::make_shared<GpuBackend>(home_, model_, effort);
  }

  Blueprint plan(const Transform& transform) override {
    const auto draw = [&] {
      return plan_around_relays(transform, model_, home_->device.get(),
                                [&](const Transform& inner) { return plan_draft(draft_of(inner, model_)).value(); });
    };
    if (!has_key(transform)) return draw();
    return home_->remembering(std::to_string(std::to_underlying(effort_)) + planner::key_of(transform), draw);
  }

  std::optional<Blueprint> plan_filtering(const Filtering& filtering) override {
    return plan_draft(draft_of(filtering, model_));
  }
  std::optional<Blueprint> plan_succession(const Succession& succession) override {
    return plan_draft(draft_of(succession, model_));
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
  std::optional<Blueprint> plan_draft(const Draft& draft) const {
    // Loading the compiler takes longer than a plan, so it is asked only where it is wanted now.
    const bool compiles_now = effort_ == Effort::tuned || draft.has_user_code;
    const std::string_view lack = compiles_now ? home_->device->compiler()->lack() : "";
    if (!lack.empty() && draft.has_user_code)
      fail(ErrorCode::missing_dependency, "cannot compile your code into a kernel: {}", lack);
    if (!lack.empty()) log_line("planning with the quick effort, on general kernels: {}", lack);

    Site site{model_, &home_->workshop, plan_};
    site.resources.memo = home_->searches->running();
    std::optional<Blueprint> blueprint = draw_now(draft, site, lack.empty() ? effort_ : Effort::quick);
    if (!blueprint || compiles_now || effort_ == Effort::quick) return blueprint;
    blueprint->build = [general = *blueprint, later = specialisation_of(draft, site, blueprint->work_bytes, *home_),
                        home = home_.get()] { return make_specialising(general, later, *home->device, home->demands); };
    blueprint->description += "  until it has specialised kernels, which may take fewer trips\n";
    return blueprint;
  }

  std::shared_ptr<Home> home_;
  planner::GpuModel model_;
  Effort effort_;
  std::uint64_t plan_;
};

}  // namespace

std::shared_ptr<Backend> make_backend(std::unique_ptr<Device> device, std::optional<planner::GpuModel> limits,
                                      DiskCache searches) {
  planner::GpuModel model = std::move(limits).value_or(device->model());
  return std::make_shared<GpuBackend>(std::make_shared<Home>(std::move(device), std::move(searches)), std::move(model),
                                      Effort::tuned);
}

Blueprint outline(const Transform& transform, const planner::GpuModel& model, Effort effort) {
  return outline_at({model}, transform, effort);
}

std::vector<KernelSource> sources_for(const std::vector<Transform>& transforms, const planner::GpuModel& model,
                                      const DiskCache& kept) {
  Searches searches(kept);
  std::vector<std::function<std::vector<KernelSource>()>> jobs;
  jobs.reserve(transforms.size());
  for (const Transform& transform : transforms) {
    jobs.emplace_back([&] {
      std::vector<KernelSource> sources;
      Site site{.resources = model, .sources = &sources};
      site.resources.memo = searches.running();
      outline_at(site, transform, Effort::tuned);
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
