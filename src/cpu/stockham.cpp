#include "cpu/stockham.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cpu/unit_roots.hpp"
#include "kernels/butterfly.hpp"

namespace fusefft::cpu {
namespace {

// In order of preference. Larger ones would not fit a CPU's registers.
constexpr std::array radices{8, 4, 2, 9, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
static_assert(radices.back() == kernel::largest_prime_radix);

/// Splits `done` interleaved transforms of length Radix * left into Radix * done of length `left`.
template <class Value, int Radix>
void run_stage(const Value* from, Value* to, const Value* twiddles, std::int64_t done, std::int64_t left) {
  for (std::int64_t n = 0; n < left; ++n, twiddles += Radix - 1) {
    for (std::int64_t transform = 0; transform < done; ++transform) {
      Value x[Radix];
      FUSEFFT_UNROLL
      for (int i = 0; i < Radix; ++i) x[i] = from[(i * left + n) * done + transform];
      kernel::butterfly(x);
      FUSEFFT_UNROLL
      for (int k = 0; k < Radix; ++k) {
        to[(n * Radix + k) * done + transform] = k == 0 || n == 0 ? x[k] : x[k] * twiddles[k - 1];
      }
    }
  }
}

}  // namespace

std::vector<int> stockham_radices(std::int64_t length) {
  std::vector<int> chosen;
  for (const int radix : radices) {
    for (; length % radix == 0; length /= radix) chosen.push_back(radix);
  }
  return chosen;
}

template <class Real>
Stockham<Real>::Stockham(std::int64_t length) : length_(length) {
  const UnitRoots roots(length);
  std::int64_t done = 1;
  for (const int radix : stockham_radices(length)) {
    Stage stage{.run = nullptr, .done = done, .left = length / done / radix, .twiddles = {}};
    kernel::for_each_constant<radices.size()>([&](auto index) {
      if (radices[index.value] == radix) stage.run = run_stage<Value, radices[index.value]>;
    });
    stage.twiddles.reserve(static_cast<std::size_t>(stage.left * (radix - 1)));
    for (std::int64_t n = 0; n < stage.left; ++n) {
      for (int k = 1; k < radix; ++k) stage.twiddles.push_back(roots.at<Real>(n * k * done));
    }
    stages_.push_back(std::move(stage));
    done *= radix;
  }
}

template <class Real>
void Stockham<Real>::run(Value* data, Value* spare) const {
  Value* from = data;
  Value* to = spare;
  for (const Stage& stage : stages_) {
    stage.run(from, to, stage.twiddles.data(), stage.done, stage.left);
    std::swap(from, to);
  }
  if (from != data) std::copy_n(from, length_, data);
}

template class Stockham<float>;
template class Stockham<double>;

}  // namespace fusefft::cpu
