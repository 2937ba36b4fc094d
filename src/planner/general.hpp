// Plans for kernels/general.hpp.
#pragma once

#include "planner/gpu_model.hpp"
#include "planner/recipe.hpp"

namespace fusefft::planner {

/// True if butterflies can read or write its elements as they are.
bool is_plain_complex(const kernel::Port& port);

/// A tile by rule of thumb, for a job that has a launch to itself. It has no predicted time.
Trip general_trip(const Job& job, const GpuModel& gpu);

/// What the cost model says of a specialised kernel with about that tile.
double estimate_microseconds(const Job& job, const GpuModel& gpu);

/// The shape with its slots laid out. That takes longer than all the rest, so it is left until the pass is built.
kernel::Shape lay_out_general(const Pass& pass, const GpuModel& gpu);

/// Which of `kernel::general_radices` the shape needs.
int general_radix_of(const kernel::Shape& shape);

}  // namespace fusefft::planner
