"""A back end for SciPy: ``from fusefft import scipy_backend``, and then ``scipy.fft.set_backend(scipy_backend)``.

It leaves the Hankel transform to SciPy's own back end, and whatever FuseFFT refuses, such as long doubles.
"""

import contextlib
from typing import Any

import scipy.fft

import fusefft

from ._eager import eager

__ua_domain__ = "numpy.scipy.fft"


@eager
def __ua_function__(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if kwargs.get("plan") is not None:
        return NotImplemented  # it belongs to another back end
    if function := getattr(fusefft, method.__name__, None):
        with contextlib.suppress(TypeError, ValueError):
            return _with_scipys_workers(function, args, kwargs)
    return _by_scipy(method, args, kwargs)


def _with_scipys_workers(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    place = function.__wrapped__.__code__.co_varnames.index("workers")
    if len(args) > place and args[place] is None:
        args = (*args[:place], scipy.fft.get_workers(), *args[place + 1 :])
    elif len(args) <= place and kwargs.get("workers") is None:
        kwargs = kwargs | {"workers": scipy.fft.get_workers()}
    return function(*args, **kwargs)


def _by_scipy(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """NotImplemented would not reach it: a global back end takes the place of SciPy's, and does not precede it."""
    with scipy.fft.set_backend("scipy", only=True):
        return method(*args, **kwargs)
