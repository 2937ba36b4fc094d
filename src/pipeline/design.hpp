// From an operation to the transforms that compute it. Each kind of operation has a file.
#pragma once

#include <string>

#include <fusefft/operations.hpp>

#include "pipeline/operand.hpp"
#include "problem/backend.hpp"

namespace fusefft::pipeline {

/// Something to execute, with the arrays that it takes.
struct Program {
  Operand input = {};
  Operand output = {};
  Blueprint blueprint = {};  ///< Builds nothing if the output is empty.
};

struct Design {
  Precision precision = Precision::float32;
  double points = 1;  ///< The N of a `Scale`.
  Program main = {};
  Program filter = {};  ///< From a convolution's filters to the spectra that `main` reads.
};

/// These compile and allocate nothing.
/// @throws Error  With just the reason, if the operation is invalid.
Design design(const Fft& fft, Backend& backend);
Design design(const Convolution& convolution, Backend& backend);
Design design(const Stft& stft, Backend& backend);
Design design(const Dct& dct, Backend& backend);

}  // namespace fusefft::pipeline
