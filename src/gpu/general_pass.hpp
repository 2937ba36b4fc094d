// From the shape of a pass to what a general kernel reads in its place.
#pragma once

#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "kernels/general_arguments.hpp"
#include "planner/recipe.hpp"

namespace fusefft::gpu {

/// What depends on the tile alone, so that passes over other batches share it.
struct GeneralSteps {
  GeneralSteps(const planner::Pass& pass, Device& device);

  /// Equal for passes with equal steps.
  static std::string key_of(const planner::Pass& pass);

  kernel::Shape shape;  ///< With its slots laid out.
  std::vector<kernel::GeneralStep> steps;
  std::shared_ptr<const void> tasks;
};

/// Completes arguments that have all that a specialised kernel would get.
template <class Real>
void describe_general(const planner::Pass& pass, const GeneralSteps& steps, kernel::GeneralArguments<Real>& arguments);

/// The slot of each point, in a line that Rader has reordered.
std::vector<int> rader_slots(const kernel::Shape& shape);

}  // namespace fusefft::gpu
