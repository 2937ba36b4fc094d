"""A transform with the steps around it."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from ._arguments import checked_norm, integers, threads_for
from ._arrays import exactly_in, in_dtype, refuse_gradients, together
from ._cache import PlanCache
from ._eager import eager
from ._jobs import COSINE_FAMILIES, FOURIER_FAMILIES, Cosine, Fourier
from ._layout import Shape, is_complex, promoted, real_part
from ._library import Library
from ._signatures import Norm
from ._stages import NARROW_REALS, PARAMETER_TYPES, POINTER, Side, Staged
from ._transforms import cosine_job

_FORMS = ("value", "magnitude", "power", "decibels")


@dataclasses.dataclass(frozen=True, eq=False)
class _Stages:
    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in dataclasses.fields(self))


@dataclasses.dataclass(frozen=True, eq=False)
class Load(_Stages):
    """How a `Plan` reads each element.

    Parameters
    ----------
    factors : array, optional
        Multiplies the input, to whose shape it is broadcast. It is read at each call, so keep it on the input's device.
    code : str, optional
        CUDA C++ that does the reading: ``T load(const Any* input, Element at, parameters...)``.
    """

    factors: Any = None
    code: str = ""


@dataclasses.dataclass(frozen=True, eq=False)
class Store(_Stages):
    """How a `Plan` writes each result.

    Parameters
    ----------
    factors : array, optional
        Multiplies the result, to whose shape it is broadcast.
    form : {"value", "magnitude", "power", "decibels"}, optional
    dtype : dtype, optional
        Of the output: float16 or bfloat16 for a real result, or anything that `code` writes.
    code : str, optional
        CUDA C++ that does the writing: ``void store(Any* output, Element at, T value, parameters...)``.
    """

    factors: Any = None
    form: Literal["value", "magnitude", "power", "decibels"] = "value"
    dtype: Any = None
    code: str = ""


def _name_of(dtype: Any) -> str:
    try:
        return str(np.dtype(dtype).name)
    except TypeError:
        if isinstance(dtype, str) or type(dtype).__module__ == "torch":
            return str(dtype).removeprefix("torch.")
        raise


def _is_number(argument: Any) -> bool:
    return isinstance(argument, int | float | complex | np.generic)


def _parameter_for(argument: Any, precision: str) -> str:
    if not _is_number(argument):
        return POINTER
    if isinstance(argument, float | complex) and not isinstance(argument, np.generic):
        return promoted(precision, isinstance(argument, complex))
    name: str = np.asarray(argument).dtype.name
    if name not in PARAMETER_TYPES:
        raise TypeError(
            f"code cannot take an argument of {name}. Pass an array, or one of {', '.join(PARAMETER_TYPES)}."
        )
    return name


class Plan:
    """A transform of the last axes of an array, with a `Load` and a `Store` fused into it.

    It is compiled at the first call for each layout and device, and keeps up to 256 MiB of such plans for itself.
    A pickle or a copy has only the arguments below, and compiles afresh.

    Parameters
    ----------
    function : str
        "fft", "rfft", "hfft", "dct", "dst", or one of those with an "i" in front.
    lengths : int or sequence of int
        Of the transform, one for each of the last axes. The input is cropped or padded with zeros to suit them.
    load, store : optional
        Real input of float16, bfloat16, int8 or int16 is read as it is, for arithmetic in single precision.
    norm, type, workers : optional
        As for that function.
    """

    # Our own state is in slots, which leaves `vars` to the user.
    __slots__ = ("__dict__", "__weakref__", "_arguments", "_cache", "_job", "_load", "_store")

    @eager
    def __init__(
        self,
        function: str,
        lengths: int | Sequence[int],
        *,
        load: Load | None = None,
        store: Store | None = None,
        norm: Norm = None,
        type: int = 2,
        workers: int | None = None,
    ) -> None:
        sizes = integers(lengths, "lengths")
        if not sizes:
            raise ValueError("`lengths` is empty. Give at least one.")
        self._job: Fourier | Cosine
        if function in FOURIER_FAMILIES:
            self._job = Fourier(*FOURIER_FAMILIES[function], None, sizes, checked_norm(norm), threads_for(workers))
        elif function in COSINE_FAMILIES:
            self._job = cosine_job(function, type, None, None, sizes, norm, workers)
        else:
            raise ValueError(
                f"`function` is {function!r}. Choose one of {', '.join([*FOURIER_FAMILIES, *COSINE_FAMILIES])}."
            )
        self._load, self._store = load or Load(), store or Store()
        if self._store.form not in _FORMS:
            raise ValueError(f"`form` is {self._store.form!r}. Choose one of {', '.join(_FORMS)}.")
        self._cache = PlanCache(256 << 20)
        self._arguments = {
            "function": function,
            "lengths": sizes,
            "load": load,
            "store": store,
            "norm": norm,
            "type": type,
            "workers": workers,
        }

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Every later release has to open this: the constructor's arguments, and attributes that are the user's."""
        return self._arguments, vars(self)

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        arguments, attributes = state
        Plan.__init__(self, **arguments)
        vars(self).update(attributes)

    @eager
    def __call__(
        self, x: Any, *, load_arguments: Sequence[Any] = (), store_arguments: Sequence[Any] = (), out: Any = None
    ) -> Any:
        """Runs it. The arguments go to the code of each side.

        An array is passed as a pointer, and a NumPy scalar as its own type. An int is a ``long``, and a float or a
        complex has the precision of the arithmetic.
        """
        refuse_gradients("a Plan", out)
        library, job, arrays = self._prepare(x, load_arguments, store_arguments)
        numbers = tuple(filter(_is_number, (*load_arguments, *store_arguments)))
        return library.run(job, arrays, out, numbers, self._cache)

    @eager
    def explain(self, x: Any, *, load_arguments: Sequence[Any] = (), store_arguments: Sequence[Any] = ()) -> str:
        """Compiles it for arrays like `x`, and returns its passes as text."""
        library, job, arrays = self._prepare(x, load_arguments, store_arguments)
        return self._cache.find(job, tuple(map(library.layout_of, arrays))).plan.explain()

    def _prepare(self, x: Any, *arguments: Sequence[Any]) -> tuple[Library, Staged, list[Any]]:
        sides: list[tuple[Load | Store, Sequence[Any]]] = [(self._load, arguments[0]), (self._store, arguments[1])]
        if any(values and not stages.code for stages, values in sides):
            raise ValueError("there are arguments for a side that has no code.")
        given = [x]
        for stages, values in sides:
            given += [] if stages.factors is None else [stages.factors]
            given += [value for value in values if not _is_number(value)]
        library, (x, *others) = together(*given)
        refuse_gradients("a Plan", x, *others)
        if self._load.factors is not None:
            others[0] = self._fitted(library, others[0], tuple(x.shape))
        x, precision = self._readable(library, x)
        arrays, described = [x], []
        for stages, values in sides:
            if stages.factors is not None:
                factors = others.pop(0)
                arrays.append(exactly_in(library, factors, promoted(precision, is_complex(library.dtype_of(factors)))))
            parameters = tuple(_parameter_for(value, precision) for value in values)
            arrays += [others.pop(0) for _ in range(parameters.count(POINTER))]
            described.append(Side(stages.factors is not None, stages.code, parameters))
        dtype = None if self._store.dtype is None else _name_of(self._store.dtype)
        return library, Staged(self._job, precision, described[0], described[1], self._store.form, dtype), arrays

    def _fitted(self, library: Library, factors: Any, shape: Shape) -> Any:
        """Cropped or padded along with an input of this shape."""
        if factors.ndim > len(shape):
            return factors
        given, read = (lengths[len(shape) - factors.ndim :] for lengths in (shape, self._job.read_shape(shape)))
        wanted = tuple(to if own == was != 1 else own for own, was, to in zip(factors.shape, given, read, strict=True))
        return factors if wanted == tuple(factors.shape) else library.padded(factors[tuple(map(slice, wanted))], wanted)

    def _readable(self, library: Library, x: Any) -> tuple[Any, str]:
        """The input as the plan can read it, and the precision of the arithmetic."""
        dtype = library.dtype_of(x)
        if isinstance(self._job, Cosine) and is_complex(dtype) and not self._load.code:
            raise TypeError(f"a Plan of a cosine or sine transform takes real numbers, but the array holds {dtype}.")
        precision = "float64" if real_part(dtype) == "float64" else "float32"
        if not self._load.code:
            wanted = self._job.input_dtype("float32" if dtype in NARROW_REALS else dtype)
            if dtype not in NARROW_REALS or is_complex(wanted):
                x = in_dtype(library, x, wanted)
                precision = real_part(library.dtype_of(x))
        shape = self._job.least_shape(tuple(x.shape))
        return x if shape == tuple(x.shape) else library.padded(x, shape), precision
