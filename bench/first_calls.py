"""first_calls.py torch|fusefft SHAPES, for planning.py: the milliseconds of each shape's first call, and its second."""

import sys
import time
from pathlib import Path
from typing import Any

import torch


def main() -> None:
    library: Any = torch.fft if sys.argv[1] == "torch" else __import__("fusefft")
    torch.empty(1 << 30, dtype=torch.uint8, device="cuda")  # so that PyTorch's pool has room
    library.rfftn(torch.ones(2, 8, device="cuda"), (8,))  # loads the library
    for line in Path(sys.argv[2]).read_text().splitlines():
        label, kind, _, dimensions, batch, _ = line.split()
        lengths = tuple(map(int, dimensions.split("x")))
        data = torch.randn(int(batch), *lengths, dtype=torch.float32 if kind == "r2c" else torch.cfloat, device="cuda")
        times = []
        for _ in range(2):
            torch.cuda.synchronize()
            start = time.perf_counter()
            (library.rfftn if kind == "r2c" else library.fftn)(data, lengths)
            torch.cuda.synchronize()
            times.append(1000 * (time.perf_counter() - start))
        print(label, kind, dimensions, batch, *times, sep="\t")


if __name__ == "__main__":
    main()
