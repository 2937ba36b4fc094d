#include "operations.hpp"

#include <algorithm>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <fusefft/operations.hpp>

namespace fusefft::python {
namespace {

namespace nb = nanobind;

template <class Struct>
nb::class_<Struct> bind_struct(nb::module_& module, const char* name) {
  return nb::class_<Struct>(module, name)
      .def("__init__", [](nb::pointer_and_handle<Struct> self, const nb::kwargs& members) {
        new (self.p) Struct{};
        nb::inst_mark_ready(self.h);
        for (const auto& [key, value] : members) nb::setattr(self.h, key, value);
      });
}

template <class Struct>
nb::class_<Struct> bind_operation(nb::module_& module, const char* name) {
  return bind_struct<Struct>(module, name)
      .def_rw("precision", &Struct::precision)
      .def_rw("load", &Struct::load)
      .def_rw("store", &Struct::store);
}

void bind_enumerations(nb::module_& module) {
  nb::enum_<Kind>(module, "Kind")
      .value("complex_to_complex", Kind::complex_to_complex)
      .value("real_to_complex", Kind::real_to_complex)
      .value("complex_to_real", Kind::complex_to_real);
  nb::enum_<Precision>(module, "Precision").value("float32", Precision::float32).value("float64", Precision::float64);
  nb::enum_<Direction>(module, "Direction").value("forward", Direction::forward).value("inverse", Direction::inverse);
  nb::enum_<Norm>(module, "Norm")
      .value("backward", Norm::backward)
      .value("ortho", Norm::ortho)
      .value("forward", Norm::forward);
  nb::enum_<Mode>(module, "Mode").value("full", Mode::full).value("same", Mode::same).value("valid", Mode::valid);
  nb::enum_<Form>(module, "Form")
      .value("plain", Form::value)
      .value("magnitude", Form::magnitude)
      .value("power", Form::power)
      .value("decibels", Form::decibels);
  nb::enum_<Storage>(module, "Storage")
      .value("full", Storage::full)
      .value("float16", Storage::float16)
      .value("bfloat16", Storage::bfloat16)
      .value("int8", Storage::int8)
      .value("int16", Storage::int16);
}

/// A `Parameter` does not own the name of its type.
std::string_view lasting(std::string_view type) {
  static const std::vector<Parameter> known =
      parameters<bool, signed char, unsigned char, short, unsigned short, int, unsigned, long, unsigned long, float,
                 double, std::complex<float>, std::complex<double>>();
  const auto found = std::ranges::find(known, type, &Parameter::type);
  if (found == known.end()) throw nb::value_error("kernels have no such type");
  return found->type;
}

void bind_stages(nb::module_& module) {
  nb::class_<Parameter>(module, "Parameter")
      .def("__init__", [](Parameter* self, std::string_view type, bool is_pointer, int offset) {
        new (self) Parameter{lasting(type), is_pointer, offset};
      });
  bind_struct<Code>(module, "Code")
      .def_rw("source", &Code::source)
      .def_rw("parameters", &Code::parameters)
      .def_rw("array_type", &Code::array_type);
  bind_struct<Factors>(module, "Factors").def_rw("shape", &Factors::shape).def_rw("is_complex", &Factors::is_complex);
  bind_struct<Load>(module, "Load")
      .def_rw("storage", &Load::storage)
      .def_rw("strides", &Load::strides)
      .def_rw("code", &Load::code)
      .def_rw("factors", &Load::factors);
  bind_struct<Store>(module, "Store")
      .def_rw("storage", &Store::storage)
      .def_rw("strides", &Store::strides)
      .def_rw("code", &Store::code)
      .def_rw("factors", &Store::factors)
      .def_rw("form", &Store::form);
}

}  // namespace

void bind_operations(nb::module_& module) {
  bind_enumerations(module);
  bind_stages(module);
  bind_struct<Part>(module, "Part").def_rw("length", &Part::length);
  bind_operation<Fft>(module, "Fft")
      .def_rw("kind", &Fft::kind)
      .def_rw("direction", &Fft::direction)
      .def_rw("lengths", &Fft::lengths)
      .def_rw("batch", &Fft::batch)
      .def_rw("input_parts", &Fft::input_parts);
  bind_operation<Dct>(module, "Dct")
      .def_rw("type", &Dct::type)
      .def_rw("is_sine", &Dct::is_sine)
      .def_rw("direction", &Dct::direction)
      .def_rw("norm", &Dct::norm)
      .def_rw("lengths", &Dct::lengths)
      .def_rw("batch", &Dct::batch)
      .def_rw("orthogonalize", &Dct::orthogonalize);
  bind_operation<Stft>(module, "Stft")
      .def_rw("is_complex", &Stft::is_complex)
      .def_rw("direction", &Stft::direction)
      .def_rw("samples", &Stft::samples)
      .def_rw("window", &Stft::window)
      .def_rw("hop", &Stft::hop)
      .def_rw("centred", &Stft::centred)
      .def_rw("batch", &Stft::batch);
  bind_operation<Convolution>(module, "Convolution")
      .def_rw("is_complex", &Convolution::is_complex)
      .def_rw("signal", &Convolution::signal)
      .def_rw("filter", &Convolution::filter)
      .def_rw("mode", &Convolution::mode)
      .def_rw("correlates", &Convolution::correlates)
      .def_rw("signal_batch", &Convolution::signal_batch)
      .def_rw("filter_batch", &Convolution::filter_batch)
      .def_rw("filter_load", &Convolution::filter_load)
      .def_rw("keeps_filter", &Convolution::keeps_filter);
}

}  // namespace fusefft::python
