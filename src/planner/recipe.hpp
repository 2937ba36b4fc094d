// What the planner produces: plain data that says which kernels to run, on what, with which tables.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/arguments.hpp"
#include "kernels/shape.hpp"
#include "problem/route.hpp"

namespace fusefft::planner {

enum class Method {
  dft,
  rader,
  bluestein,  ///< Forward transform, filter and inverse transform; the chirps are stages of the ports.
};

/// Which of a sweep's buffers a pass reads or writes.
enum class Role { source, target, scratch };

/// What one trip to memory must do, before it is decided how.
struct Job {
  Method method = Method::dft;
  Precision precision = Precision::float32;
  std::vector<Axis> axes = {};  ///< For a convolution, axis 0 has the length of that.
  std::vector<kernel::LineAxis> lines = {};
  kernel::Port input = {};
  kernel::Port output = {};
  Role from = Role::source;
  Role to = Role::target;
  int callback_shared_bytes = 0;  ///< Room that the tile must leave.

  std::int64_t length = 0;          ///< The true length of the whole of axis 0.
  std::int64_t padded_length = 0;   ///< Of Bluestein's whole convolution.
  std::int64_t chirped_inputs = 0;  ///< How many of its points are not padding.

  // Only for part of a long axis:
  std::int64_t position_stride = 0;
  std::int64_t half_spectrum_stride = 0;
  std::int64_t twiddle_period = 0;  ///< The twiddle of a port is a root of this order.
  int fold_period = 1;

  std::int64_t line_count() const {
    std::int64_t count = 1;
    for (const kernel::LineAxis& axis : lines) count *= axis.length;
    return count;
  }
};

/// The size of an element in global memory.
int element_bytes(const Job& job, const kernel::Port& port);

/// Each block asks the L2 cache for `bytes` of input, from `lines` past its own on.
struct Prefetch {
  std::int64_t lines = 0;
  unsigned bytes = 0;
};

/// One kernel launch.
struct Pass {
  Job job;
  kernel::Shape shape;
  double microseconds = 0;  ///< As the cost model predicts it.
  Prefetch prefetch = {};

  std::int64_t blocks() const { return (job.line_count() - 1) / shape.lengths[kernel::line_axis] + 1; }
  int shared_bytes() const { return shape.slots * static_cast<int>(complex_bytes(job.precision)); }
};

/// The passes that transform one group of axes, for some or all of the batch.
struct Sweep {
  std::vector<Pass> passes = {};
  std::int64_t scratch_bytes = 0;

  Place from = Place::input;
  Place to = Place::output;
  /// The passes are launched once for each point of these axes, starting at the offsets. All count elements.
  std::vector<Axis> repeats = {};
  std::int64_t source_offset = 0;
  std::int64_t target_offset = 0;
  int trip = 0;  ///< The number of its first trip to memory. Sweeps that share one are parts of one batch.
  bool scales = false;

  double microseconds() const;
};

struct Recipe {
  std::vector<Sweep> sweeps;
  std::int64_t holding_bytes = 0;  ///< Scratch follows these in the work area.

  std::int64_t work_bytes() const;
  int trips() const;
  double microseconds() const;
};

/// One line for each pass, and one for the total.
std::string describe(const Recipe& recipe);

}  // namespace fusefft::planner
