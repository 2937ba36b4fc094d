from typing import Any, Literal

from ._arguments import integers, threads_for
from ._arrays import exactly_in, in_dtype, refuse_gradients, together
from ._convolution import Convolution
from ._eager import eager
from ._layout import is_complex, promoted, real_part
from ._signatures import Integers

Mode = Literal["full", "same", "valid"]


@eager
def convolve(
    in1: Any, in2: Any, mode: Mode = "full", axes: Integers = None, *, workers: int | None = None, out: Any = None
) -> Any:
    """The convolution of two arrays of one rank, as `scipy.signal.fftconvolve`.

    Parameters
    ----------
    in1, in2 : array
        The signals and the filters. A list or a NumPy array beside a framework's array is moved to its device.
    mode : {"full", "same", "valid"}, optional
        All of the result, its middle with the lengths of `in1`, or what does not depend on padding.
    axes : int or sequence of int, optional
        All by default. Along the others, the arrays are broadcast, in every mode.
    workers, out : optional
        As for `fft`.
    """
    return _run(Convolution(mode, False, integers(axes, "axes"), threads_for(workers)), in1, in2, out)


@eager
def correlate(
    in1: Any, in2: Any, mode: Mode = "full", axes: Integers = None, *, workers: int | None = None, out: Any = None
) -> Any:
    """The convolution with `in2` reversed and conjugated, as `scipy.signal.correlate`. See `convolve`."""
    return _run(Convolution(mode, True, integers(axes, "axes"), threads_for(workers)), in1, in2, out)


def _run(job: Convolution, in1: Any, in2: Any, out: Any) -> Any:
    if job.mode not in ("full", "same", "valid"):
        raise ValueError(f'`mode` is {job.mode!r}. Choose "full", "same" or "valid".')
    if job.axes == ():
        raise ValueError("`axes` is empty. Give at least one, or None for all.")
    library, arrays = together(in1, in2)
    if arrays[0].ndim != arrays[1].ndim:
        raise ValueError(
            f"the arrays have {arrays[0].ndim} and {arrays[1].ndim} axes. Give the lesser some of length 1."
        )
    dtypes = [promoted(library.dtype_of(x)) for x in arrays]
    dtype = promoted(max(map(real_part, dtypes)), any(map(is_complex, dtypes)))
    signal = in_dtype(library, arrays[0], dtype)
    arrays = [signal, exactly_in(library, arrays[1], library.dtype_of(signal))]
    if out is not None:
        refuse_gradients("a convolution with `out`", *arrays, out)
    elif any(map(library.is_tracked, arrays)):
        from ._gradients import Bilinear

        return Bilinear.apply(job, *arrays)
    return library.run(job, arrays, out)
