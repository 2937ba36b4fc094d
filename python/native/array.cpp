#include "array.hpp"

#include <string>

namespace fusefft::python {
namespace {

using namespace nb::literals;

std::string name_of(nb::dlpack::dtype type) {
  const std::string bits = std::to_string(type.bits);
  switch (static_cast<nb::dlpack::dtype_code>(type.code)) {
    case nb::dlpack::dtype_code::Bool: return "bool";
    case nb::dlpack::dtype_code::Int: return "int" + bits;
    case nb::dlpack::dtype_code::UInt: return "uint" + bits;
    case nb::dlpack::dtype_code::Float: return "float" + bits;
    case nb::dlpack::dtype_code::Bfloat: return "bfloat" + bits;
    case nb::dlpack::dtype_code::Complex: return "complex" + bits;
    default: return "other" + bits;
  }
}

nb::tuple tuple_of(std::size_t size, const auto& entry) {
  auto tuple = nb::steal<nb::tuple>(PyTuple_New(static_cast<Py_ssize_t>(size)));
  if (!tuple.is_valid()) throw nb::python_error();
  for (std::size_t index = 0; index < size; ++index) {
    PyTuple_SetItem(tuple.ptr(), static_cast<Py_ssize_t>(index), nb::int_(entry(index)).release().ptr());
  }
  return tuple;
}

}  // namespace

Array::Array(nb::handle source, bool is_written) {
  nb::ndarray<> writable;
  if (!(is_written ? nb::try_cast(source, writable, false) : nb::try_cast(source, array_, false))) {
    throw nb::buffer_error("DLPack cannot share this array");
  }
  if (is_written) array_ = nb::ndarray<nb::ro>(writable);
  const int type = array_.device_type();
  if (type != nb::device::cpu::value && type != nb::device::cuda_host::value && gpu() == no_gpu) {
    throw nb::buffer_error("the array is neither on the CPU nor on a CUDA GPU");
  }
}

int Array::gpu() const {
  const int type = array_.device_type();
  return type == nb::device::cuda::value || type == nb::device::cuda_managed::value ? array_.device_id() : no_gpu;
}

std::int64_t Array::stride_bytes(std::size_t axis) const {
  // Frameworks disagree on the stride of an axis that is never stepped along.
  if (array_.shape(axis) <= 1) return 0;
  // CuPy divides a negative stride as an unsigned number, which an unsigned product undoes.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(array_.stride(axis)) * array_.itemsize());
}

nb::tuple Array::layout() const {
  const std::string name = name_of(array_.dtype());
  return nb::make_tuple(nb::str(name.data(), name.size()), gpu(),
                        tuple_of(array_.ndim(), [&](std::size_t axis) { return array_.shape(axis); }),
                        tuple_of(array_.ndim(), [&](std::size_t axis) {
                          return stride_bytes(axis) / static_cast<std::int64_t>(array_.itemsize());
                        }));
}

std::pair<const char*, const char*> Array::span() const {
  const auto* first = static_cast<const char*>(array_.data());
  const char* end = first + array_.itemsize();
  for (std::size_t axis = 0; axis < array_.ndim(); ++axis) {
    const std::int64_t reach = (array_.shape_ptr()[axis] - 1) * stride_bytes(axis);
    (reach < 0 ? first : end) += reach;
  }
  return {first, end};
}

bool Array::may_overlap(const Array& other) const {
  if (bytes() == 0 || other.bytes() == 0) return false;
  return std::less{}(span().first, other.span().second) && std::less{}(other.span().first, span().second);
}

void bind_array(nb::module_& module) {
  nb::class_<Array>(module, "Array")
      .def(nb::init<nb::handle, bool>(), "source"_a, "is_written"_a = false)
      .def_prop_ro("layout", &Array::layout)
      .def_prop_ro("address", &Array::address)
      .def("may_overlap", &Array::may_overlap);
}

}  // namespace fusefft::python
