// What the planner produces: plain data that says which kernels to run, on what, with which tables.
#pragma once

#include <cstdint>
#include <vector>

#include "planner/job.hpp"
#include "planner/workload.hpp"
#include "problem/route.hpp"

namespace fusefft::planner {

/// Each block asks the L2 cache for `bytes` of input, from `lines` past its own on.
struct Prefetch {
  std::int64_t lines = 0;
  unsigned bytes = 0;
};

struct Pass {
  Job job;
  kernel::Shape shape;
  Prefetch prefetch = {};
  bool is_general = false;  ///< Its shape then lacks the padding of `lay_out_general`.
};

/// One kernel launch, and so one trip to memory. Its passes have the same threads and share their shared memory.
struct Trip {
  std::vector<Pass> passes = {};
  std::vector<Workload> work = {};  ///< Of each pass.
  double microseconds = 0;          ///< As the cost model predicts it.
  kernel::Timetable timetable = {};

  const kernel::Shape& first_shape() const { return passes.front().shape; }
  std::int64_t slabs() const;  ///< Of a chain.
  std::int64_t blocks() const;
  int shared_bytes() const;
  std::int64_t counter_bytes() const;
};

/// The trips that transform one group of axes, for some or all of the batch.
struct Sweep {
  std::vector<Trip> trips = {};
  std::int64_t scratch_bytes = 0;  ///< A chain's counters follow these.

  Place from = Place::input;
  Place to = Place::output;
  /// The trips are launched once for each point of these axes, starting at the offsets. All count elements.
  std::vector<Axis> repeats = {};
  std::int64_t source_offset = 0;
  std::int64_t target_offset = 0;
  int earlier_trips = 0;  ///< Sweeps with the same number are parts of one batch.
  bool scales = false;

  std::int64_t work_bytes() const;
  double microseconds() const;
};

struct Recipe {
  std::vector<Sweep> sweeps;
  std::int64_t holding_bytes = 0;  ///< Scratch follows these in the work area.
  bool filters = false;            ///< Its passes leave the conjugate of the result.

  std::int64_t work_bytes() const;
  int trips() const;
  int cluster_blocks() const;  ///< The most of any trip.
  double microseconds() const;
};

}  // namespace fusefft::planner
