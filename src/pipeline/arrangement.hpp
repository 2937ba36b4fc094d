// Checks a convolution, and moves each axis along which its filter has one tap into its batch. Nothing is mixed along
// such an axis, so it must not be transformed: a NaN or a rounding error would spread.
#pragma once

#include "pipeline/operand.hpp"

namespace fusefft::pipeline {

struct Arrangement {
  struct Array {
    Operand whole;     ///< As the caller has it.
    Operand arranged;  ///< With its dimensions in the order that `convolution` has them.
  };

  Convolution convolution;
  Array signal;
  Array filter;
  Array result;
};

/// @throws Error  If it is invalid.
Arrangement arrange(const Convolution& given);

/// With ones in front.
Shape with_rank(const Shape& shape, std::size_t rank);

Shape output_batch(const Convolution& convolution);

}  // namespace fusefft::pipeline
