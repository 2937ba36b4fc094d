"""The functions of `numpy.fft`, with its arguments: the array is `a`, `out` is fifth, and an axis may be repeated."""

import operator
from collections.abc import Sequence
from typing import Any, Protocol

from numpy.fft import fftfreq, fftshift, ifftshift, rfftfreq
from numpy.lib.array_utils import normalize_axis_index

import fusefft

from ._arrays import library_of
from ._eager import eager
from ._signatures import Norm
from ._transforms import documented

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

_Lengths = Sequence[int | None] | None


class _AlongOne(Protocol):
    def __call__(self, a: Any, n: int | None = None, axis: int = -1, norm: Norm = None, out: Any = None) -> Any: ...


class _AlongMany(Protocol):
    def __call__(
        self, a: Any, s: _Lengths = None, axes: Sequence[int] | None = ..., norm: Norm = None, out: Any = None
    ) -> Any: ...


def _along_one(name: str) -> _AlongOne:
    inner = getattr(fusefft, name)

    @eager
    def function(a: Any, n: int | None = None, axis: int = -1, norm: Norm = None, out: Any = None) -> Any:
        return inner(a, n, axis, norm, out=out)

    return documented(function, name, f"`fusefft.{name}`, with the arguments of `numpy.fft.{name}`.", __name__)


def _along_many(name: str) -> _AlongMany:
    inner, family = getattr(fusefft, name), name[:-1]
    usual_axes = (-2, -1) if name.endswith("2") else None

    @eager
    def function(
        a: Any, s: _Lengths = None, axes: Sequence[int] | None = usual_axes, norm: Norm = None, out: Any = None
    ) -> Any:
        a = library_of(a).adopt(a)
        if axes is None:
            axes = range(-(a.ndim if s is None else len(s)), 0)
        axes = [normalize_axis_index(operator.index(axis), a.ndim) for axis in axes]
        if s is None and len(set(axes)) < len(axes):
            s = [a.shape[axis] for axis in axes[:-1]] + [2 * (a.shape[axes[-1]] - 1) if family == "irfft" else -1]
        if s is None or len(s) != len(axes) or (len(set(axes)) == len(axes) and None not in s):
            return inner(a, s, axes, norm, out=out)
        # One axis at a time, in NumPy's order.
        rest = "ifft" if family.startswith("i") else "fft"
        names = [rest] * (len(axes) - 1) + [family]
        steps = [(each, a.shape[axis] if n == -1 else n, axis) for each, n, axis in zip(names, s, axes, strict=True)]
        for number, (each, n, axis) in enumerate(steps if family == "irfft" else reversed(steps), 1):
            a = getattr(fusefft, each)(a, n, axis, norm, out=out if number == len(steps) else None)
        return a

    return documented(function, name, f"`fusefft.{name}`, with the arguments of `numpy.fft.{name}`.", __name__)


fft = _along_one("fft")
ifft = _along_one("ifft")
rfft = _along_one("rfft")
irfft = _along_one("irfft")
hfft = _along_one("hfft")
ihfft = _along_one("ihfft")
fft2 = _along_many("fft2")
ifft2 = _along_many("ifft2")
rfft2 = _along_many("rfft2")
irfft2 = _along_many("irfft2")
fftn = _along_many("fftn")
ifftn = _along_many("ifftn")
rfftn = _along_many("rfftn")
irfftn = _along_many("irfftn")
