#include "bench/contenders.hpp"

#include <bit>
#include <cmath>
#include <random>
#include <set>
#include <string>

#include "bench/fit.hpp"
#include "gpu/kernel_source.hpp"
#include "planner/planner.hpp"

namespace fusefft::bench {
namespace {

planner::GpuModel disturbed(planner::GpuModel gpu, std::mt19937& random) {
  std::normal_distribution<double> normal;
  auto numbers = std::bit_cast<Numbers<planner::CostModel>>(gpu.costs);
  for (double& number : numbers) number *= std::exp(0.4 * normal(random));
  gpu.costs = std::bit_cast<planner::CostModel>(numbers);
  gpu.jitter = 0.1;
  return gpu;
}

std::string kernels_of(const planner::Recipe& recipe) {
  std::string text;
  for (const planner::Sweep& sweep : recipe.sweeps) {
    for (const planner::Trip& trip : sweep.trips) text += gpu::source_of(trip).text;
  }
  return text;
}

}  // namespace

std::vector<planner::Recipe> draw_contenders(const Transform& transform, const planner::GpuModel& gpu, int count) {
  std::mt19937 random(point_count(transform.axes) + std::lround(gpu.costs.launch));
  std::vector<planner::Recipe> recipes;
  std::set<std::string> seen;
  for (int attempt = 0; attempt < 2 * count && std::ssize(recipes) < count; ++attempt) {
    planner::Recipe recipe = planner::choose_recipe(transform, attempt == 0 ? gpu : disturbed(gpu, random));
    if (seen.insert(kernels_of(recipe)).second) recipes.push_back(std::move(recipe));
  }
  return recipes;
}

}  // namespace fusefft::bench
