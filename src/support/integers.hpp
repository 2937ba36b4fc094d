#pragma once

#include <cstdint>

namespace fusefft {

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
  return divide_up(value, multiple) * multiple;
}

constexpr std::int64_t multiply_modulo(std::int64_t left, std::int64_t right, std::int64_t modulus) {
  return static_cast<std::int64_t>(static_cast<__int128_t>(left) * right % modulus);
}

}  // namespace fusefft
