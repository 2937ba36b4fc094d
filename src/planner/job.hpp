#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/arguments.hpp"
#include "kernels/shape.hpp"
#include "planner/radices.hpp"
#include "problem/transform.hpp"

namespace fusefft::planner {

enum class Method {
  dft,
  rader,
  bluestein,  ///< Forward transform, filter and inverse transform; the chirps are stages of the ports.
  filter,     ///< The same with the caller's filter.
};

/// Which of a sweep's buffers a pass reads or writes.
enum class Role { source, target, scratch };

/// What one pass must do, before it is decided how.
struct Job {
  Method method = Method::dft;
  Precision precision = Precision::float32;
  std::vector<Axis> axes = {};        ///< For a convolution, axis 0 has the length of that.
  std::vector<Radices> radices = {};  ///< For each axis; or for each factor, if it is still to be cut into passes.
  std::vector<kernel::LineAxis> lines = {};
  kernel::Port input = {};
  kernel::Port output = {};
  std::shared_ptr<const Staging> input_staging = {};
  std::shared_ptr<const Staging> output_staging = {};
  Role from = Role::source;
  Role to = Role::target;
  int callback_shared_bytes = 0;  ///< Room that the tile must leave.

  std::int64_t length = 0;          ///< The true length of the whole of axis 0.
  std::int64_t padded_length = 0;   ///< Of Bluestein's whole convolution.
  std::int64_t chirped_inputs = 0;  ///< How many of its points are not padding.

  // Only for part of a long axis:
  std::int64_t position_stride = 0;
  std::int64_t half_spectrum_stride = 0;
  std::int64_t twiddle_period = 1;  ///< The twiddle of a port is a root of this order.
  int fold_period = 1;

  // Only for one of several passes in a launch:
  kernel::Meeting meeting = kernel::Meeting::none;
  kernel::Cluster cluster = {};
  std::int64_t slab_lines = 0;  ///< In a chain, a tile takes its lines from one run of this many.

  /// The axis along which the neighbouring lines of a tile lie. There must be one.
  const kernel::LineAxis& fastest_lines() const { return lines[cluster.width > 1 ? 1 : 0]; }

  std::int64_t line_count() const {
    std::int64_t count = 1;
    for (const kernel::LineAxis& axis : lines) count *= axis.length;
    return count;
  }
};

using Factors = std::vector<std::int64_t>;

/// The product of each list of its radices.
Factors factors_of(const Job& job);

/// How many tiles of `lines` lines the job takes.
std::int64_t tile_count(const Job& job, int lines);

/// The size of an element in global memory.
int element_bytes(const Job& job, const kernel::Port& port);

/// The whole transform as one job, which the rules then adapt. Its line axes are the batch axes.
Job job_of(const Transform& transform);

/// The job with its two sides exchanged. A DFT matrix is symmetric, so the reverse of a sequence of passes from
/// reals to a half spectrum leads from a half spectrum to reals.
Job reversed(Job job);

/// Puts first the line axis with the least stride on either side, since neighbouring lines should be neighbours in
/// memory. An input that is broadcast does not count.
void sort_lines(std::vector<kernel::LineAxis>& lines);

/// Drops axes of length 1 and joins those that continue each other. Every line keeps its number.
std::vector<kernel::LineAxis> merge_lines(const std::vector<kernel::LineAxis>& lines);

}  // namespace fusefft::planner
