// How a transform gets at the elements of one side.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <fusefft/problem.hpp>
#include <fusefft/stages.hpp>

#include "kernels/complex.hpp"
#include "kernels/stages.hpp"

namespace fusefft {

/// All that a back end needs to know of a staged side. The transform's strides on that side make up coordinates, as
/// kernels/stages.hpp says, and are not the array's.
struct Staging {
  kernel::Stages stages = {};
  kernel::StageArguments arguments = {};  ///< Its extents and strides.
  Code code = {};
  decltype(Load::callable) load = {};
  decltype(Store::callable) store = {};

  std::int64_t weight_count = 0;
  std::function<kernel::Complex<long double>(std::int64_t)> weight = {};
  Axis terms = {};  ///< On the output: where the inputs are whose results it adds up.

  // As in `kernel::Port`:
  int element_bytes = 0;
  int row_elements = 0;
  float share = 1;

  /// Two reals for each if they are complex.
  template <class Real>
  std::vector<Real> weights() const {
    std::vector<Real> reals;
    for (std::int64_t point = 0; point < weight_count; ++point) {
      const kernel::Complex<long double> value = weight(point);
      reals.push_back(static_cast<Real>(value.re));
      if (stages.weights == kernel::Multiplier::complex) reals.push_back(static_cast<Real>(value.im));
    }
    return reals;
  }
};

struct Passage : Access {
  std::shared_ptr<const Staging> staging = {};

  bool is_plain() const { return Access::is_plain() && !staging; }
  Axis terms() const { return staging ? staging->terms : Axis{}; }
};

}  // namespace fusefft
