// From a job to the pass that does it: radices, lines per block, threads and copy steps.
#pragma once

#include <optional>
#include <vector>

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"
#include "planner/workload.hpp"

namespace fusefft::planner {

/// The pass with the least predicted time, or none if no tile of this job fits a block.
std::optional<Pass> choose_pass(const Job& job, const GpuModel& gpu);

struct Candidate {
  Pass pass;
  Workload work;
};

/// Up to `count` passes for the job, by rising predicted time. The tuning tool times them all.
std::vector<Candidate> best_candidates(const Job& job, const GpuModel& gpu, int count);

}  // namespace fusefft::planner
