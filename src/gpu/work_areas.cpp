#include "gpu/work_areas.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <thread>
#include <utility>

#include <fusefft/error.hpp>

namespace fusefft::gpu {
namespace {

/// Up to this, sizes are rounded up so that plans can share. A pool grows to about twice as much.
constexpr std::size_t largest_rounded_bytes = std::size_t{256} << 20;

}  // namespace

/// Memory, and the fence behind which its executions follow each other.
class Area {
 public:
  Area(Device& device, std::size_t bytes) : memory_(device.allocate(bytes)), fence_(device.make_fence()) {}

  void run(const Executor& executor, Call call) {
    const std::scoped_lock lock(enqueueing_);
    call.work_area = memory_.get();
    fence_->pass(call.stream, [&] { executor.run(call); });
  }

  bool is_idle() {
    const std::unique_lock lock(enqueueing_, std::try_to_lock);
    return lock && fence_->is_passed();
  }

  void give_to(const Graph& next, Device& device) {
    fence_ = device.make_fence();
    graph = next;
  }

  /// Only a hint, since it is the fence that keeps the order. One handle may name a different stream on each thread.
  std::pair<Stream, std::thread::id> last_user;
  std::weak_ptr<const void> graph;

 private:
  std::shared_ptr<void> memory_;
  std::unique_ptr<Fence> fence_;
  std::mutex enqueueing_;
};

class WorkAreas::Pool final : public WorkArea {
 public:
  Pool(WorkAreas& owner, std::size_t bytes, std::size_t most_areas)
      : owner_(owner), bytes_(bytes), most_areas_(most_areas), areas_{new_area()} {}

  void run(const Executor& executor, const Call& call) override {
    const Graph graph = owner_.device_.graph_on(call.stream);
    const std::pair user(call.stream, std::this_thread::get_id());
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Area> area = graph ? area_in(graph, user) : area_for(user);
    area->last_user = user;
    lock.unlock();
    area->run(executor, call);
  }

 private:
  using User = decltype(Area::last_user);

  std::shared_ptr<Area> new_area() const { return std::make_shared<Area>(owner_.device_, bytes_); }

  std::shared_ptr<Area> area_for(const User& user) {
    if (most_areas_ == 1) return areas_.front();
    auto found = std::ranges::find(areas_, user, &Area::last_user);
    if (found == areas_.end()) found = std::ranges::find_if(areas_, &Area::is_idle);
    if (found != areas_.end()) return *found;
    try {
      if (areas_.size() < most_areas_) return areas_.emplace_back(new_area());
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) throw;
      most_areas_ = areas_.size();
    }
    std::ranges::rotate(areas_, areas_.begin() + 1);
    return areas_.back();
  }

  /// It stays with the pool after the graph is gone, since a program may have copied that graph's kernel arguments.
  std::shared_ptr<Area> area_in(const Graph& graph, const User& user) {
    for (const std::shared_ptr<Area>& area : graph_areas_) {
      if (area->graph.lock() == graph && area->last_user == user) return area;
    }
    const auto unused = std::ranges::find_if(graph_areas_, [](const auto& area) { return area->graph.expired(); });
    std::shared_ptr<Area> area = unused != graph_areas_.end() ? *unused : graph_areas_.emplace_back(new_area());
    area->give_to(graph, owner_.device_);
    owner_.keep_for(graph, area);
    return area;
  }

  WorkAreas& owner_;
  std::size_t bytes_;
  std::size_t most_areas_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Area>> areas_;
  std::vector<std::shared_ptr<Area>> graph_areas_;
};

std::shared_ptr<WorkArea> WorkAreas::make_own(std::size_t bytes) { return std::make_shared<Pool>(*this, bytes, 1); }

std::shared_ptr<WorkArea> WorkAreas::find_shared(std::size_t bytes) {
  if (bytes < largest_rounded_bytes) bytes = std::bit_ceil(bytes);
  const std::size_t most_areas = std::clamp<std::size_t>(2 * largest_rounded_bytes / bytes, 2, 64);
  return shared_.get(std::to_string(bytes), [&] { return std::make_shared<Pool>(*this, bytes, most_areas); });
}

void WorkAreas::keep_for(const Graph& graph, std::shared_ptr<const void> resource) {
  const std::scoped_lock lock(mutex_);
  // Programs that capture again and again would otherwise add an entry each time.
  const auto found = std::ranges::find_if(kept_, [&](const Kept& each) {
    return each.resource == resource && (each.graph.expired() || each.graph.lock() == graph);
  });
  (found != kept_.end() ? *found : kept_.emplace_back()) = Kept{graph, std::move(resource)};
}

void WorkAreas::release_unused() {
  std::vector<Kept> unused;  // freed after the lock is released
  const std::scoped_lock lock(mutex_);
  const auto dead = std::ranges::partition(kept_, [](const Kept& each) { return !each.graph.expired(); });
  std::ranges::move(dead, std::back_inserter(unused));
  kept_.erase(dead.begin(), dead.end());
}

}  // namespace fusefft::gpu
