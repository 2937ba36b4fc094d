// The tables that turn a DFT into a cyclic convolution, for the CPU and the GPU alike.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/complex.hpp"

namespace fusefft::cpu {

/// exp(-pi i n^2 / length) for every n below `length`.
template <class Real>
std::vector<kernel::Complex<Real>> chirp(std::int64_t length);

/// The spectrum, divided by `padded`, of the filter that takes the first `inputs` chirped points of a DFT to its
/// first `padded - inputs + 1` bins.
template <class Real>
std::vector<kernel::Complex<Real>> bluestein_filter(std::int64_t length, std::int64_t inputs, std::int64_t padded);

/// g^q modulo `prime` for every q below prime - 1, where g is a primitive root: the order Rader takes points in.
std::vector<std::int64_t> rader_order(std::int64_t prime);

/// The spectrum, divided by prime - 1, of the filter that Rader's reordered points are convolved with.
template <class Real>
std::vector<kernel::Complex<Real>> rader_filter(std::int64_t prime);

}  // namespace fusefft::cpu
