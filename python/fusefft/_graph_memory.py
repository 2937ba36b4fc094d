"""Keeps arrays for as long as a CUDA graph uses them, for a library whose allocator knows nothing of graphs."""

import threading
from typing import Any

from . import _native

_lock = threading.RLock()
_held: list[tuple[_native.Graph, list[Any]]] = []


def keep_if_capturing(stream: int, array: Any) -> None:
    """It also lets go of what only destroyed graphs used."""
    graph = _native.Graph.on(stream) if stream else None
    if graph is None and not _held:
        return
    with _lock:
        _held[:] = [entry for entry in _held if not entry[0].is_destroyed]
        if graph is None:
            return
        if not _held or not graph.is_same(_held[-1][0]):
            _held.append((graph, []))
        _held[-1][1].append(array)
