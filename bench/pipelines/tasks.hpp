// The pipelines of the benchmark, each written twice.
#pragma once

#include <string>
#include <vector>

#include <fusefft/operations.hpp>
#include <fusefft/pipeline.hpp>

#include "bench/pipelines/apart.hpp"

namespace fusefft::bench {

/// Device memory of `array_bytes` each.
struct Arrays {
  void* input;
  void* taps;  ///< Filters or a window.
  void* table;
  void* first_middle;
  void* second_middle;
  void* output;
};

inline constexpr std::size_t array_bytes = std::size_t{9} << 28;

struct Stage {
  Operation operation;
  Run run = {};
};

struct Task {
  std::string name;
  std::size_t real_bytes = 4;     ///< Of the random numbers in `input` and `taps`.
  std::vector<Stage> fused = {};  ///< From `input` to `output`; if there are two, by way of `first_middle`.
  std::vector<Move> setting =
      {};  ///< Not timed, like `Pipeline::set_filter`. Both run after the random numbers are in.
  std::vector<std::vector<Move>> ways = {};  ///< For cuFFT.
  Body result = {};                          ///< Returns real `i` of what both ways must agree on.
  std::int64_t result_count = 0;
  double tolerance = 2e-6;
};

std::vector<Task> tasks_for(const Arrays& arrays);

}  // namespace fusefft::bench
