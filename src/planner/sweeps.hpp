// From the jobs that a rule has drawn up, to launches: one for each job, or one for them all.
#pragma once

#include <optional>
#include <vector>

#include "planner/recipe.hpp"
#include "planner/resources.hpp"

namespace fusefft::planner {

/// One trip for each job. None if one of them fits no block.
std::optional<Sweep> sweep_apart(const std::vector<Job>& jobs, const Resources& gpu, std::int64_t scratch_bytes = 0);

/// Two jobs in a cluster for each batch entry, if that fits. The lines of each job must be the batch axes and then the
/// other job's axes.
std::optional<Sweep> sweep_in_clusters(const std::vector<Job>& jobs, const Transform& transform, const Resources& gpu);

/// Two or three jobs that meet in the L2 cache, if a few entries fit that.
/// @param entry_axes     Indices into the lines of each job, of axes that all have in common. Innermost first.
/// @param scratch_bytes  That the jobs would need for the whole batch.
std::optional<Sweep> sweep_as_chain(std::vector<Job> jobs, const std::vector<std::size_t>& entry_axes,
                                    const Resources& gpu, std::int64_t scratch_bytes);

/// The same with the transform's batch for entries, which must be the first line axes of each job.
std::optional<Sweep> sweep_as_chain(const std::vector<Job>& jobs, const Transform& transform, const Resources& gpu,
                                    std::int64_t scratch_bytes);

/// What those two ask of the sizes, whatever the resources.
bool suits_chain(const std::vector<Job>& jobs, const std::vector<std::size_t>& entry_axes, const GpuModel& gpu,
                 std::int64_t scratch_bytes);

/// Of a chain over so much data.
std::int64_t most_counter_bytes(std::int64_t data_bytes, const GpuModel& gpu);

/// Replaces `best` if `other` is predicted to be faster.
void keep_faster(std::optional<Sweep>& best, std::optional<Sweep> other);

}  // namespace fusefft::planner
