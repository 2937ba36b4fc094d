#pragma once

#include <memory>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/general_pass.hpp"
#include "planner/recipe.hpp"
#include "support/shared_cache.hpp"

namespace fusefft::gpu {

using Table = std::shared_ptr<const void>;

/// At least what `TableStore` builds for the recipe.
std::int64_t table_bytes(const planner::Recipe& recipe);

/// Builds the tables of passes, and keeps one copy of each on the device for as long as a plan uses it.
class TableStore {
 public:
  explicit TableStore(Device& device) : device_(device) {}

  /// Points `arguments` at every table that the pass reads, and returns what keeps them alive.
  template <class Real>
  std::vector<Table> attach(const planner::Pass& pass, kernel::Arguments<Real>& arguments);

  std::shared_ptr<const GeneralSteps> steps_of(const planner::Pass& pass);

 private:
  Device& device_;
  SharedCache<const void> cache_;
  SharedCache<const GeneralSteps> steps_;
};

}  // namespace fusefft::gpu
