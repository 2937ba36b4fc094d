#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace fusefft {

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
  return divide_up(value, multiple) * multiple;
}

inline std::int64_t product(const std::vector<std::int64_t>& factors) {
  return std::accumulate(factors.begin(), factors.end(), std::int64_t{1}, std::multiplies{});
}

/// How many of `count` things to take at a time, so that a turn has at most `share` of them and all are about equal.
constexpr std::int64_t even_step(std::int64_t count, double share) {
  const auto most = std::max<std::int64_t>(1, static_cast<std::int64_t>(static_cast<double>(count) * share));
  return divide_up(count, divide_up(count, most));
}

constexpr std::int64_t multiply_modulo(std::int64_t left, std::int64_t right, std::int64_t modulus) {
  return static_cast<std::int64_t>(static_cast<__int128_t>(left) * right % modulus);
}

}  // namespace fusefft
