// What the rules that take an axis in several passes have in common.
#pragma once

#include <vector>

#include "planner/job.hpp"
#include "support/integers.hpp"

namespace fusefft::planner {

/// Where the complex values of a long axis are between its passes.
struct Scratch {
  Role role = Role::scratch;
  std::int64_t stride = 1;                      ///< Along the long axis.
  std::vector<std::int64_t> line_strides = {};  ///< Along each line axis of the whole job.
  std::int64_t bytes = 0;
};

/// Packs `points` values of each line, with the line axes in the order that the job's output has them.
Scratch scratch_for(const Job& whole, std::int64_t points);

/// The job's own output, used as scratch.
Scratch target_as_scratch(const Job& whole);

/// A plain pass within scratch, along the points of factor `level`, which are `stride` apart, over the lines of the
/// whole job.
Job part_of(const Job& whole, const Scratch& scratch, std::size_t level, std::int64_t stride);

/// Makes a pass that was within scratch read the whole job's input instead, at the same positions along the axis.
void read_source(Job& part, const Job& whole, const Scratch& scratch);

/// How many bins of each factor are kept: of real input, about half of the first.
Factors held_factors(const Job& whole);

/// A pass for each factor, from complex or real input to bins in scratch, where factor i has stride `spacing[i]`. All
/// but the first twiddle as they load, and work in place. Their lines are the whole job's, then the other factors.
std::vector<Job> forward_passes(const Job& whole, const Scratch& scratch, const Factors& spacing);

}  // namespace fusefft::planner
