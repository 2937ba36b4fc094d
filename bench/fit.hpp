// Fitting the planner's cost model to timed kernels.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "planner/cost.hpp"

namespace fusefft::bench {

struct Timing {
  double microseconds = 0;
  planner::GpuModel gpu;
  planner::Workload work;
};

/// The candidates of each pass, by its label.
using Timings = std::map<std::string, std::vector<Timing>>;

/// A line of a timings file.
std::string row_of(const std::string& label, const Timing& timing);

/// Adds the rows of a file.
void read_timings(const std::filesystem::path& path, Timings& timings);

/// How many times slower the model's choice is than the fastest candidate: the geometric mean over passes.
double regret_of(const planner::CostModel& model, const Timings& timings);

planner::CostModel fit_model(planner::CostModel start, const Timings& timings);

/// Its members in order, as for src/planner/cost.cpp.
std::string text_of(const planner::CostModel& model);

}  // namespace fusefft::bench
