"""The extension that python/native builds. Its structs are those of the C++ interface, made from keywords."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

def default_threads() -> int: ...
def version() -> str: ...

class Kind(Enum):
    complex_to_complex = auto()
    real_to_complex = auto()
    complex_to_real = auto()

class Precision(Enum):
    float32 = auto()
    float64 = auto()

class Direction(Enum):
    forward = auto()
    inverse = auto()

class Norm(Enum):
    backward = auto()
    ortho = auto()
    forward = auto()

class Mode(Enum):
    full = auto()
    same = auto()
    valid = auto()

class Form(Enum):
    plain = auto()
    magnitude = auto()
    power = auto()
    decibels = auto()

class Storage(Enum):
    full = auto()
    float16 = auto()
    bfloat16 = auto()
    int8 = auto()
    int16 = auto()

class _Struct:
    def __init__(self, **members: Any) -> None: ...

class Parameter:
    def __init__(self, type: str, is_pointer: bool, offset: int, /) -> None: ...

class Code(_Struct): ...
class Factors(_Struct): ...
class Part(_Struct): ...

class Load(_Struct):
    storage: Storage
    code: Code
    factors: Factors

class Store(_Struct):
    storage: Storage
    code: Code
    factors: Factors
    form: Form

class _Operation(_Struct):
    load: Load
    store: Store

class Fft(_Operation): ...
class Dct(_Operation): ...
class Stft(_Operation): ...
class Convolution(_Operation): ...

class Array:
    def __init__(self, source: object, is_written: bool = False) -> None: ...
    @property
    def layout(self) -> tuple[str, int, tuple[int, ...], tuple[int, ...]]: ...
    @property
    def address(self) -> int: ...
    def may_overlap(self, other: Array, /) -> bool: ...

class Inputs:
    def __init__(self, factors: int, parameters: Sequence[Parameter], values: bytes) -> None: ...

class _Plan:
    @property
    def work_bytes(self) -> int: ...
    @property
    def table_bytes(self) -> int: ...
    def explain(self) -> str: ...

class Transform(_Plan):
    def __init__(
        self,
        kind: Kind,
        precision: Precision,
        direction: Direction,
        axes: Sequence[Sequence[int]],
        batch: Sequence[Sequence[int]],
        scale: float,
        gpu: int,
        threads: int,
        /,
    ) -> None: ...
    def run(self, stream: int, work: int, output: int, input: int, /) -> None: ...

class Pipeline(_Plan):
    def __init__(self, operation: _Operation, scale: float, gpu: int, threads: int, /) -> None: ...
    def run(
        self,
        stream: int,
        work: int,
        output: int,
        input: int,
        filter: int = 0,
        load: Inputs | None = None,
        store: Inputs | None = None,
    ) -> None: ...

class Graph:
    @staticmethod
    def on(stream: int, /) -> Graph | None:
        """The CUDA graph that the stream is capturing."""

    @property
    def is_destroyed(self) -> bool: ...
    def is_same(self, other: Graph, /) -> bool: ...
