#include "harness/reference.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numbers>

#include <fftw3.h>

namespace fusefft::test {
namespace {

constexpr std::int64_t longest_direct_sum = 48;

void direct_sum(std::vector<Exact>& data, std::int64_t length, std::int64_t inner, int sign) {
  std::vector<Exact> roots(length);
  for (std::int64_t k = 0; k < length; ++k) {
    roots[k] = std::polar(1.0L, sign * 2 * std::numbers::pi_v<long double> * k / length);
  }
  std::vector<Exact> result(data.size());
  for (std::int64_t index = 0; index < std::ssize(data); ++index) {
    const std::int64_t k = index / inner % length;
    for (std::int64_t n = 0; n < length; ++n) result[index] += data[index + (n - k) * inner] * roots[k * n % length];
  }
  data = std::move(result);
}

/// Along the axis of `length` points that are `inner` apart.
void transform_axis(std::vector<Exact>& data, std::int64_t length, std::int64_t inner, int sign) {
  if (length <= longest_direct_sum) return direct_sum(data, length, inner, sign);
  static std::mutex planning;
  const std::scoped_lock lock(planning);
  const fftwl_iodim64 axis{length, inner, inner};
  const fftwl_iodim64 batch[] = {{std::ssize(data) / length / inner, length * inner, length * inner}, {inner, 1, 1}};
  auto* values = reinterpret_cast<fftwl_complex*>(data.data());
  fftwl_plan plan = fftwl_plan_guru64_dft(1, &axis, 2, batch, values, values, sign, FFTW_ESTIMATE);
  fftwl_execute(plan);
  fftwl_destroy_plan(plan);
}

/// Shortens each row, or lengthens it with the conjugates of its mirrors.
std::vector<Exact> resize_rows(const std::vector<Exact>& data, std::int64_t from, std::int64_t to) {
  std::vector<Exact> result;
  for (auto row = data.begin(); row != data.end(); row += from) {
    for (std::int64_t k = 0; k < to; ++k) result.push_back(k < from ? row[k] : std::conj(row[to - k]));
  }
  return result;
}

}  // namespace

std::vector<Exact> reference_transform(std::vector<Exact> input, Kind kind, const Lengths& lengths,
                                       Direction direction) {
  const int sign = direction == Direction::forward ? -1 : 1;
  const std::int64_t last = lengths.back();
  const std::int64_t stored = kind == Kind::complex_to_complex ? last : last / 2 + 1;
  if (kind != Kind::complex_to_real) {
    transform_axis(input, last, 1, sign);
    input = resize_rows(input, last, stored);
  }
  std::int64_t inner = stored;
  for (auto length = lengths.rbegin() + 1; length != lengths.rend(); inner *= *length++) {
    transform_axis(input, *length, inner, sign);
  }
  if (kind == Kind::complex_to_real) {
    input = resize_rows(input, stored, last);
    for (auto row = input.begin(); row != input.end(); row += last) {
      row[0].imag(0);
      if (last % 2 == 0) row[last / 2].imag(0);
    }
    transform_axis(input, last, 1, sign);
    for (Exact& value : input) value.imag(0);
  }
  return input;
}

double relative_error(std::span<const Exact> actual, std::span<const Exact> expected) {
  long double difference = 0;
  long double size = 0;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    difference += std::norm(actual[index] - expected[index]);
    size += std::norm(expected[index]);
  }
  return difference == 0 ? 0 : static_cast<double>(std::sqrt(difference / size));
}

double accuracy_bound(Precision precision, const Lengths& lengths) {
  double points = 1;
  bool convolved = false;
  for (std::int64_t length : lengths) {
    points *= static_cast<double>(length);
    for (int factor = 2; factor <= 31; ++factor) {
      while (length % factor == 0) length /= factor;
    }
    convolved = convolved || length > 1;
  }
  return (precision == Precision::float32 ? 0x1p-23 : 0x1p-52) * std::sqrt(std::log2(2 * points)) *
         (convolved ? 1.5 : 1);
}

}  // namespace fusefft::test
