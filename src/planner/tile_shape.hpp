#pragma once

#include <array>

#include "planner/job.hpp"

namespace fusefft::planner {

/// The axes of a tile, the line axis among them, by rising stride in global memory. Unused ones come last.
using Nesting = std::array<int, kernel::most_tile_axes + 1>;

Nesting nesting_of(const Job& job, Side side);

/// The stride in global memory of a tile's axis. For the lines it is that of the fastest line axis.
std::int64_t stride_of(const Job& job, int axis, Side side);

/// Whether a port may have a copy step. Twiddles and chirps are cheap only for a whole butterfly at a time.
bool can_copy(const Job& job, Side side);

/// True if the job starts or ends with a real butterfly.
bool has_real_digit(const Job& job);

/// Lays out the digits and steps of a tile of one line. `set_lines` and `lay_out_slots` complete it.
kernel::Shape shape_tile(const Job& job, bool copy_input, bool copy_output);

void set_lines(kernel::Shape& shape, int lines);

/// Writes the digits, except `skipped`, to `order` by rising stride on one side.
void order_digits(const Job& job, const kernel::Shape& shape, Side side, int skipped, int* order);

}  // namespace fusefft::planner
