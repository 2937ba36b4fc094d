#include "gpu/cluster_fallback.hpp"

#include <mutex>
#include <utility>

namespace fusefft::gpu {
namespace {

class ClusterFallback final : public Executor {
 public:
  ClusterFallback(std::shared_ptr<const Executor> usual, int cluster_blocks, std::function<Blueprint()> plan_without,
                  Device& device, WorkAreas& work_areas)
      : usual_(std::move(usual)),
        cluster_blocks_(cluster_blocks),
        plan_without_(std::move(plan_without)),
        device_(device),
        work_areas_(work_areas) {}

  void run(const Call& call) const override {
    if (device_.cluster_blocks_on(call.stream) >= cluster_blocks_) return usual_->run(call);
    build_spare();
    if (work_area_) return work_area_->run(*spare_, call);
    spare_->run(call);
  }

  bool may_use_work_area() const override { return usual_->may_use_work_area(); }

 private:
  void build_spare() const {
    const std::scoped_lock lock(mutex_);
    if (spare_) return;
    const Blueprint blueprint = plan_without_();
    if (blueprint.work_bytes > 0) work_area_ = work_areas_.make_own(blueprint.work_bytes);
    spare_ = blueprint.build();
  }

  std::shared_ptr<const Executor> usual_;
  int cluster_blocks_;
  std::function<Blueprint()> plan_without_;
  Device& device_;
  WorkAreas& work_areas_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Executor> spare_;
  mutable std::shared_ptr<WorkArea> work_area_;
};

}  // namespace

std::shared_ptr<const Executor> with_cluster_fallback(std::shared_ptr<const Executor> usual, int cluster_blocks,
                                                      std::function<Blueprint()> plan_without, Device& device,
                                                      WorkAreas& work_areas) {
  return std::make_shared<ClusterFallback>(std::move(usual), cluster_blocks, std::move(plan_without), device,
                                           work_areas);
}

}  // namespace fusefft::gpu
