#pragma once

#include <nanobind/nanobind.h>

namespace fusefft::python {

/// Plans that run on addresses. The Python package keeps the arrays alive, and sees that they have the planned layouts.
void bind_plans(nanobind::module_& module);

}  // namespace fusefft::python
