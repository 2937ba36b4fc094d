// An array of any framework, borrowed through DLPack.
#pragma once

#include <cstdint>
#include <vector>

#include <nanobind/ndarray.h>

namespace fusefft::python {

namespace nb = nanobind;

inline constexpr int no_gpu = -1;

class Array {
 public:
  /// @throws nb::python_error  A BufferError, if DLPack cannot describe it or it is not on the CPU or a CUDA GPU.
  Array(nb::handle source, bool is_written);

  std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(array_.data()); }
  std::size_t bytes() const { return array_.nbytes(); }
  int gpu() const;

  /// All that a plan depends on, as a key: the dtype's name, the GPU, the shape and the strides.
  nb::tuple layout() const;

  /// False only if they certainly share no memory.
  bool may_overlap(const Array& other) const;

 private:
  std::int64_t stride_bytes(std::size_t axis) const;
  std::pair<const char*, const char*> span() const;

  nb::ndarray<nb::ro> array_;
};

void bind_array(nb::module_& module);

}  // namespace fusefft::python
