"""A transform with stages on its two sides, as a job."""

import dataclasses
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._jobs import FROM_REAL, Cosine, Fourier
from ._layout import MOST_DIMENSIONS, NO_GPU, Layout, Shape, is_complex, packed, promoted, real_part

POINTER = "pointer"
# The dtype of each number that code can take, and its name there.
PARAMETER_TYPES = {
    "bool": "bool",
    "int32": "int",
    "uint32": "unsigned",
    "int64": "long",
    "uint64": "unsigned long",
    "float32": "float",
    "float64": "double",
    "complex64": "float2",
    "complex128": "double2",
}
NARROW_FLOATS = ("float16", "bfloat16")
NARROW_REALS = (*NARROW_FLOATS, "int8", "int16")
# What an array holds, to code. That has no name for a narrow float, and so takes its bits.
_ARRAY_TYPES = (
    PARAMETER_TYPES
    | {"int8": "signed char", "int16": "short", "uint16": "unsigned short", "complex32": "unsigned"}
    | dict.fromkeys(NARROW_FLOATS, "unsigned short")
)
_WRONG_POINTER = "a pointer's type disagrees with its array"  # as kernels/pointer.hpp says it


def _array_type(array: Layout) -> str:
    return _ARRAY_TYPES.get(array.dtype, "unsigned char")


def _wrong_pointer(sides: dict[str, list[Layout]]) -> TypeError:
    wanted = "; ".join(
        f"`{name}` is given " + ", then ".join(f"{array.dtype} as `{_array_type(array)}*`" for array in arrays)
        for name, arrays in sides.items()
    )
    return TypeError(f"{_WRONG_POINTER}: {wanted}. Convert the array, declare that type, or cast from `void*`.")


class Side(NamedTuple):
    has_factors: bool
    source: str
    parameters: tuple[str, ...]  # dtypes, or POINTER

    def places(self) -> Iterator[tuple[np.dtype[Any], int]]:
        """The dtype and the offset of each argument. Each is aligned to its size."""
        end = 0
        for name in self.parameters:
            dtype = np.dtype(np.uintp if name == POINTER else name)
            end += -end % dtype.itemsize + dtype.itemsize
            yield dtype, end - dtype.itemsize

    def native_parameters(self, arrays: list[Layout]) -> list[_native.Parameter]:
        types = map(_array_type, arrays)
        return [
            _native.Parameter(next(types), True, offset)
            if name == POINTER
            else _native.Parameter(PARAMETER_TYPES[name], False, offset)
            for name, (_, offset) in zip(self.parameters, self.places(), strict=True)
        ]

    def inputs(
        self, parameters: list[_native.Parameter], addresses: Iterator[int], numbers: Iterator[Any]
    ) -> _native.Inputs:
        factors = next(addresses) if self.has_factors else 0
        values = b""
        for name, (dtype, offset) in zip(self.parameters, self.places(), strict=True):
            value = next(addresses if name == POINTER else numbers)
            values = values.ljust(offset, b"\0") + dtype.type(value).tobytes()
        return _native.Inputs(factors, parameters, values)


class Staged(NamedTuple):
    """Its arrays are the input, and then the factors and the pointer arguments of each side in turn."""

    inner: Fourier | Cosine
    precision: str
    load: Side
    store: Side
    form: str
    dtype: str | None  # of the result

    def value_dtype(self) -> str:
        return promoted(self.precision, isinstance(self.inner, Fourier) and self.inner.kind != FROM_REAL)

    def result(self, inputs: list[Layout]) -> tuple[str, Shape]:
        dtype, shape = self.inner.result([inputs[0]._replace(dtype=self.value_dtype())])
        dtype = dtype if self.form == "value" else real_part(dtype)
        if not self.store.source and self.dtype not in (None, dtype, *(() if is_complex(dtype) else NARROW_FLOATS)):
            raise TypeError(f"a result of {dtype} cannot be stored as {self.dtype}, except by your own code.")
        return self.dtype or dtype, shape

    def plan(self, inputs: list[Layout], output: Layout) -> "_StagedPlan":
        source, *others = inputs
        if len(source.shape) > MOST_DIMENSIONS:
            raise ValueError(f"a Plan takes arrays of up to {MOST_DIMENSIONS} axes. Join some.")
        if source.gpu == NO_GPU and (self.load.source or self.store.source):
            raise ValueError("this Plan has code, which runs only on the GPU, and the array is on the CPU.")
        operation = self.inner.operation(source._replace(dtype=self.value_dtype()), output)
        operation.store.form = _native.Form["plain" if self.form == "value" else self.form]
        pointers, parameters = {}, {}
        for name, side, layout in (("load", self.load, source), ("store", self.store, output)):
            stages = getattr(operation, name)
            if side.has_factors:
                factors = others[0]
                stages.factors = _native.Factors(shape=factors.shape or (1,), is_complex=is_complex(factors.dtype))
            count = side.has_factors + side.parameters.count(POINTER)
            if any(other != packed(*other[:3]) for other in others[:count]):
                raise ValueError("factors and the arrays among the arguments must be contiguous. Pass a copy.")
            arguments, others = others[side.has_factors : count], others[count:]
            parameters[name] = side.native_parameters(arguments)
            if side.source:
                stages.code = _native.Code(
                    source=side.source, parameters=parameters[name], array_type=_array_type(layout)
                )
                pointers[name] = [layout, *arguments]
            elif layout.dtype in NARROW_REALS:
                stages.storage = _native.Storage[layout.dtype]
        try:
            pipeline = _native.Pipeline(operation, self.inner.scale(source.shape), source.gpu, self.inner.threads)
        except RuntimeError as error:
            if _WRONG_POINTER in str(error):
                raise _wrong_pointer(pointers) from error
            raise
        return _StagedPlan(pipeline, self, parameters, len(inputs) - 1, pipeline.work_bytes, pipeline.table_bytes)


@dataclasses.dataclass
class _StagedPlan:
    pipeline: _native.Pipeline
    job: Staged
    parameters: dict[str, list[_native.Parameter]]  # of each side
    other_arrays: int
    work_bytes: int
    table_bytes: int

    def explain(self) -> str:
        return self.pipeline.explain()

    def run(self, stream: int, work: int, output: int, source: int, *rest: Any) -> None:
        addresses, numbers = iter(rest[: self.other_arrays]), iter(rest[self.other_arrays :])
        load = self.job.load.inputs(self.parameters["load"], addresses, numbers)
        store = self.job.store.inputs(self.parameters["store"], addresses, numbers)
        self.pipeline.run(stream, work, output, source, 0, load, store)
