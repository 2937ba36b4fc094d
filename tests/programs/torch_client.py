"""Checks torch.fft on the GPU against NumPy. Names each case on standard error, and prints how many there were."""

import itertools
import sys

import numpy as np
import torch

CASES = [
    ("fft", (7, 1024), {}),
    ("ifft", (509, 30), {"axis": 0}),
    ("fft", (2, 100000), {}),
    ("rfft", (5, 400), {"norm": "ortho"}),
    ("irfft", (5, 201), {"n": 401}),
    ("fft2", (3, 64, 48), {}),
    ("rfft2", (384, 384), {}),
    ("irfftn", (12, 20, 17), {}),
]

for (name, shape, options), precision in itertools.product(CASES, (torch.float32, torch.float64)):
    print("case", name, shape, precision, file=sys.stderr, flush=True)
    dtype = precision if name.startswith("r") else precision.to_complex()
    signal = torch.randn(shape, dtype=dtype, generator=torch.Generator().manual_seed(1))
    expected = getattr(np.fft, name)(signal.numpy() * np.float64(1), **options)
    actual = getattr(torch.fft, name)(signal.cuda(), **options).cpu().numpy()
    error = np.linalg.norm(actual - expected) / np.linalg.norm(expected)
    assert error < 5 * torch.finfo(precision).eps, error
print(2 * len(CASES))
