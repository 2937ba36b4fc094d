#pragma once

#include <complex>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <vector>

#include <fusefft/any_plan.hpp>
#include <fusefft/buffer.hpp>
#include <fusefft/problem.hpp>

namespace fusefft {

/// A planned transform from `Input` to `Output` elements: `std::complex<T>` on both sides, or `T` on one of them,
/// where `T` is float or double. `AnyPlan` states the contract of each call.
///
/// Results are unnormalised by default: forward then inverse multiplies the data by the number of points.
template <class Input, class Output = Input>
class Plan {
  using Real = decltype(std::real(Input{}));
  using Complex = std::complex<Real>;
  static constexpr bool real_input = std::is_same_v<Input, Real>;
  static constexpr bool real_output = std::is_same_v<Output, Real>;
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>, "a plan computes in float or double");
  static_assert((std::is_same_v<Output, Complex> && (real_input || std::is_same_v<Input, Complex>)) ||
                    (std::is_same_v<Input, Complex> && real_output),
                "both sides need one precision, and at least one side must be std::complex");

 public:
  static constexpr Precision precision = std::is_same_v<Real, float> ? Precision::float32 : Precision::float64;
  static constexpr Kind kind = [] {
    if (real_input) return Kind::real_to_complex;
    return real_output ? Kind::complex_to_real : Kind::complex_to_complex;
  }();

  /// `batch` row-major arrays of the given lengths, as `Problem::packed` lays them out.
  explicit Plan(const std::vector<std::int64_t>& lengths, std::int64_t batch = 1, const Options& options = {})
      : plan_(Problem::packed(kind, precision, lengths, batch), options) {}
  explicit Plan(std::initializer_list<std::int64_t> lengths, std::int64_t batch = 1, const Options& options = {})
      : Plan(std::vector(lengths), batch, options) {}

  /// Any strides.
  explicit Plan(const Layout& layout, const Options& options = {})
      : plan_(Problem::strided(kind, precision, layout), options) {}

  void forward(const Input* input, Output* output, const Execution& execution = {}) const {
    plan_.execute(input, output, Direction::forward, execution);
  }
  void inverse(const Input* input, Output* output, const Execution& execution = {}) const {
    plan_.execute(input, output, Direction::inverse, execution);
  }
  void forward(const Buffer<Input>& input, Buffer<Output>& output, const Execution& execution = {}) const {
    plan_.execute(input, output, Direction::forward, execution);
  }
  void inverse(const Buffer<Input>& input, Buffer<Output>& output, const Execution& execution = {}) const {
    plan_.execute(input, output, Direction::inverse, execution);
  }

  std::size_t work_area_bytes() const { return plan_.work_area_bytes(); }
  void release_work_area() { plan_.release_work_area(); }
  Device device() const { return plan_.device(); }

 private:
  AnyPlan plan_;
};

}  // namespace fusefft
