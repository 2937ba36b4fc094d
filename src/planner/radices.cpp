#include "planner/radices.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/butterfly.hpp"

namespace fusefft::planner {
namespace {

constexpr int most_radices = 5;

/// A thread holds a whole butterfly, and 32 complex floats fill the registers that it can spare. Doubles take twice
/// the registers, so only a prime, which has no alternative, goes past 20.
bool fits_registers(int points, Precision precision) {
  if (points <= (precision == Precision::float32 ? 32 : 20)) return true;
  return points <= kernel::largest_prime_radix && kernel::first_factor(points) == points;
}

/// Adds every way to write `length` as `count` more radices of at most `largest`, in falling order.
void add_factorings(int length, int count, int largest, Precision precision, Radices& chosen,
                    std::vector<Radices>& found) {
  if (count == 0) {
    if (length == 1) found.push_back(chosen);
    return;
  }
  for (int radix = std::min(largest, length); radix > 1; --radix) {
    if (length % radix != 0 || !fits_registers(radix, precision)) continue;
    chosen.push_back(radix);
    add_factorings(length / radix, count - 1, radix, precision, chosen, found);
    chosen.pop_back();
  }
}

std::vector<Radices> factorings(int length, int count, Precision precision, bool real) {
  std::vector<Radices> found;
  Radices chosen;
  if (!real) add_factorings(length, count, 32, precision, chosen, found);
  for (int first = 2; real && first <= 64; ++first) {
    if (length % first != 0 || !fits_registers(first % 2 == 0 ? first / 2 : first, precision)) continue;
    chosen = {first};
    add_factorings(length / first, count - 1, 32, precision, chosen, found);
  }
  return found;
}

/// Low when threads hold about as many points in every step. A short real butterfly also wastes work, since
/// radix / 2 + 1 is then far from half.
double unevenness(const Radices& radices, bool real) {
  const double sum = std::accumulate(radices.begin(), radices.end(), 0.0);
  if (!real) return sum;
  const int first = radices.front();
  return (sum - (first % 2 == 0 ? first * 0.5 : 0)) * (1 + 2.0 / first);
}

}  // namespace

std::vector<Radices> radix_choices(int length, Precision precision, bool real, int variety) {
  if (length == 1) return {{1}};
  std::vector<Radices> choices;
  int counts_taken = 0;
  for (int count = 1; count <= most_radices && counts_taken < 2; ++count) {
    std::vector<Radices> found = factorings(length, count, precision, real);
    if (found.empty()) continue;
    ++counts_taken;
    std::ranges::stable_sort(found, {}, [&](const Radices& radices) { return unevenness(radices, real); });
    found.resize(std::min<std::size_t>(found.size(), variety + (real ? 2 : 0)));
    // The first and last radix set how long the runs in global memory are, so each set is offered both ways round.
    for (Radices& radices : found) {
      choices.push_back(radices);
      std::reverse(radices.begin() + (real ? 1 : 0), radices.end());
      if (radices != choices.back()) choices.push_back(radices);
    }
  }
  return choices;
}

}  // namespace fusefft::planner
