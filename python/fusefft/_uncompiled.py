"""A module of its own, because `torch.compile` carries out an import where it would trace a call to `disable`."""

from collections.abc import Callable
from typing import Any

import torch

from ._eager import eager


def _call(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    # All wrappers share one code object, which would soon reach the limit on recompiling, to no purpose. Dynamo forgets
    # this if it was compiling that code just then, and at a reset.
    torch._dynamo.eval_frame.skip_code(_WRAPPER)
    return function(*args, **kwargs)


_WRAPPER = eager(_call).__code__
call = torch.compiler.disable(_call, reason="FuseFFT runs outside the graph")
