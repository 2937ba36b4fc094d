// Runs one transform on a back end and checks everything about it.
#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <fusefft/any_plan.hpp>

#include "harness/reference.hpp"
#include "problem/backend.hpp"

namespace fusefft::test {

inline constexpr Kind c2c = Kind::complex_to_complex;
inline constexpr Kind r2c = Kind::real_to_complex;
inline constexpr Kind c2r = Kind::complex_to_real;
inline constexpr Precision f32 = Precision::float32;
inline constexpr Precision f64 = Precision::float64;

struct Trial {
  Kind kind = Kind::complex_to_complex;
  Precision precision = Precision::float32;
  Layout layout = {};
  bool in_place = false;
  Direction direction = Direction::forward;
  double scale = 1;
  bool may_overwrite_input = false;
  Storage storage = Storage::full;  ///< Of both sides.
  /// Makes the callback or relay of a side. It must count its calls as `counting_source` does.
  std::function<Access(const Trial& trial, Side side)> load = {};
  std::function<Access(const Trial& trial, Side side)> store = {};
  /// Changes the random input of one batch entry, which is given row-major.
  std::function<void(std::int64_t entry, std::vector<Exact>& input)> edit = {};
  /// Leaves this batch entry's result unchecked.
  std::int64_t ignored_entry = -1;
};

std::ostream& operator<<(std::ostream& stream, const Trial& trial);

/// A trial in the layout of `Problem::packed`; complex to real is inverse, as is usual.
Trial packed(Kind kind, Precision precision, const Lengths& lengths, std::int64_t batch, bool in_place = false);

inline constexpr int callback_shared_bytes = 100;

/// A pointer behind a callback is this far from the data, so that touching it directly faults. In place, that takes a
/// callback on both sides.
std::int64_t decoy_distance(const Trial& trial);

/// A device function named `load` or `store` that reaches the data, and adds 1 to `((int*)info)[offset]` with
/// `count_call`, which the text before it must define.
std::string counting_source(const Trial& trial, Side side);

/// With the trial's placement alone.
Problem problem_of(const Trial& trial);
Transform transform_of(const Trial& trial);

/// What a trial tests.
struct Subject {
  std::function<void(const void* input, void* output, const Execution& execution)> execute;
  std::size_t work_bytes = 0;
  decltype(execute) execute_again = execute;  ///< For the second run, which may be on other kernels.
};

/// In the trial's direction. The plan must outlive it.
decltype(Subject::execute) execution_of(const AnyPlan& plan, const Trial& trial);

/// Runs the trial twice. Succeeds if the result is within the accuracy bound, both runs give the same bits, and
/// nothing changes that should not: the input, gaps in the output, and the zones around every buffer.
/// Callbacks must be called once for each element.
/// Whatever is not input starts as NaN, the work area included.
/// @param guard_bytes  The size of those zones. 0 leaves the job to a sanitizer.
testing::AssertionResult run_trial(Backend& backend, const Subject& subject, const Trial& trial, int guard_bytes);

}  // namespace fusefft::test
