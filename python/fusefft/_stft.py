"""The short-time Fourier transform and its inverse."""

import functools
import operator
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arguments import threads_for
from ._arrays import in_dtype, library_of, refuse_gradients
from ._cache import Planned
from ._eager import eager
from ._layout import MOST_DIMENSIONS, Layout, Shape, is_complex, joined, precision_of, promoted, real_part


class _Frames(NamedTuple):
    """Its spectra are frames by bins."""

    direction: str
    window: bytes  # doubles, as long as a frame
    hop: int
    centred: bool
    is_complex: bool
    threads: int

    @property
    def points(self) -> int:
        return len(self.window) // 8

    @property
    def bins(self) -> int:
        return self.points if self.is_complex else self.points // 2 + 1

    def result(self, inputs: list[Layout]) -> tuple[str, Shape]:
        dtype, _, shape, _ = inputs[0]
        if self.direction == "inverse":
            return dtype if self.is_complex else real_part(dtype), (
                *shape[:-2],
                self.points + self.hop * (shape[-2] - 1),
            )
        spare = shape[-1] + (self.points // 2 * 2 if self.centred else 0) - self.points
        return promoted(dtype, True), (*shape[:-1], max(1 + spare // self.hop, 0), self.bins)

    def plan(self, inputs: list[Layout], output: Layout) -> Planned:
        (source,) = inputs
        signal = source if self.direction == "forward" else output
        rank = len(signal.shape) - 1
        batch: list[Shape] = list(zip(source.shape[:rank], source.strides, output.strides, strict=False))
        if rank + 2 > MOST_DIMENSIONS:
            batch = joined(batch)
        operation = _native.Stft(
            is_complex=self.is_complex,
            precision=precision_of(source.dtype),
            direction=_native.Direction[self.direction],
            samples=signal.shape[-1],
            window=np.frombuffer(self.window).tolist(),
            hop=self.hop,
            centred=self.centred,
            batch=[dimension[0] for dimension in batch],
            load=_native.Load(strides=[*(dimension[1] for dimension in batch), *source.strides[rank:]]),
            store=_native.Store(strides=[*(dimension[2] for dimension in batch), *output.strides[rank:]]),
        )
        return _native.Pipeline(operation, 1, source.gpu, self.threads)


def _in_frame(weights: Any, points: int) -> bytes:
    spare = points - len(weights)
    if spare < 0:
        raise ValueError(f"the window has {len(weights)} points, which is more than `n_fft`, {points}.")
    return np.pad(np.asarray(weights, np.float64), (spare // 2, spare - spare // 2)).tobytes()


@functools.lru_cache(maxsize=16)
def _named_window(name: str, length: int, points: int) -> bytes:
    makers = {"hann": np.hanning, "hamming": np.hamming, "blackman": np.blackman, "boxcar": np.ones}
    if name not in makers:
        raise ValueError(f"there is no window named {name!r}. Choose one of {', '.join(makers)}, or pass an array.")
    return _in_frame(makers[name](length + 1)[:-1] if length > 1 else [1], points)  # type: ignore[operator]


def _window_and_hop(n_fft: int, hop_length: int | None, win_length: int | None, window: Any) -> tuple[bytes, int]:
    for name, value in {"n_fft": n_fft, "hop_length": hop_length, "win_length": win_length}.items():
        if value is not None and operator.index(value) < 1:
            raise ValueError(f"`{name}` is {value}. Make it at least 1.")
    if isinstance(window, str):
        length = win_length or n_fft
        frame = _named_window(window, length, n_fft)
    else:
        refuse_gradients("a window", window)
        weights = np.asarray(library_of(window).to_host(window))
        if weights.ndim != 1 or np.iscomplexobj(weights) or win_length not in (None, len(weights)):
            raise ValueError("the window must be a row of real numbers, and `win_length` None or its length.")
        length = len(weights)
        frame = _in_frame(weights, n_fft)
    return frame, operator.index(hop_length or max(length // 4, 1))


@eager
def stft(
    x: Any,
    n_fft: int = 2048,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Any = "hann",
    center: bool = True,
    *,
    workers: int | None = None,
) -> Any:
    """The spectra of overlapping frames along the last axis, unscaled, as an array of (..., bins, frames).

    Parameters
    ----------
    x : array
        A real signal gives ``n_fft // 2 + 1`` bins, and a complex one `n_fft`.
    n_fft : int, optional
        The length of a frame.
    hop_length : int, optional
        A quarter of the window by default.
    win_length : int, optional
        `n_fft` by default. A shorter window lies in the middle of the frame.
    window : {"hann", "hamming", "blackman", "boxcar"} or array, optional
        A named one is periodic. An array is read on the host at each call, so it is best kept there.
    center : bool, optional
        Pads each end with ``n_fft // 2`` zeros, so that frame f is centred on sample ``f * hop_length``.
    workers : int, optional
        As for `fft`.
    """
    library = library_of(x)
    x = library.adopt(x)
    refuse_gradients("stft", x)
    if x.ndim == 0:
        raise ValueError("the signal has no axis.")
    dtype = promoted(library.dtype_of(x))
    job = _Frames(
        "forward",
        *_window_and_hop(n_fft, hop_length, win_length, window),
        bool(center),
        is_complex(dtype),
        threads_for(workers),
    )
    return library.run(job, (in_dtype(library, x, dtype),)).swapaxes(-1, -2)


@eager
def istft(
    x: Any,
    n_fft: int | None = None,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Any = "hann",
    center: bool = True,
    *,
    length: int | None = None,
    onesided: bool = True,
    workers: int | None = None,
) -> Any:
    """The signal whose `stft` is nearest to `x`, which is (..., bins, frames). A sample under no window is 0.

    Parameters
    ----------
    n_fft : int, optional
        By default, the even length that has so many bins.
    length : int, optional
        The result is cropped or padded with zeros to this.
    onesided : bool, optional
        False for a complex signal, which has `n_fft` bins.
    hop_length, win_length, window, center, workers : optional
        As they were for `stft`.
    """
    library = library_of(x)
    x = library.adopt(x)
    refuse_gradients("istft", x)
    if x.ndim < 2 or x.shape[-1] == 0:
        raise ValueError(
            f"the spectra have the shape {tuple(x.shape)}. Give (..., bins, frames), with at least one frame."
        )
    if length is not None and operator.index(length) < 0:
        raise ValueError(f"`length` is {length}. Make it 0 or more.")
    bins = x.shape[-2]
    if n_fft is None:
        n_fft = 2 * (bins - 1) if onesided else bins
    job = _Frames(
        "inverse", *_window_and_hop(n_fft, hop_length, win_length, window), False, not onesided, threads_for(workers)
    )
    if bins != job.bins:
        raise ValueError(
            f"the spectra have {bins} bins, but with this `n_fft` and `onesided` they should have {job.bins}."
        )
    signal = library.run(job, (in_dtype(library, x, promoted(library.dtype_of(x), True)).swapaxes(-1, -2),))
    margin = n_fft // 2 if center else 0
    end = signal.shape[-1] - margin if length is None else margin + length
    if end > signal.shape[-1]:
        signal = library.padded(signal, (*signal.shape[:-1], end))
    return signal[..., margin:end]
