// A plan for several GPUs. It keeps all state itself, since programs may fill in descriptors of their own.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <fusefft/buffer.hpp>

#include "cufft/request.hpp"
#include "distributed/gpu_team.hpp"

namespace fusefft::cufft {

class SpreadPlan {
 public:
  virtual ~SpreadPlan() = default;

  const Problem& problem() const { return problem_; }
  const distributed::GpuTeam& team() const { return team_; }
  const std::vector<std::size_t>& work_sizes() const { return work_sizes_; }
  void allocate_work_areas();
  void set_work_areas(void* const* areas);

  /// What each GPU needs for an array of this format.
  virtual std::vector<std::size_t> piece_bytes(int format) const = 0;
  virtual void upload(cudaLibXtDesc& to, const std::byte* host) const = 0;
  virtual void download(std::byte* host, const cudaLibXtDesc& from) const = 0;
  virtual void copy(cudaLibXtDesc& to, const cudaLibXtDesc& from) const = 0;
  virtual void execute(cudaLibXtDesc& input, cudaLibXtDesc& output, Direction direction,
                       std::optional<Stream> stream) const = 0;
  virtual cufftXt1dFactors factors() const;

 protected:
  SpreadPlan(Problem problem, const std::vector<int>& gpus) : problem_(std::move(problem)), team_(gpus) {}

  /// The pieces of an array, after checking that they are on the plan's GPUs and hold so many bytes.
  std::vector<std::byte*> pieces_of(const cudaLibXtDesc& array, const std::vector<std::size_t>& bytes) const;
  /// One for each GPU. Executions take turns in them, on the team's streams. A graph cannot, so it gets its own.
  std::vector<std::byte*> work_areas(std::optional<Stream> stream) const;
  void need_work_bytes(int member, std::size_t bytes) { work_sizes_[member] = std::max(work_sizes_[member], bytes); }

 private:
  std::vector<Memory> new_areas() const;
  const std::vector<Memory>& own_areas_on(std::optional<Stream> stream) const;

  Problem problem_;
  std::vector<Memory> own_areas_;  ///< Freed after the team has finished.
  mutable std::map<std::weak_ptr<const void>, std::vector<Memory>, std::owner_less<>> graph_areas_;
  distributed::GpuTeam team_;
  std::vector<std::size_t> work_sizes_ = std::vector<std::size_t>(team_.size());
  std::vector<void*> areas_ = std::vector<void*>(team_.size());  ///< The caller's.
};

}  // namespace fusefft::cufft
