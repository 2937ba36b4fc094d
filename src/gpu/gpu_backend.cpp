#include "gpu/gpu_backend.hpp"

#include <mutex>

#include "gpu/recipe_executor.hpp"
#include "planner/planner.hpp"

namespace fusefft::gpu {
namespace {

Blueprint outline(const planner::Recipe& recipe) {
  return {.work_bytes = static_cast<std::size_t>(recipe.work_bytes()), .description = describe(recipe), .build = {}};
}

class FencedWorkArea final : public WorkArea {
 public:
  FencedWorkArea(Device& device, std::size_t bytes) : memory_(device.allocate(bytes)), fence_(device.make_fence()) {}

  void run(const Executor& executor, Call call) override {
    const std::scoped_lock lock(mutex_);
    call.work_area = memory_.get();
    fence_->pass(call.stream, [&executor, &call] { executor.run(call); });
  }

 private:
  std::shared_ptr<void> memory_;
  std::unique_ptr<Fence> fence_;
  std::mutex mutex_;
};

class GpuBackend final : public Backend {
 public:
  GpuBackend(std::unique_ptr<Device> device, std::optional<planner::GpuModel> limits) : device_(std::move(device)), model_(std::move(limits).value_or(device_->model())), tables_(*device_) {}

  std::string name() const override { return model_.name; }

  Blueprint plan(const Transform& transform) override {
    planner::Recipe recipe = planner::choose_recipe(transform, model_);
    Blueprint blueprint = outline(recipe);
    blueprint.build = [this, recipe = std::move(recipe)] { return make_executor(recipe, *device_, tables_); };
    return blueprint;
  }

  std::unique_ptr<WorkArea> make_work_area(std::size_t bytes) override {
    return std::make_unique<FencedWorkArea>(*device_, bytes);
  }

  std::shared_ptr<void> allocate(std::size_t bytes) override { return device_->allocate(bytes); }
  void copy(void* to, const void* from, std::size_t bytes, Stream stream) override { device_->copy(to, from, bytes, stream); }
  bool can_reach(const void* address) const override { return device_->can_reach(address); }

 private:
  std::unique_ptr<Device> device_;
  planner::GpuModel model_;
  TableStore tables_;
};

}  // namespace

std::shared_ptr<Backend> make_backend(std::unique_ptr<Device> device, std::optional<planner::GpuModel> limits) {
  return std::make_shared<GpuBackend>(std::move(device), std::move(limits));
}

Blueprint outline(const Transform& transform, const planner::GpuModel& model) {
  return outline(planner::choose_recipe(transform, model));
}

}  // namespace fusefft::gpu
