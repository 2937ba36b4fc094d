"""What FuseFFT needs of an array library, and how it runs a job on its arrays."""

import abc
import operator
from collections.abc import Sequence
from typing import Any

from . import _native
from ._cache import Entry, Job, PlanCache, plan_cache
from ._layout import NO_GPU, Layout, Shape, is_complex

_SMALL_SCRATCH = 120 << 10  # on the host, this much comes far quicker from malloc
_layout_of = operator.attrgetter("layout")
_address_of = operator.attrgetter("address")


class Library(abc.ABC):
    @abc.abstractmethod
    def adopt(self, x: Any, like: Any = None) -> Any:
        """`x` as an array of this library. One that is not yet goes to the device of `like`."""

    @abc.abstractmethod
    def dtype_of(self, x: Any) -> str: ...

    @abc.abstractmethod
    def converted(self, x: Any, dtype: str) -> Any: ...

    @abc.abstractmethod
    def padded(self, x: Any, shape: Shape) -> Any:
        """With zeros at the end of each axis."""

    @abc.abstractmethod
    def run(
        self,
        job: Job,
        arrays: Sequence[Any],
        out: Any = None,
        numbers: tuple[Any, ...] = (),
        cache: PlanCache = plan_cache,
    ) -> Any:
        """The job's plan is given the arrays' addresses and then the numbers."""

    @abc.abstractmethod
    def layout_of(self, x: Any) -> Layout: ...

    def repeat(self, job: Job, x: Any) -> Any:
        """A short cut for a call like an earlier one, which needs no checks. None if there is none."""
        return None

    def is_tracked(self, x: Any) -> bool:
        """True if a result that ignored this array's history would lose a gradient."""
        return False

    def to_host(self, x: Any) -> Any:
        return x

    def filled(self, out: Any, result: Any) -> Any:
        raise TypeError("these arrays cannot be written to. Leave out `out`.")


class MutableLibrary(Library):
    """One whose arrays can be allocated, and then written by a kernel."""

    @abc.abstractmethod
    def borrow(self, x: Any, is_written: bool = False) -> _native.Array:
        """Raises BufferError if it is to be written and DLPack cannot describe it. One to be read is then copied."""

    @abc.abstractmethod
    def allocate(self, gpu: int, shape: Shape, dtype: str) -> tuple[Any, int]:
        """A packed array for use on the current stream, and its address."""

    @abc.abstractmethod
    def owns(self, x: Any) -> bool: ...

    def stream(self, gpu: int) -> int:
        """The current one."""
        return 0

    def note_write(self, out: Any) -> None:
        """Tells the library that this array has changed behind its back."""

    def layout_of(self, x: Any) -> Layout:
        return Layout(*self.borrow(x).layout)

    def run(
        self,
        job: Job,
        arrays: Sequence[Any],
        out: Any = None,
        numbers: tuple[Any, ...] = (),
        cache: PlanCache = plan_cache,
    ) -> Any:
        inputs = [*map(self.borrow, arrays)]
        layouts = (*map(_layout_of, inputs),)
        if out is None:
            entry = cache.find(job, layouts)
            out, address = self.allocate(entry.gpu, entry.shape, entry.dtype)
        elif (output := self._direct_output(job, inputs, out)) is not None:
            entry, address = cache.find(job, layouts, output.layout), output.address
            self.note_write(out)
        else:
            return self.filled(out, self.run(job, arrays, None, numbers, cache))
        stream, _scratch, work = self.ready(entry)
        entry.run(stream, work, address, *map(_address_of, inputs), *numbers)
        return out

    def ready(self, entry: Entry) -> tuple[int, Any, int]:
        """The stream to run a plan on, the scratch to hold meanwhile, and its address."""
        stream = 0 if entry.gpu == NO_GPU else self.stream(entry.gpu)
        if entry.work_bytes > (_SMALL_SCRATCH if entry.gpu == NO_GPU else 0):
            return stream, *self.allocate(entry.gpu, (entry.work_bytes,), "uint8")
        return stream, None, 0

    def filled(self, out: Any, result: Any) -> Any:
        self._check_output(out, self.dtype_of(result), tuple(result.shape))
        out[...] = result
        return out

    def _check_output(self, out: Any, dtype: str, shape: Shape) -> None:
        if not self.owns(out):
            raise TypeError(f"`out` is a {type(out).__name__}. Pass the same kind of array as the input.")
        if tuple(out.shape) != shape:
            raise ValueError(f"`out` has the shape {tuple(out.shape)}, but the result has {shape}.")
        own = self.dtype_of(out)
        if own != dtype and not (is_complex(own) or ("float" in own and not is_complex(dtype))):
            raise TypeError(f"`out` holds {own}, which cannot take a result of {dtype}.")

    def _direct_output(self, job: Job, inputs: list[_native.Array], out: Any) -> _native.Array | None:
        """None if the result has to be made elsewhere and copied."""
        dtype, shape = job.result([Layout(*x.layout) for x in inputs])
        self._check_output(out, dtype, shape)
        if self.dtype_of(out) != dtype:
            return None
        try:
            output = self.borrow(out, True)
        except BufferError:
            return None
        return None if any(output.may_overlap(x) for x in inputs) else output
