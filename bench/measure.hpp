#pragma once

#include <cstddef>
#include <limits>

#include "bench/contestant.hpp"

namespace fusefft::bench {

struct Figures {
  double microseconds = 0;
  double in_place_microseconds = std::numeric_limits<double>::quiet_NaN();  ///< Real columns cannot be in place.
  double first_milliseconds = 0;                                            ///< Planning and the first execution.
  std::size_t work_bytes = 0;
};

struct Measurement {
  double copy_microseconds = 0;  ///< Of a copy that moves as many bytes as the input and output have.
  Figures nvidia;
  Figures fusefft;
  double difference = 0;            ///< Between the two results: relative L2, the larger of both placements.
  double general_microseconds = 0;  ///< Of FuseFFT before it has specialised kernels.
};

/// @throws std::runtime_error  If either library fails, or their results differ by more than rounding.
Measurement measure(const cli::ShapeRow& shape, const Contestant& nvidia, const Contestant& fusefft);

}  // namespace fusefft::bench
