#include "cpu/unit_roots.hpp"

#include <bit>
#include <cmath>
#include <numbers>

namespace fusefft::cpu {

UnitRoots::UnitRoots(std::int64_t count)
    : count_(count), fine_bits_(std::bit_width(static_cast<std::uint64_t>(count)) / 2) {
  const auto root = [&](std::int64_t k) {
    const long double angle = -2 * std::numbers::pi_v<long double> * k / count;
    return kernel::Complex<long double>{std::cos(angle), std::sin(angle)};
  };
  const std::int64_t step = std::int64_t{1} << fine_bits_;
  for (std::int64_t k = 0; k < step; ++k) fine_.push_back(root(k));
  for (std::int64_t k = 0; k < count; k += step) coarse_.push_back(root(k));
}

}  // namespace fusefft::cpu
