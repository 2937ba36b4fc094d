import functools
from typing import Any

import torch
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import get_proxy_mode
from torch.utils.dlpack import to_dlpack

from . import _native
from ._cache import Job, plan_cache
from ._layout import NO_GPU, Shape
from ._library import MutableLibrary

_is_transformed = torch._C._are_functorch_transforms_active  # by torch.func
_is_traced = torch._C._is_tracing
_count_modes = torch._C._len_torch_dispatch_stack


@functools.cache
def _name_of(dtype: Any) -> str:
    return str(dtype).removeprefix("torch.")


@functools.lru_cache(maxsize=1024)
def _allocator(gpu: int, shape: Shape, dtype: str) -> Any:
    """PyTorch reads its arguments fastest in this form."""
    device = torch.device("cpu") if gpu == NO_GPU else torch.device("cuda", gpu)
    return functools.partial(torch.empty, *(shape or [()]), dtype=getattr(torch, dtype), device=device)


class PyTorch(MutableLibrary):
    def owns(self, x: Any) -> bool:
        return isinstance(x, torch.Tensor)

    def adopt(self, x: Any, like: Any = None) -> Any:
        return x if isinstance(x, torch.Tensor) else torch.tensor(x.copy(), device=like.device)

    def dtype_of(self, x: Any) -> str:
        return _name_of(x.dtype)

    def converted(self, x: Any, dtype: str) -> Any:
        return x.to(getattr(torch, dtype))

    def padded(self, x: Any, shape: Shape) -> Any:
        """It crops too."""
        changes = [wanted - length for wanted, length in zip(shape, x.shape, strict=True)]
        return torch.nn.functional.pad(x, [edge for change in reversed(changes) for edge in (0, change)])

    def is_tracked(self, x: Any) -> bool:
        if (x.requires_grad and torch.is_grad_enabled()) or _is_transformed():
            return True
        return forward_ad._current_level >= 0 and forward_ad.unpack_dual(x).tangent is not None

    def to_host(self, x: Any) -> Any:
        return (x.float() if x.dtype == torch.bfloat16 else x).numpy(force=True)

    def allocate(self, gpu: int, shape: Shape, dtype: str) -> tuple[Any, int]:
        x = _allocator(gpu, shape, dtype)()
        return x, x.data_ptr()

    def borrow(self, x: Any, is_written: bool = False) -> _native.Array:
        if _is_traced() or get_proxy_mode():
            raise RuntimeError(
                "a trace cannot record FuseFFT's work. Use torch.compile, which runs it outside the graph."
            )
        if x._is_zerotensor():  # autograd's, which has no memory
            x = torch.zeros(x.shape, dtype=x.dtype, device=x.device)
        if x.is_conj() or x.is_neg():
            if is_written:
                raise BufferError("DLPack knows nothing of a lazy conjugation or negation")
            x = x.resolve_conj().resolve_neg()
        return _native.Array(to_dlpack(x), is_written)

    def repeat(self, job: Job, x: Any) -> Any:
        if type(x) is not torch.Tensor or x.requires_grad or x.is_conj() or x.is_neg() or x._is_zerotensor():
            return None
        if _is_transformed() or _is_traced() or _count_modes() or forward_ad._current_level >= 0:
            return None
        # Asking the tensor takes half as long as borrowing it through DLPack.
        alias = job, x.dtype, x.shape, x.stride(), x.device, _native.default_threads()
        entry = plan_cache.recall(alias) or plan_cache.recall_as(alias, job, self.borrow(x).layout)
        if entry is None:
            return None
        if entry.new_tensor is None:
            entry.new_tensor = _allocator(entry.gpu, entry.shape, entry.dtype)
        result = torch.empty_like(x) if entry.is_like_input else entry.new_tensor()
        stream, _scratch, work = self.ready(entry)
        entry.run(stream, work, result.data_ptr(), x.data_ptr())
        return result

    def stream(self, gpu: int) -> int:
        # The public way to the handle takes as long as a small transform.
        return torch._C._cuda_getCurrentRawStream(gpu)  # type: ignore[no-any-return]

    def note_write(self, out: Any) -> None:
        torch.autograd.graph.increment_version(out)


library = PyTorch()
