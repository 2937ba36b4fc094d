// Arrays of exact values, and each operation of a pipeline straight from its definition.
#pragma once

#include <functional>
#include <vector>

#include <fusefft/operations.hpp>

#include "harness/reference.hpp"

namespace fusefft::test {

struct Tensor {
  explicit Tensor(Shape lengths);

  /// Visits every index in row-major order.
  void for_each(const std::function<void(const Shape& index, Exact& value)>& visit);
  /// Of the last dimensions of `index`, and broadcast along those of length 1.
  const Exact& broadcast_at(const Shape& index) const;
  Exact& at(const Shape& index);

  Shape shape;
  std::vector<Exact> values;
};

/// All but the sum and the stages of `Load` and `Store`. Only a convolution looks at the filter.
Tensor compute(const Operation& operation, Tensor input, Tensor filter);

}  // namespace fusefft::test
