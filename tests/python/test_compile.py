"""`torch.compile` around the package."""

import os
import subprocess
import sys

import numpy as np
import pytest
import scipy.fft
from checks import signal

import fusefft
from fusefft import numpy_fft, scipy_backend

torch = pytest.importorskip("torch")

# Dynamo warns of whatever it finds in our internals and cannot trace.
pytestmark = pytest.mark.filterwarnings("error:Dynamo")

PLAN = fusefft.Plan("rfft", 32, load=fusefft.Load(np.array([2.0])), store=fusefft.Store(form="power"))
TRANSFORMS = [
    getattr(module, name)
    for module in (fusefft, numpy_fft)
    for name in module.__all__
    if any(family in name for family in ("fft", "dct", "dst")) and not name.endswith(("freq", "shift"))
]
WITH_GRADIENTS = {
    "rfft": lambda x: fusefft.rfft(x * 2) + 1,
    "padded": lambda x: fusefft.irfft(x, fusefft.next_fast_len(2 * x.shape[-1] + 1), norm="ortho"),
    "fftn": lambda x: fusefft.fftn(x, x.shape),
    "dct": lambda x: fusefft.dct(x.sin(), 3),
    "convolve": lambda x: fusefft.convolve(x, x[:, :3], "same", axes=-1),
    "correlate": lambda x: fusefft.correlate(x, x.cos()),
    "numpy_fft": lambda x: numpy_fft.fftn(x, axes=(0, 1, 0)),
}
WITHOUT_GRADIENTS = {
    "stft": lambda x: fusefft.stft(x * 2, 8).abs(),
    "istft": lambda x: fusefft.istft(fusefft.stft(x, 8), length=x.shape[-1]),
    "plan": lambda x: PLAN(x + 1) * len(PLAN.explain(x)),
    "bare_plan": PLAN,
    "bare_function": fusefft.rfft,
    "new_plan": lambda x: fusefft.Plan("dct", x.shape[-1], store=fusefft.Store(x[0]))(x),
    "out": lambda x: fusefft.dct(x, out=torch.empty_like(x)) * 2,
    "list": lambda x: x + fusefft.stft([1.0] * 16, 8).real.sum(),
}


@pytest.fixture(params=["cpu", "cuda"], ids=["torch_cpu", "torch_gpu"])
def inputs(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    torch.compiler.reset()
    with torch._dynamo.config.patch(fail_on_recompile_limit_hit=True):
        yield [torch.tensor(signal(shape), device=request.param) for shape in ((3, 20), (3, 20), (4, 27))]


def assert_same(actual, expected):
    torch.testing.assert_close(actual, expected, rtol=1e-13, atol=1e-13)


def gradient_of(function, x):
    x = x.detach().requires_grad_()
    function(x).abs().square().mean().backward()
    return x.grad


@pytest.mark.parametrize("dynamic", [False, True])
def test_every_transform_in_one_function(inputs, dynamic):
    def run_all(x):
        return [transform(x) for transform in TRANSFORMS]

    compiled = torch.compile(run_all, backend="eager", dynamic=dynamic)
    for x in inputs:
        assert_same(compiled(x), run_all(x))


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize("name", WITHOUT_GRADIENTS)
def test_results_are_the_eager_ones(inputs, name, dynamic):
    function = WITHOUT_GRADIENTS[name]
    compiled = torch.compile(function, backend="aot_eager", dynamic=dynamic)
    for x in inputs:
        assert_same(compiled(x), function(x))


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize("name", WITH_GRADIENTS)
def test_gradients_are_the_eager_ones(inputs, name, dynamic):
    function = WITH_GRADIENTS[name]
    compiled = torch.compile(function, backend="aot_eager", dynamic=dynamic)
    whole_step = torch.compile(lambda x: gradient_of(function, x), backend="eager", dynamic=dynamic)
    for x in inputs:
        assert_same(compiled(x), function(x))
        assert_same(gradient_of(compiled, x), gradient_of(function, x))
        assert_same(whole_step(x), gradient_of(function, x))


@pytest.mark.filterwarnings("ignore:.*uarray")
def test_scipy_calls_us_from_a_compiled_function():
    x = torch.tensor(signal((3, 20)))
    compiled = torch.compile(lambda x: scipy.fft.rfft(x * 2), backend="eager", dynamic=True)
    with scipy.fft.set_backend(scipy_backend):
        assert_same(compiled(x), torch.fft.rfft(x * 2))


@pytest.mark.parametrize("modules", ["torch, fusefft", "fusefft, torch"])
def test_the_first_call_may_be_a_compiled_one(modules):
    program = f"""
import {modules}
def filtered(library, x):
    return library.ifft(library.fft((x * 2).conj()) * 3), library.rfft(x.real)
compiled = torch.compile(lambda x: filtered(fusefft, x), backend="eager", dynamic=True)
for rows in (3, 3, 2):
    x = torch.randn(rows, 100003, dtype=torch.complex128, device="cuda" if torch.cuda.is_available() else "cpu")
    torch.testing.assert_close(compiled(x), filtered(torch.fft, x))
"""
    # What the host frees is then unmapped, so that using copies or scratch too late is a fault.
    subprocess.run([sys.executable, "-c", program], check=True, env=os.environ | {"MALLOC_MMAP_THRESHOLD_": "65536"})
