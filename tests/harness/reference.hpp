// Right answers, from code that shares nothing with the library.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include <fusefft/problem.hpp>

namespace fusefft::test {

using Exact = std::complex<long double>;
using Lengths = std::vector<std::int64_t>;

/// NumPy's unnormalised transform of one row-major array. Real values have an imaginary part of 0.
/// Short axes are summed from the definition; long ones are left to FFTW. Both work in long double.
std::vector<Exact> reference_transform(std::vector<Exact> input, Kind kind, const Lengths& lengths,
                                       Direction direction);

/// NaN if any value is.
double relative_error(std::span<const Exact> actual, std::span<const Exact> expected);

/// The documented bound: epsilon * sqrt(log2(2N)), and 1.5 times that if a length has a prime factor above 31.
double accuracy_bound(Precision precision, const Lengths& lengths);

}  // namespace fusefft::test
