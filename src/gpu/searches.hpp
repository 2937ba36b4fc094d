// The planner's searches for tiles, kept in memory and in the disk cache. A search is a pure function, so a kept result
// is the one that it would give again.
#pragma once

#include <string>
#include <utility>

#include "gpu/disk_cache.hpp"
#include "gpu/kernel_source.hpp"
#include "planner/resources.hpp"
#include "support/shared_cache.hpp"
#include "support/text.hpp"

namespace fusefft::gpu {

class Searches {
 public:
  explicit Searches(DiskCache disk) : disk_(std::move(disk)) {}

  /// Runs those that are not kept.
  planner::Memo running() {
    return [this](const std::string& key, const auto& search) -> std::optional<std::string> {
      if (std::optional<std::string> kept = find(key)) return kept;
      const std::string result = search();
      disk_.store(on_disk(key), result);
      return keep(key, result);
    };
  }

  /// Runs none, and sets `missing` to the key of the first that is not kept.
  planner::Memo recalling(std::string& missing) {
    return [this, &missing](const std::string& key, const auto& /*search*/) {
      std::optional<std::string> kept = missing.empty() ? find(key) : std::nullopt;
      if (!kept && missing.empty()) missing = key;
      return kept;
    };
  }

 private:
  static constexpr std::size_t retained = 1024;

  static std::string on_disk(const std::string& key) { return formatted("search {} {}", planner_digest(), key); }

  std::optional<std::string> find(const std::string& key) {
    if (const std::shared_ptr<const std::string> recent = recent_.peek(key)) return *recent;
    return disk_.find(on_disk(key)).transform([&](const std::string& result) { return keep(key, result); });
  }

  std::string keep(const std::string& key, const std::string& result) {
    return *recent_.get(key, [&] { return std::make_shared<std::string>(result); });
  }

  DiskCache disk_;
  SharedCache<const std::string> recent_{retained};
};

}  // namespace fusefft::gpu
