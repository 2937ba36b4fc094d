// The number theory of lengths.
#pragma once

#include <cstdint>
#include <vector>

namespace fusefft {

/// In rising order, with repeats.
std::vector<std::int64_t> prime_factors(std::int64_t number);

/// In rising order, 1 and the number itself included.
std::vector<std::int64_t> divisors(std::int64_t number);

/// True if butterflies alone can transform this length.
bool is_smooth(std::int64_t length);

/// The lengths worth padding a convolution of `least` points to, in rising order, up to the next power of two.
/// They are few, so that many lengths share each kernel.
std::vector<std::int64_t> padded_lengths(std::int64_t least);

/// The least number whose powers modulo `prime` are all of 1 to prime - 1.
std::int64_t primitive_root(std::int64_t prime);

}  // namespace fusefft
