#pragma once

#include "gpu/kernel_source.hpp"
#include "pipeline/step.hpp"
#include "planner/planner.hpp"
#include "problem/validate.hpp"

namespace fusefft::test {

/// The first kernel of a pipeline's step, which takes no GPU to compile.
inline gpu::KernelSource source_of_step(const pipeline::Step& step) {
  Transform transform = simplify(step.kind, step.precision, step.layout);
  transform.input = step.input;
  transform.output = step.output;
  const planner::Recipe recipe = planner::choose_recipe(transform, planner::model_named("T4"));
  return gpu::source_of(recipe.sweeps.front().trips.front(), step.input, step.output);
}

}  // namespace fusefft::test
