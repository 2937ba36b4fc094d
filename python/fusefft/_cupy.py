from typing import Any

import cupy

from . import _native
from ._graph_memory import keep_if_capturing
from ._layout import Shape
from ._library import MutableLibrary
from ._numpy import name_of, widths

_NO_SYNCHRONISATION = -1  # the work goes on CuPy's own stream


class CuPy(MutableLibrary):
    def owns(self, x: Any) -> bool:
        return isinstance(x, cupy.ndarray)

    def adopt(self, x: Any, like: Any = None) -> Any:
        if self.owns(x):
            return x
        with like.device:
            return self._kept(cupy.asarray(x))

    def dtype_of(self, x: Any) -> str:
        return name_of(x.dtype)

    def converted(self, x: Any, dtype: str) -> Any:
        with x.device:
            return self._kept(x.astype(dtype))

    def padded(self, x: Any, shape: Shape) -> Any:
        with x.device:
            return self._kept(cupy.pad(x, widths(x, shape)))

    def filled(self, out: Any, result: Any) -> Any:
        with result.device:
            return super().filled(out, result)

    def to_host(self, x: Any) -> Any:
        return x.get()

    def allocate(self, gpu: int, shape: Shape, dtype: str) -> tuple[Any, int]:
        with cupy.cuda.Device(gpu):
            x = self._kept(cupy.empty(shape, dtype))
        return x, x.data.ptr

    def borrow(self, x: Any, is_written: bool = False) -> _native.Array:
        if any(stride % x.itemsize for stride in x.strides):  # CuPy would round it
            raise ValueError("the array's strides are not whole elements, so the GPU cannot reach them")
        return _native.Array(x.__dlpack__(stream=_NO_SYNCHRONISATION), is_written)

    def stream(self, gpu: int) -> int:
        return int(cupy.cuda.get_current_stream(gpu).ptr)

    def _kept(self, x: Any) -> Any:
        """CuPy's pool would hand out its memory again, even though a graph may still use it."""
        keep_if_capturing(self.stream(x.device.id), x)
        return x


library = CuPy()
