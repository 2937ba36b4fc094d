"""Gradients for PyTorch. Each adjoint is made of differentiable operations, so higher derivatives work too."""

from typing import Any

import torch

from ._arguments import axes_and_lengths
from ._convolution import Convolution
from ._eager import eager
from ._jobs import COMPLEX, FROM_REAL, TO_REAL, Cosine, Fourier
from ._layout import Shape
from ._torch import library

_OPPOSITE = {"forward": "inverse", "inverse": "forward"}
_OTHER_NORM = {"forward": "backward", "backward": "forward", "ortho": "ortho"}


def _scaled(x: Any, axis: int, indices: slice, factor: float) -> Any:
    weights = torch.ones(x.shape[axis], dtype=x.real.dtype, device=x.device)
    weights[indices] = factor
    return x * weights.reshape(-1, *[1] * (x.ndim - 1 - axis))


def _mapped_first(x: Any, axis: int | None) -> Any:
    return x.unsqueeze(0) if axis is None else x.movedim(axis, 0)


def _fourier_adjoint(job: Fourier, shape: Shape, gradient: Any) -> Any:
    axes, lengths, _, _ = job.sizes(shape)
    kind = {COMPLEX: COMPLEX, FROM_REAL: TO_REAL, TO_REAL: FROM_REAL}[job.kind]
    back = Fourier(kind, _OPPOSITE[job.direction], axes, lengths, _OTHER_NORM[job.norm], job.threads)
    mirrored = slice(1, (lengths[-1] + 1) // 2)  # each of these bins stands for two on the way to reals
    if job.kind == FROM_REAL:
        gradient = _scaled(gradient, axes[-1], mirrored, 0.5)
    result = Linear.apply(back, gradient)
    return _scaled(result, axes[-1], mirrored, 2) if job.kind == TO_REAL else result


def _cosine_adjoint(job: Cosine, shape: Shape, gradient: Any) -> Any:
    """The inverse of an orthogonal matrix is its transpose. The others differ from one by a weight on their ends."""
    axes, lengths = axes_and_lengths(shape, job.axes, job.lengths)
    back = job._replace(direction=_OPPOSITE[job.direction], axes=axes, lengths=lengths, norm=_OTHER_NORM[job.norm])
    matrix = {2: 3, 3: 2}.get(job.type, job.type) if job.direction == "inverse" else job.type
    if job.orthogonalize or matrix == 4 or (matrix == 1 and job.is_sine):
        return Linear.apply(back, gradient)

    def with_ends(x: Any, factor: float) -> Any:
        for axis, length in zip(axes, lengths, strict=True):
            ends = slice(-1, None) if job.is_sine else slice(0, None, length - 1 if matrix == 1 else length)
            x = _scaled(x, axis, ends, factor)
        return x

    result = Linear.apply(back, gradient if matrix == 3 else with_ends(gradient, 2))
    return result if matrix == 2 else with_ends(result, 0.5)


class Linear(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(job: Fourier | Cosine, x: Any) -> Any:
        return library.run(job, (x,))

    @staticmethod
    def setup_context(context: Any, inputs: tuple[Any, ...], _: Any) -> None:
        context.job, context.shape = inputs[0], tuple(inputs[1].shape)

    @staticmethod
    @eager
    def backward(context: Any, gradient: Any) -> tuple[None, Any]:
        job, shape = context.job, context.shape
        result = (
            _fourier_adjoint(job, shape, gradient)
            if isinstance(job, Fourier)
            else _cosine_adjoint(job, shape, gradient)
        )
        return None, result if result.shape == shape else library.padded(result, shape)

    @staticmethod
    def jvp(context: Any, _: None, tangent: Any) -> Any:
        return Linear.apply(context.job, tangent)

    @staticmethod
    def vmap(_: Any, mapped: tuple[None, int], job: Fourier | Cosine, x: Any) -> tuple[Any, int]:
        x = x.movedim(mapped[1], 0)
        axes = axes_and_lengths(tuple(x.shape[1:]), job.axes, job.lengths)[0]
        return Linear.apply(job._replace(axes=tuple(axis + 1 for axis in axes)), x), 0


class Sum(torch.autograd.Function):  # type: ignore[misc]
    """Inside a `jvp`, a plain sum would lose the tangent of an outer one."""

    @staticmethod
    def forward(first: Any, second: Any) -> Any:
        return first + second

    @staticmethod
    def setup_context(*_: Any) -> None:
        pass

    @staticmethod
    def backward(_: Any, gradient: Any) -> tuple[Any, Any]:
        return gradient, gradient

    @staticmethod
    def jvp(_: Any, first: Any, second: Any) -> Any:
        return Sum.apply(first, second)

    @staticmethod
    def vmap(_: Any, mapped: tuple[int | None, ...], *terms: Any) -> tuple[Any, int]:
        return Sum.apply(*torch.broadcast_tensors(*map(_mapped_first, terms, mapped))), 0


class Bilinear(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(job: Convolution, signal: Any, taps: Any) -> Any:
        return library.run(job, (signal, taps))

    @staticmethod
    def setup_context(context: Any, inputs: tuple[Any, ...], _: Any) -> None:
        context.job = inputs[0]
        context.save_for_backward(*inputs[1:])
        context.save_for_forward(*inputs[1:])

    @staticmethod
    @eager
    def backward(context: Any, gradient: Any) -> tuple[None, Any, Any]:
        job, (signal, taps) = context.job, context.saved_tensors
        if gradient.numel() == 0:
            return None, torch.zeros_like(signal), torch.zeros_like(taps)
        axes = job.along(signal.ndim)
        # What the mode left out of the full result has no gradient.
        margins = [
            signal.shape[axis] + taps.shape[axis] - 1 - gradient.shape[axis] if axis in axes else 0
            for axis in range(signal.ndim)
        ]
        full = torch.nn.functional.pad(
            gradient, [edge for margin in reversed(margins) for edge in (margin // 2, margin - margin // 2)]
        )
        of_signal = of_taps = None
        if context.needs_input_grad[1]:
            back = job._replace(mode="valid", correlates=not job.correlates)
            of_signal = Bilinear.apply(back, full, taps).sum_to_size(signal.shape)
        if context.needs_input_grad[2]:
            of_taps = Bilinear.apply(job._replace(mode="valid", correlates=True), full, signal).sum_to_size(taps.shape)
            of_taps = of_taps.flip(axes).conj() if job.correlates else of_taps
        return None, of_signal, of_taps

    @staticmethod
    def jvp(context: Any, _: None, of_signal: Any, of_taps: Any) -> Any:
        signal, taps = context.saved_tensors
        return Sum.apply(Bilinear.apply(context.job, of_signal, taps), Bilinear.apply(context.job, signal, of_taps))

    @staticmethod
    def vmap(_: Any, mapped: tuple[int | None, ...], job: Convolution, *arrays: Any) -> tuple[Any, int]:
        signal, taps = map(_mapped_first, arrays, mapped[1:])
        return Bilinear.apply(
            job._replace(axes=tuple(axis + 1 for axis in job.along(signal.ndim - 1))), signal, taps
        ), 0
