#pragma once

#include <vector>

#include <fusefft/problem.hpp>

namespace fusefft::planner {

using Radices = std::vector<int>;

/// What the radices of an axis should suit.
struct RadixNeeds {
  Precision precision = Precision::float32;
  bool real = false;       ///< The first is that of a real butterfly.
  bool merges = false;     ///< The last runs first, on the way to reals.
  bool is_row = false;     ///< The first and the last set the length of the runs in global memory.
  bool convolves = false;  ///< They run forward and then back.
  int ample_points = 32;   ///< For a thread. More are costly, as where the GPU has too few threads.
};

struct CostedRadices {
  Radices radices;
  double cost = 0;  ///< About the instructions for each point.
};

/// For a smooth length that fits a block.
CostedRadices choose_radices(int length, const RadixNeeds& needs);

/// The arithmetic instructions of one complex butterfly.
double butterfly_instructions(int radix);

}  // namespace fusefft::planner
