"""Checks the arguments that functions share, and raises the same types of error as NumPy and SciPy do."""

import math
import operator
import os
from typing import Any

from numpy.lib.array_utils import normalize_axis_index

from ._layout import Shape

_MOST_THREADS = 1024
_MOST_POINTS = 1 << 40


def integers(values: Any, name: str) -> Shape | None:
    if values is None:
        return None
    try:
        return (
            tuple(map(operator.index, values))
            if getattr(values, "ndim", hasattr(values, "__iter__"))
            else (operator.index(values),)
        )
    except TypeError as error:
        raise ValueError(f"`{name}` is {values!r}. Give an integer, or a sequence of them.") from error


def one_length(n: Any) -> Shape | None:
    if n is None:
        return None
    if operator.index(n) < 1:
        raise ValueError(f"invalid number of data points: `n` is {n}. Make it at least 1.")
    return (operator.index(n),)


def checked_norm(norm: str | None) -> str:
    if norm is None:
        return "backward"
    if norm not in ("backward", "ortho", "forward"):
        raise ValueError(f'`norm` is {norm!r}. Choose "backward", "ortho" or "forward".')
    return norm


def threads_for(workers: int | None) -> int:
    """0 stands for the default. Far more threads than processors would only cost time."""
    if workers is None:
        return 0
    processors = os.cpu_count() or 1
    if operator.index(workers) == 0 or workers < -processors:
        raise ValueError(
            f"`workers` is {workers}. Give a count, or -1 to {-processors} to count back from all processors."
        )
    return min(workers if workers > 0 else processors + 1 + workers, 4 * processors, _MOST_THREADS)


def checked_axes(axes: Shape, rank: int) -> Shape:
    found = tuple(normalize_axis_index(axis, rank) for axis in axes)
    if len(set(found)) < len(found):
        raise ValueError(f"`axes` is {axes}, which has an axis twice. Name each once.")
    return found


def axes_and_lengths(
    shape: Shape, axes: Shape | None, lengths: Shape | None, to_real: bool = False
) -> tuple[Shape, Shape]:
    """Both with their defaults filled in. With `to_real`, the last axis of `shape` holds half a spectrum."""
    if axes is None:
        count = len(shape if lengths is None else lengths)
        if count > len(shape):
            raise ValueError(f"`s` has {count} lengths, but the array has only {len(shape)} axes.")
        axes = tuple(range(-count, 0))
    axes = checked_axes(axes, len(shape))
    if lengths is None:
        lengths = tuple(2 * (shape[axis] - 1) if to_real and axis == axes[-1] else shape[axis] for axis in axes)
    elif len(lengths) == len(axes):
        lengths = tuple(shape[axis] if length == -1 else length for axis, length in zip(axes, lengths, strict=True))
    else:
        raise ValueError(f"`s` has {len(lengths)} lengths, and `axes` {len(axes)} axes. Give one length for each.")
    if any(length < 1 for length in lengths):
        raise ValueError(f"invalid number of data points: the lengths are {lengths}. Make each at least 1.")
    if math.prod(lengths) > _MOST_POINTS:
        raise ValueError(f"the lengths are {lengths}, but a transform may have at most 2^40 points.")
    return axes, lengths


def with_lengths(shape: Shape, axes: Shape, lengths: Shape) -> Shape:
    changed = dict(zip(axes, lengths, strict=True))
    return tuple(changed.get(axis, length) for axis, length in enumerate(shape))
