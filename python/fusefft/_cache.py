"""Plans, kept for the next call with the same arguments and layouts."""

import dataclasses
import operator
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from ._layout import Layout, Shape, packed
from ._native import default_threads

_BYTES_OF_ANY_PLAN = 32 << 10  # its description and its share of compiled kernels


class Planned(Protocol):
    @property
    def work_bytes(self) -> int: ...
    @property
    def table_bytes(self) -> int: ...
    @property
    def run(self) -> Callable[..., None]: ...
    def explain(self) -> str: ...


class Job(Protocol):
    """What to compute, apart from any array. It is hashable."""

    def result(self, inputs: list[Layout], /) -> tuple[str, Shape]:
        """The dtype and the shape. Raises if the arguments do not suit the arrays."""

    def plan(self, inputs: list[Layout], output: Layout, /) -> Planned: ...


@dataclasses.dataclass(slots=True, eq=False)
class Entry:
    plan: Planned
    run: Callable[..., None]  # takes a stream, the addresses of the scratch and the output, and the inputs
    gpu: int
    dtype: str
    shape: Shape
    work_bytes: int
    bytes: int
    is_like_input: bool  # which makes the result quicker to allocate
    last_use: int = 0
    alias: tuple[Any, ...] = ()  # a second key, which a framework can make quicker than the first
    new_tensor: Callable[[], Any] | None = None  # for the result, once PyTorch has used the plan


class CacheInfo(NamedTuple):
    """What a `PlanCache` holds, and how often it has had or lacked a plan since it was cleared."""

    plans: int
    bytes: int
    max_bytes: int
    hits: int
    misses: int


class PlanCache:
    """Keeps the plans that were used last, up to a bound on the memory that they hold. Scratch is never kept.

    The latest plan that would fill the cache on its own is kept beside the others, outside the bound.
    """

    def __init__(self, max_bytes: int) -> None:
        self._entries: dict[tuple[Any, ...], Entry] = {}
        self._aliases: dict[tuple[Any, ...], Entry] = {}
        self._giant: tuple[Any, ...] | None = None  # its key
        self._lock = threading.RLock()
        self._bytes = self._hits = self._misses = 0
        self.max_bytes = max_bytes

    @property
    def max_bytes(self) -> int:
        """The bound, over all devices. Lowering it drops plans at once, and 0 keeps none."""
        return self._max_bytes

    @max_bytes.setter
    def max_bytes(self, value: int) -> None:
        if operator.index(value) < 0:
            raise ValueError(f"max_bytes is {value}. Make it 0 or more.")
        with self._lock:
            self._max_bytes = value
            self._drop(self._giant)
            self._trim()

    def info(self) -> CacheInfo:
        with self._lock:
            return CacheInfo(len(self._entries), self._bytes, self._max_bytes, self._hits, self._misses)

    def explain(self) -> list[str]:
        """The passes of each plan, the one used longest ago first."""
        with self._lock:
            entries = self._by_age()
        return [entry.plan.explain() for _, entry in entries]

    def clear(self) -> None:
        """Drops every plan and resets the counts."""
        with self._lock:
            self._entries.clear()
            self._aliases.clear()
            self._giant = None
            self._bytes = self._hits = self._misses = 0

    def find(self, job: Job, inputs: tuple[Any, ...], output: tuple[Any, ...] | None = None) -> Entry:
        """The plan for arrays of these layouts, made if need be. Without `output`, that is packed."""
        key = _key(job, inputs, output)
        if entry := self._entries.get(key):
            self._hits += 1
            entry.last_use = self._hits + self._misses
            return entry
        return self._add(key, _make(job, [Layout(*layout) for layout in inputs], Layout(*output) if output else None))

    def recall(self, alias: tuple[Any, ...]) -> Entry | None:
        """It takes no lock and changes no order, since it has to be as quick as a framework's own call."""
        if entry := self._aliases.get(alias):
            self._hits += 1
            entry.last_use = self._hits + self._misses
        return entry

    def recall_as(self, alias: tuple[Any, ...], job: Job, source: tuple[Any, ...]) -> Entry | None:
        """This plan, if it is here, which then answers to the alias. Each has only one, so they are bounded too."""
        with self._lock:
            if entry := self._entries.get(_key(job, (source,), None)):
                self._aliases.pop(entry.alias, None)
                entry.alias = alias
                self._aliases[alias] = entry
            return self.recall(alias)

    def _add(self, key: tuple[Any, ...], entry: Entry) -> Entry:
        with self._lock:
            self._misses += 1
            entry.last_use = self._hits + self._misses
            if self._max_bytes > 0 and self._entries.setdefault(key, entry) is entry:
                self._bytes += entry.bytes
                if entry.bytes > self._max_bytes * 7 // 8:
                    self._drop(self._giant)
                    self._giant = key
                self._trim()
        return entry

    def _drop(self, key: tuple[Any, ...] | None) -> None:
        if key is not None:
            entry = self._entries.pop(key)
            self._aliases.pop(entry.alias, None)
            self._bytes -= entry.bytes
        if key == self._giant:
            self._giant = None

    def _by_age(self) -> list[tuple[tuple[Any, ...], Entry]]:
        return sorted(self._entries.items(), key=lambda item: item[1].last_use)

    def _trim(self) -> None:
        """It goes an eighth below the bound, so that it seldom has to sort."""
        outside = self._entries[self._giant].bytes if self._giant else 0
        for key, _ in self._by_age() if self._bytes - outside > self._max_bytes else []:
            if self._bytes - outside <= self._max_bytes * 7 // 8:
                break
            if key != self._giant:
                self._drop(key)


def _key(job: Job, inputs: tuple[Any, ...], output: tuple[Any, ...] | None) -> tuple[Any, ...]:
    return type(job), job, inputs, output, default_threads()


def _make(job: Job, inputs: list[Layout], output: Layout | None) -> Entry:
    gpu = inputs[0].gpu
    if any(layout.gpu != gpu for layout in (*inputs, output or inputs[0])):
        raise ValueError("the arrays are on different devices. Move them to one.")
    dtype, shape = job.result(inputs)
    output = output or packed(dtype, gpu, shape)
    plan = job.plan(inputs, output)
    held = plan.table_bytes + _BYTES_OF_ANY_PLAN
    return Entry(plan, plan.run, gpu, dtype, shape, plan.work_bytes, held, output == inputs[0])


class _SharedPlanCache(PlanCache):
    def __reduce__(self) -> str:
        """There is one in each process, so a pickle or a copy only names it."""
        return "plan_cache"


plan_cache: PlanCache = _SharedPlanCache(256 << 20)
