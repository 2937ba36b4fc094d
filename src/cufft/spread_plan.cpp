#include "cufft/spread_plan.hpp"

#include "cufft/status.hpp"

namespace fusefft::cufft {

cufftXt1dFactors SpreadPlan::factors() const {
  refuse(CUFFT_INVALID_PLAN, "only a single transform of one axis has factors, and this plan is not one.");
}

std::vector<Memory> SpreadPlan::new_areas() const {
  std::vector<Memory> areas;
  team_.for_each([&](int member, Queue& /*queue*/) { areas.emplace_back(work_sizes_[member], 1, Device::cuda); });
  return areas;
}

void SpreadPlan::allocate_work_areas() { own_areas_ = new_areas(); }

void SpreadPlan::set_work_areas(void* const* areas) {
  for (int member = 0; member < team_.size(); ++member) {
    if (areas[member] == nullptr && work_sizes_[member] > 0) {
      refuse(CUFFT_INVALID_VALUE, "work area {} is a null pointer, and needs {} bytes.", member, work_sizes_[member]);
    }
  }
  team_.run(std::nullopt, [] {});
  areas_.assign(areas, areas + team_.size());
  own_areas_.clear();
}

const std::vector<Memory>& SpreadPlan::own_areas_on(std::optional<Stream> stream) const {
  const std::shared_ptr<const void> graph = graph_lifetime(stream.value_or(nullptr)).lock();
  if (!graph) return own_areas_;
  std::erase_if(graph_areas_, [](const auto& entry) { return entry.first.expired(); });
  if (!graph_areas_.contains(graph)) graph_areas_.emplace(graph, new_areas());
  return graph_areas_.at(graph);
}

std::vector<std::byte*> SpreadPlan::work_areas(std::optional<Stream> stream) const {
  std::vector<std::byte*> areas;
  for (int member = 0; member < team_.size(); ++member) {
    void* area = own_areas_.empty() ? areas_[member] : own_areas_on(stream)[member].address();
    if (area == nullptr && work_sizes_[member] > 0) {
      refuse(CUFFT_NO_WORKSPACE, "the plan needs a work area on each GPU, and has none. Call cufftXtSetWorkArea.");
    }
    areas.push_back(static_cast<std::byte*>(area));
  }
  return areas;
}

std::vector<std::byte*> SpreadPlan::pieces_of(const cudaLibXtDesc& array, const std::vector<std::size_t>& bytes) const {
  const cudaXtDesc& pieces = required(array.descriptor, "descriptor");
  if (pieces.nGPUs != team_.size()) {
    refuse(CUFFT_INVALID_VALUE, "the array is in {} pieces, and the plan has {} GPUs.", pieces.nGPUs, team_.size());
  }
  std::vector<std::byte*> addresses;
  for (int member = 0; member < team_.size(); ++member) {
    if (pieces.GPUs[member] != team_.ordinal(member)) {
      refuse(CUFFT_INVALID_DEVICE, "piece {} is on GPU {}, and the plan has GPU {} for it.", member,
             pieces.GPUs[member], team_.ordinal(member));
    }
    const std::size_t size = pieces.data[member] == nullptr ? 0 : pieces.size[member];
    if (size < bytes[member]) {
      refuse(CUFFT_INVALID_VALUE, "piece {} has {} bytes and needs {}. Make the array with cufftXtMalloc.", member,
             size, bytes[member]);
    }
    addresses.push_back(static_cast<std::byte*>(pieces.data[member]));
  }
  return addresses;
}

}  // namespace fusefft::cufft
