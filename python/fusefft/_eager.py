"""Keeps `torch.compile` out of the package, whose work on addresses it cannot trace."""

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_modules = sys.modules


def eager(function: _Function) -> _Function:
    """As `torch.compiler.disable`, which cannot be applied beforehand since it takes seconds to import."""

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        # Dynamo may be tracing this frame, or only waiting to trace the next. Small calls feel any slower test.
        if "torch._dynamo" in _modules and (
            _modules["torch.compiler"].is_dynamo_compiling()
            or _modules["torch._C._dynamo.eval_frame"].get_eval_frame_callback()
        ):
            from ._uncompiled import call

            return call(function, args, kwargs)
        return function(*args, **kwargs)

    return cast(_Function, wrapper)
