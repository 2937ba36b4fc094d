// What a pipeline does to each element as it loads or stores it.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

#include <fusefft/access.hpp>
#include <fusefft/code.hpp>

namespace fusefft {

/// Lengths or strides, outermost first.
using Shape = std::vector<std::int64_t>;

/// A packed array in the plan's precision that each execution brings, such as a window. It is broadcast to the shape
/// of the input or output as in NumPy.
struct Factors {
  Shape shape = {};  ///< Empty for none.
  bool is_complex = false;
};

/// An element is read from its storage or by your code, and then multiplied by its factor.
struct Load {
  Storage storage = Storage::full;
  Shape strides = {};  ///< In elements, one for each dimension. Empty for a packed array. Elements may overlap.
  Code code = {};
  /// What the CPU runs in place of `code`. Of a real element, the imaginary part is ignored.
  std::function<std::complex<double>(const void* input, const Element& at)> callable = {};
  Factors factors = {};
};

/// All but `value` make the output real. Decibels are `20 log10 |value|`, and so minus infinity for 0.
enum class Form { value, magnitude, power, decibels };

/// A result is scaled, multiplied by its factor, given its form, and then written to its storage or by your code.
struct Store {
  Factors factors = Factors();  // with braces, GCC 12 warns falsely wherever a Store is written inside an operation
  Form form = Form::value;
  Storage storage = Storage::full;
  Shape strides = {};
  Code code = {};
  std::function<void(void* output, const Element& at, std::complex<double> value)> callable = {};
};

/// What an execution brings for a `Load` or a `Store`. Pointers are to the device's memory.
struct StageInputs {
  const void* factors = nullptr;
  Arguments arguments = {};  ///< For `Code::source`.
  void* info = nullptr;      ///< For `Code::linked`.
};

}  // namespace fusefft
