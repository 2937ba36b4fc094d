#include <nanobind/stl/string_view.h>
#include <fusefft/device.hpp>
#include <fusefft/diagnostics.hpp>
#include <fusefft/error.hpp>

#include "array.hpp"
#include "operations.hpp"
#include "plans.hpp"

namespace fusefft::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const Error& error) {
  PyObject* type = PyExc_RuntimeError;
  if (error.code() == ErrorCode::invalid_argument || error.code() == ErrorCode::invalid_size) type = PyExc_ValueError;
  if (error.code() == ErrorCode::out_of_memory) type = PyExc_MemoryError;
  PyErr_SetString(type, error.what());
}

}  // namespace
}  // namespace fusefft::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  // Frameworks' caches may hold plans until after the interpreter has ended.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(fusefft::python::translate);
  module.def("version", fusefft::version);
  module.def("default_threads", fusefft::default_threads);
  fusefft::python::bind_array(module);
  fusefft::python::bind_operations(module);
  fusefft::python::bind_plans(module);
}
