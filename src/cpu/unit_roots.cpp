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
  // A sine takes as long as 30 products, and a product costs less than one of the 11 bits that there are to spare.
  const auto multiples = [&](std::int64_t unit, std::int64_t size) {
    constexpr std::int64_t run = 64;
    std::vector<kernel::Complex<long double>> table(size);
    for (std::int64_t k = 0; k < size; ++k)
      table[k] = k < run || k % run == 0 ? root(k * unit) : table[k / run * run] * table[k % run];
    return table;
  };
  const std::int64_t step = std::int64_t{1} << fine_bits_;
  fine_ = multiples(1, step);
  coarse_ = multiples(step, (count - 1) / step + 1);
}

}  // namespace fusefft::cpu
