"""A job is one operation to XLA, which calls back with its own buffers and stream. So it works under `jax.jit` too."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental.buffer_callback import buffer_callback

from . import _native
from ._cache import Job, PlanCache, plan_cache
from ._layout import NO_GPU, Layout, Shape, packed
from ._library import Library
from ._numpy import name_of, widths


@dataclasses.dataclass(frozen=True)
class _Callback:
    """XLA keeps it for good, and compiles once for all that are equal. So it has the job, and not the plan."""

    job: Job
    layouts: tuple[Layout, ...]
    numbers: tuple[Any, ...]
    cache: PlanCache

    def __call__(self, context: Any, outputs: Sequence[Any], *buffers: Any) -> None:
        arrays = [_native.Array(buffer.__dlpack__()) for buffer in (*outputs, *buffers)]
        output, work, *inputs = (array.address for array in arrays)
        gpu = self.layouts[0].gpu
        if arrays[0].layout[1] != gpu:
            raise ValueError("this was traced for JAX's default device, and runs on another. Use jax.default_device.")
        stream = 0 if gpu == NO_GPU else context.stream
        self.cache.find(self.job, self.layouts).run(stream, work, output, *inputs, *self.numbers)


def _gpu_of(x: Any) -> int:
    if isinstance(x, jax.core.Tracer):
        device = jax.config.jax_default_device
        device = jax.local_devices(backend=device)[0] if device is None or isinstance(device, str) else device
    elif len(x.devices()) == 1:
        (device,) = x.devices()
    else:
        raise ValueError("the array is spread over several devices. Put it on one.")
    return NO_GPU if device.platform == "cpu" else int(device.local_hardware_id)


class Jax(Library):
    def adopt(self, x: Any, like: Any = None) -> Any:
        if isinstance(x, jax.Array):
            # As in JAX's own operations, an array that was not committed to a device follows the others.
            stays = like is None or x is like or any(isinstance(each, jax.core.Tracer) for each in (x, like))
            return x if stays or x.committed or x.devices() == like.devices() else jax.device_put(x, like.sharding)
        return jnp.asarray(x) if isinstance(like, jax.core.Tracer) else jax.device_put(x, like.sharding)

    def dtype_of(self, x: Any) -> str:
        return name_of(x.dtype)

    def converted(self, x: Any, dtype: str) -> Any:
        return x.astype(jax.dtypes.canonicalize_dtype(dtype))

    def padded(self, x: Any, shape: Shape) -> Any:
        return jnp.pad(x, widths(x, shape))

    def layout_of(self, x: Any) -> Layout:
        return packed(self.dtype_of(x), _gpu_of(x), x.shape)

    def run(
        self,
        job: Job,
        arrays: Sequence[Any],
        out: Any = None,
        numbers: tuple[Any, ...] = (),
        cache: PlanCache = plan_cache,
    ) -> Any:
        if out is not None:
            return self.filled(out, None)
        layouts = tuple(map(self.layout_of, arrays))
        entry = cache.find(job, layouts)
        results = (
            jax.ShapeDtypeStruct(entry.shape, entry.dtype),
            jax.ShapeDtypeStruct((entry.work_bytes or 1,), "uint8"),
        )
        return buffer_callback(_Callback(job, layouts, numbers, cache), results, vmap_method="sequential")(*arrays)[0]


library = Jax()
