// What the tests of the public interfaces share.
#pragma once

#include <complex>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <fusefft/any_plan.hpp>
#include <fusefft/error.hpp>

#include "harness/reference.hpp"

namespace fusefft::test {

inline constexpr Options on_cpu{.device = Device::cpu};

/// Matches a function that throws an Error with this code and with `words` in its text.
inline auto fails_with(ErrorCode code, const std::string& words) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::code, code),
                                               testing::Property(&Error::what, testing::HasSubstr(words))));
}

/// `Value` is real or complex.
template <class Value>
std::vector<Value> random_values(std::size_t count, unsigned seed = 1) {
  using Real = decltype(std::real(Value{}));
  std::mt19937 random(seed);
  std::uniform_real_distribution<Real> uniform(-1, 1);
  std::vector<Value> values(count);
  for (Real& real : std::span(reinterpret_cast<Real*>(values.data()), count * sizeof(Value) / sizeof(Real))) {
    real = uniform(random);
  }
  return values;
}

/// Whether packed `output` is the transform of packed `input`, for as many batch entries as there are.
template <class Input, class Output>
testing::AssertionResult is_transform_of(const std::vector<Output>& output, const std::vector<Input>& input,
                                         const Lengths& lengths, Direction direction = Direction::forward,
                                         double scale = 1) {
  Kind kind = std::floating_point<Input> ? Kind::real_to_complex : Kind::complex_to_complex;
  if (std::floating_point<Output>) kind = Kind::complex_to_real;
  std::ptrdiff_t size = kind == Kind::complex_to_real ? lengths.back() / 2 + 1 : lengths.back();
  for (const std::int64_t length : std::span(lengths).first(lengths.size() - 1)) size *= length;
  std::vector<Exact> expected;
  for (auto entry = input.begin(); entry != input.end(); entry += size) {
    for (const Exact& value : reference_transform({entry, entry + size}, kind, lengths, direction)) {
      expected.push_back(value * Exact(scale));
    }
  }
  if (output.size() != expected.size()) {
    return testing::AssertionFailure() << output.size() << " values, not " << expected.size();
  }
  const double error = relative_error(std::vector<Exact>(output.begin(), output.end()), expected);
  const double bound =
      accuracy_bound(sizeof(std::real(Input{})) == sizeof(float) ? Precision::float32 : Precision::float64, lengths);
  return testing::AssertionResult(error <= bound) << "the error is " << error << " and the bound " << bound;
}

}  // namespace fusefft::test
