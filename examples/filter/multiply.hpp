#pragma once

#include <cufft.h>

/// A load callback, and what to pass to it.
struct Multiply {
  void* function;
  void* info;
};

Multiply multiply_by(cufftComplex* gains);
