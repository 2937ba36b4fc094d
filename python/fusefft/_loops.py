"""A pipeline takes only so many dimensions. It is run once for each index of the rest."""

import dataclasses
import itertools
import operator
from collections.abc import Sequence

import numpy as np

from . import _native
from ._cache import Planned
from ._layout import Shape


@dataclasses.dataclass
class _Loop:
    pipeline: _native.Pipeline
    dimensions: Sequence[Shape]
    element_bytes: Sequence[int]
    work_bytes: int
    table_bytes: int

    def explain(self) -> str:
        return f"{self.pipeline.explain()}for each index of {[length for length, *_ in self.dimensions]}\n"

    def run(self, stream: int, work: int, output: int, *inputs: int) -> None:
        steps = np.array(self.dimensions)[:, 1:] * self.element_bytes
        for index in itertools.product(*(range(length) for length, *_ in self.dimensions)):
            *offsets, written = (index @ steps).tolist()
            self.pipeline.run(stream, work, output + written, *map(operator.add, inputs, offsets))


def looped(pipeline: _native.Pipeline, dimensions: Sequence[Shape], *dtypes: str) -> Planned:
    """Each dimension is a length, and then a stride for each input and for the output, which hold these dtypes."""
    if not dimensions:
        return pipeline
    sizes = [np.dtype(dtype).itemsize for dtype in dtypes]
    return _Loop(pipeline, dimensions, sizes, pipeline.work_bytes, pipeline.table_bytes)
