"""The functions of `scipy.fft`. Each family differs only in its job, so one maker serves it."""

import functools
import operator
from typing import Any, TypeVar

from ._arguments import checked_norm, integers, one_length, threads_for
from ._arrays import library_of, refuse_gradients
from ._eager import eager
from ._jobs import COMPLEX, COSINE_FAMILIES, FOURIER_FAMILIES, Cosine, Fourier
from ._layout import Shape
from ._signatures import CosineAlongMany, CosineAlongOne, FourierAlongMany, FourierAlongOne, Integers, Norm

_Function = TypeVar("_Function")

_SUMMARIES = {
    "fft": "The discrete Fourier transform",
    "ifft": "The inverse discrete Fourier transform",
    "rfft": "The first half of the spectrum of real numbers",
    "irfft": "The real numbers that have this half of a spectrum",
    "hfft": "The real spectrum of this half of a Hermitian signal",
    "ihfft": "The first half of the Hermitian signal that has this real spectrum",
    "dct": "The discrete cosine transform",
    "idct": "The inverse discrete cosine transform",
    "dst": "The discrete sine transform",
    "idst": "The inverse discrete sine transform",
}
_ALONG_ONE = """along one axis.

Parameters
----------
x : array
    Of NumPy, PyTorch, CuPy or JAX, or anything that `numpy.asarray` takes. A strided view is not copied.
n : int, optional
    The length of the transform. The input is cropped or padded with zeros to suit it.
axis : int, optional
    The last one by default."""
_ALONG_MANY = """along several axes.

Parameters
----------
x : array
    Of NumPy, PyTorch, CuPy or JAX, or anything that `numpy.asarray` takes. A strided view is not copied.
s : sequence of int, optional
    The lengths of the transform. The input is cropped or padded with zeros to suit them.
axes : sequence of int, optional
    If None, the last ``len(s)``, or all. Of a real transform, the last one named is halved."""
_OF_COSINES = """
type : {1, 2, 3, 4}, optional
orthogonalize : bool, optional
    Weights the ends so that the matrix is orthogonal but for its scale. By default, with ``norm="ortho"`` only."""
_OF_ALL = """
norm : {"backward", "ortho", "forward"}, optional
    The direction that is scaled. "ortho" scales both alike.
overwrite_x : bool, optional
    Has no effect.
workers : int, optional
    The most threads on the CPU; if negative, counted back from all processors. By default, as for OpenMP.
out : array, optional
    Takes the result. It may overlap `x`.

Returns
-------
array
    Of the same library and device as `x`. Single precision for floats of up to 32 bits, and otherwise double.
"""


def documented(function: _Function, name: str, text: str, module: str = "fusefft") -> _Function:
    for attribute, value in {"__name__": name, "__qualname__": name, "__module__": module, "__doc__": text}.items():
        setattr(function, attribute, value)
    return function


def transform(job: Fourier | Cosine, x: Any, out: Any) -> Any:
    library = library_of(x)
    if out is None and (result := library.repeat(job, x)) is not None:
        return result
    x = library.adopt(x)
    dtype = library.dtype_of(x)
    if (wanted := job.input_dtype(dtype)) != dtype:
        x = library.converted(x, wanted)
    if job.lengths is not None and (shape := job.least_shape(tuple(x.shape))) != tuple(x.shape):
        x = library.padded(x, shape)
    if out is not None:
        refuse_gradients("a transform with `out`", x, out)
    elif library.is_tracked(x):
        from ._gradients import Linear

        return Linear.apply(job, x)
    return library.run(job, (x,), out)


def _transform_any_axes(job: Fourier | Cosine, x: Any, out: Any) -> Any:
    """Along no axis at all, NumPy and SciPy return the input."""
    library = library_of(x)
    x = library.adopt(x)
    named = job.lengths if job.axes is None else job.axes
    if (x.ndim if named is None else named) or job.lengths or (isinstance(job, Fourier) and job.kind != COMPLEX):
        return transform(job, x, out)
    return x if out is None else library.filled(out, x)


def _refuse_extras(overwrite_x: Any, plan: Any) -> None:
    if plan is not None:
        raise NotImplementedError("`plan` must be None. Plans are cached, and a fusefft.Plan is called by itself.")
    if getattr(overwrite_x, "ndim", 0) > 0:
        raise TypeError("`overwrite_x` is an array. Pass `out` by keyword, or use fusefft.numpy_fft.")


def fourier_along_one(name: str) -> FourierAlongOne:
    @functools.lru_cache(maxsize=256, typed=True)
    def job_for(n: int | None, axis: int, norm: Norm, workers: int | None) -> Fourier:
        return Fourier(*FOURIER_FAMILIES[name], (axis,), one_length(n), checked_norm(norm), threads_for(workers))

    @eager
    def function(
        x: Any,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        out: Any = None,
    ) -> Any:
        if overwrite_x is not False or plan is not None:
            _refuse_extras(overwrite_x, plan)
        return transform(job_for(n if n is None else operator.index(n), operator.index(axis), norm, workers), x, out)

    return documented(function, name, f"{_SUMMARIES[name]}, {_ALONG_ONE}{_OF_ALL}")


def fourier_along_many(name: str) -> FourierAlongMany:
    usual_axes = (-2, -1) if name.endswith("2") else None

    @functools.lru_cache(maxsize=256, typed=True)
    def job_for(lengths: Shape | None, axes: Shape | None, norm: Norm, workers: int | None) -> Fourier:
        return Fourier(*FOURIER_FAMILIES[name[:-1]], axes, lengths, checked_norm(norm), threads_for(workers))

    @eager
    def function(
        x: Any,
        s: Integers = None,
        axes: Integers = usual_axes,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: None = None,
        out: Any = None,
    ) -> Any:
        if overwrite_x is not False or plan is not None:
            _refuse_extras(overwrite_x, plan)
        job = job_for(integers(s, "s"), axes if axes is usual_axes else integers(axes, "axes"), norm, workers)
        return transform(job, x, out) if job.axes else _transform_any_axes(job, x, out)

    return documented(function, name, f"{_SUMMARIES[name[:-1]]}, {_ALONG_MANY}{_OF_ALL}")


def cosine_job(
    family: str, type: int, orthogonalize: bool | None, axes: Any, lengths: Any, norm: Norm, workers: int | None
) -> Cosine:
    if operator.index(type) not in (1, 2, 3, 4):
        raise ValueError(f"`type` is {type}. Choose one from 1 to 4.")
    is_orthogonal = norm == "ortho" if orthogonalize is None else bool(orthogonalize)
    return Cosine(
        *COSINE_FAMILIES[family], int(type), is_orthogonal, axes, lengths, checked_norm(norm), threads_for(workers)
    )


def cosine_along_one(name: str) -> CosineAlongOne:
    @eager
    def function(
        x: Any,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        out: Any = None,
    ) -> Any:
        return transform(
            cosine_job(name, type, orthogonalize, (operator.index(axis),), one_length(n), norm, workers), x, out
        )

    return documented(function, name, f"{_SUMMARIES[name]}, {_ALONG_ONE}{_OF_COSINES}{_OF_ALL}")


def cosine_along_many(name: str) -> CosineAlongMany:
    @eager
    def function(
        x: Any,
        type: int = 2,
        s: Integers = None,
        axes: Integers = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
        *,
        out: Any = None,
    ) -> Any:
        job = cosine_job(name[:-1], type, orthogonalize, integers(axes, "axes"), integers(s, "s"), norm, workers)
        return _transform_any_axes(job, x, out)

    return documented(function, name, f"{_SUMMARIES[name[:-1]]}, {_ALONG_MANY}{_OF_COSINES}{_OF_ALL}")


@eager
def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` up with no prime factor above 11, or with `real`, above 5."""
    if not 0 <= operator.index(target) <= 1 << 60:
        raise ValueError(f"`target` is {target}. Give a length from 0 to 2**60.")
    target = operator.index(target)
    odd_parts = [1]
    for prime in (3, 5) if real else (3, 5, 7, 11):
        for part in odd_parts:  # which grows meanwhile
            if part < target:
                odd_parts.append(part * prime)
    return min(part << (-(-target // part) - 1).bit_length() for part in odd_parts) if target else 0
