"""A back end for SciPy: ``from fusefft import scipy_backend``, and then ``scipy.fft.set_backend(scipy_backend)``.

It declines the Hankel transform, a `plan`, and whatever FuseFFT refuses, such as long doubles. SciPy then runs those.
"""

from typing import Any

import scipy.fft

import fusefft

__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    function = getattr(fusefft, method.__name__, None)
    if function is None or kwargs.get("plan") is not None:
        return NotImplemented
    place = function.__wrapped__.__code__.co_varnames.index("workers")
    if len(args) > place and args[place] is None:
        args = (*args[:place], scipy.fft.get_workers(), *args[place + 1 :])
    elif len(args) <= place and kwargs.get("workers") is None:
        kwargs = kwargs | {"workers": scipy.fft.get_workers()}
    try:
        return function(*args, **kwargs)
    except (TypeError, ValueError):
        return NotImplemented
