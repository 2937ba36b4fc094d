#include "gpu/work_areas.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include <fusefft/error.hpp>

namespace fusefft::gpu {

/// Memory, and the fence behind which its executions follow each other.
class Area {
 public:
  Area(Device& device, std::size_t size) : bytes(size), memory_(device.allocate(size)), fence_(device.make_fence()) {}

  void run(const Executor& executor, Call call) {
    const std::scoped_lock lock(enqueueing_);
    call.work_area = memory_.get();
    fence_->pass(call.stream, [&] { executor.run(call); });
  }

  bool is_idle() {
    const std::unique_lock lock(enqueueing_, std::try_to_lock);
    return lock && fence_->is_passed();
  }

  /// For a graph other than the one that had it.
  void start_afresh(Device& device) { fence_ = device.make_fence(); }

  const std::size_t bytes;
  Stream last_stream = nullptr;  ///< Only a hint, since it is the fence that keeps the order.

 private:
  std::shared_ptr<void> memory_;
  std::unique_ptr<Fence> fence_;
  std::mutex enqueueing_;
};

namespace {

/// Up to this, sizes are rounded up so that plans can share. A pool grows to about twice as much.
constexpr std::size_t largest_rounded_bytes = std::size_t{256} << 20;

}  // namespace

class WorkAreas::Pool final : public WorkArea {
 public:
  Pool(WorkAreas& owner, std::size_t bytes, std::size_t most_areas)
      : owner_(owner), bytes_(bytes), most_areas_(most_areas), areas_{std::make_shared<Area>(owner.device_, bytes)} {}

  void run(const Executor& executor, const Call& call) override {
    const Graph graph = owner_.device_.graph_on(call.stream);
    (graph ? owner_.area_for(graph, call.stream, bytes_) : area_on(call.stream))->run(executor, call);
  }

 private:
  std::shared_ptr<Area> area_on(Stream stream) {
    const std::scoped_lock lock(mutex_);
    if (most_areas_ == 1 && areas_.size() == 1) return areas_.front();
    auto found = std::ranges::find(areas_, stream, &Area::last_stream);
    if (found == areas_.end()) found = std::ranges::find_if(areas_, &Area::is_idle);
    const std::shared_ptr<Area> area = found != areas_.end() ? *found : another_area();
    area->last_stream = stream;
    return area;
  }

  std::shared_ptr<Area> another_area() {
    try {
      if (areas_.size() < most_areas_) return areas_.emplace_back(std::make_shared<Area>(owner_.device_, bytes_));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) throw;
      most_areas_ = areas_.size();
    }
    std::ranges::rotate(areas_, areas_.begin() + 1);
    return areas_.back();
  }

  WorkAreas& owner_;
  std::size_t bytes_;
  std::size_t most_areas_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<Area>> areas_;
};

std::shared_ptr<WorkArea> WorkAreas::make_own(std::size_t bytes) { return std::make_shared<Pool>(*this, bytes, 1); }

std::shared_ptr<WorkArea> WorkAreas::find_shared(std::size_t bytes) {
  if (bytes < largest_rounded_bytes) bytes = std::bit_ceil(bytes);
  const std::size_t most_areas = std::clamp<std::size_t>(2 * largest_rounded_bytes / bytes, 2, 64);
  return shared_.get(std::to_string(bytes), [&] { return std::make_shared<Pool>(*this, bytes, most_areas); });
}

std::shared_ptr<Area> WorkAreas::area_for(const Graph& graph, Stream stream, std::size_t bytes) {
  std::unique_lock lock(mutex_);
  // An area that has a second owner is in use by an execution that is being enqueued, which may contain this one.
  const auto fits = [&](const GraphArea& each) { return each.area->bytes >= bytes && each.area.use_count() == 1; };
  for (const GraphArea& each : graph_areas_) {
    if (fits(each) && each.graph.lock() == graph && each.area->last_stream == stream) return each.area;
  }
  auto found = std::ranges::find_if(graph_areas_, [&](const auto& each) { return each.graph.expired() && fits(each); });
  if (found == graph_areas_.end()) {
    lock.unlock();  // if memory is short, allocating calls `release_unused`
    const auto area = std::make_shared<Area>(device_, bytes);
    lock.lock();
    found = graph_areas_.insert(graph_areas_.end(), {graph, area});
  } else {
    found->area->start_afresh(device_);
    found->graph = graph;
  }
  found->area->last_stream = stream;
  return found->area;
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
  std::vector<std::shared_ptr<const void>> unused;  // freed after the lock is released
  const std::scoped_lock lock(mutex_);
  const auto take = [&](auto& entries, auto member) {
    const auto dead = std::ranges::partition(entries, [](const auto& each) { return !each.graph.expired(); });
    for (auto& each : dead) unused.push_back(std::move(each.*member));
    entries.erase(dead.begin(), dead.end());
  };
  take(kept_, &Kept::resource);
  take(graph_areas_, &GraphArea::area);
}

}  // namespace fusefft::gpu
