// Fitting the planner's cost model to timed kernels.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"

namespace fusefft::bench {

/// A workload and a model both consist of doubles alone.
template <class Record>
using Numbers = std::array<double, sizeof(Record) / sizeof(double)>;

struct Launches {
  std::int64_t count = 1;
  std::vector<planner::Workload> passes = {};
};

/// Of a whole recipe.
struct Timing {
  double microseconds = 0;
  int megahertz = 0;
  int gigabytes_per_second = 0;
  std::vector<Launches> trips = {};
};

/// The contenders for each shape, by its label.
using Timings = std::map<std::string, std::vector<Timing>>;

/// A line of a timings file: the label, the time and the workloads, and then the recipe in words.
std::string row_of(const std::string& label, double microseconds, const planner::Recipe& recipe,
                   const planner::GpuModel& gpu);

/// Adds the rows of a file.
void read_timings(const std::filesystem::path& path, Timings& timings);

/// How many times slower the model's choice is than the fastest contender: the geometric mean over shapes.
double regret_of(const planner::CostModel& model, const Timings& timings);

planner::CostModel fit_model(planner::CostModel start, const Timings& timings);

/// Its members in order, as for src/planner/cost_model.cpp.
std::string text_of(const planner::CostModel& model);

}  // namespace fusefft::bench
