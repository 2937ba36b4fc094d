#include "problem/factors.hpp"

#include <algorithm>
#include <bit>

#include "kernels/butterfly.hpp"
#include "support/integers.hpp"

namespace fusefft {
namespace {

std::int64_t power_modulo(std::int64_t base, std::int64_t exponent, std::int64_t modulus) {
  std::int64_t power = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) power = multiply_modulo(power, base, modulus);
    base = multiply_modulo(base, base, modulus);
  }
  return power;
}

}  // namespace

std::vector<std::int64_t> prime_factors(std::int64_t number) {
  std::vector<std::int64_t> primes;
  for (std::int64_t prime = 2; prime * prime <= number; ++prime) {
    for (; number % prime == 0; number /= prime) primes.push_back(prime);
  }
  if (number > 1) primes.push_back(number);
  return primes;
}

std::vector<std::int64_t> divisors(std::int64_t number) {
  std::vector<std::int64_t> found{1};
  for (const std::int64_t prime : prime_factors(number)) {
    for (const std::int64_t divisor : std::vector(found)) found.push_back(divisor * prime);
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
  }
  return found;
}

bool is_smooth(std::int64_t length) {
  for (int prime = 2; prime <= kernel::largest_prime_radix; ++prime) {
    while (length % prime == 0) length /= prime;
  }
  return length == 1;
}

std::vector<std::int64_t> padded_lengths(std::int64_t least) {
  const auto power_of_two = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least)));
  std::vector<std::int64_t> lengths;
  for (std::int64_t length : {1, 3, 5, 7, 9, 25}) {
    while (length < least) length *= 2;
    if (length <= power_of_two) lengths.push_back(length);
  }
  std::ranges::sort(lengths);
  return lengths;
}

std::int64_t primitive_root(std::int64_t prime) {
  const std::vector<std::int64_t> factors = prime_factors(prime - 1);
  for (std::int64_t root = 2;; ++root) {
    const auto cycles_early = [&](std::int64_t factor) { return power_modulo(root, (prime - 1) / factor, prime) == 1; };
    if (std::ranges::none_of(factors, cycles_early)) return root;
  }
}

}  // namespace fusefft
