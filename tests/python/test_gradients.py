import itertools

import numpy as np
import pytest
from checks import signal

import fusefft

torch = pytest.importorskip("torch")


@pytest.fixture(params=["cpu", "cuda"], ids=["torch_cpu", "torch_gpu"])
def tracked(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    return lambda *arguments: torch.tensor(signal(*arguments), device=request.param, requires_grad=True)


def check(function, *inputs):
    assert torch.autograd.gradcheck(function, inputs, check_forward_ad=True, fast_mode=False)
    assert torch.autograd.gradgradcheck(function, inputs, fast_mode=True)


@pytest.mark.parametrize("family", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_fourier_transforms(tracked, family):
    for dtype in (float,) if family in ("rfft", "ihfft") else (float, complex):
        x = tracked((3, 4), dtype)
        for n, norm in ((None, None), (3, "ortho"), (9, "forward")):
            check(lambda x, n=n, norm=norm: getattr(fusefft, family)(x, n, norm=norm), x)
        check(lambda x: getattr(fusefft, family + "n")(x, (3, 6), (1, 0)), x)


@pytest.mark.parametrize("family", ["dct", "idct", "dst", "idst"])
@pytest.mark.parametrize("type", [1, 2, 3, 4])
def test_cosine_transforms(tracked, family, type):
    x = tracked((3, 4))
    for norm, orthogonalize in ((None, None), ("ortho", None), ("forward", True)):
        check(
            lambda x, n=norm, o=orthogonalize: getattr(fusefft, family + "n")(x, type, (4, 3), norm=n, orthogonalize=o),
            x,
        )


@pytest.mark.parametrize("name", ["convolve", "correlate"])
@pytest.mark.parametrize("mode", ["full", "same", "valid"])
def test_convolutions(tracked, name, mode):
    shapes = [((2, 7), (1, 4), 1), ((1, 3), (2, 6), 1), ((4, 3), (2, 3), None)]
    for (first, second, axes), dtype in zip(shapes, itertools.cycle((complex, float))):
        check(
            lambda a, b, axes=axes: getattr(fusefft, name)(a, b, mode, axes),
            tracked(first, dtype),
            tracked(second, complex, 1),
        )


def test_function_transforms(tracked):
    x = tracked((8,)).detach()
    gradient = torch.func.grad(lambda x: fusefft.fft(x, norm="ortho").abs().square().sum())(x)
    torch.testing.assert_close(gradient, 2 * x)


def test_no_gradient_is_dropped_silently(tracked):
    x = tracked((64,))
    out = torch.empty(64, dtype=torch.complex128, device=x.device)
    for call in (
        lambda: fusefft.fft(x, out=out),
        lambda: fusefft.convolve(x, x, out=out),
        lambda: fusefft.stft(x, 16),
        lambda: fusefft.stft(x.detach(), 64, window=x),
        lambda: fusefft.istft(x.reshape(8, 8)),
        lambda: fusefft.Plan("fft", 64)(x),
        lambda: fusefft.Plan("fft", 64, load=fusefft.Load(x))(x.detach()),
    ):
        with pytest.raises(RuntimeError, match="has no gradient"):
            call()
    with torch.no_grad():
        assert not fusefft.stft(x, 16).requires_grad


def test_autograd_sees_that_out_was_written(tracked):
    x = tracked((8,), complex)
    factor = torch.ones_like(x)
    product = (x * factor).abs().sum()
    fusefft.fft(x.detach(), out=factor)
    with pytest.raises(RuntimeError, match="modified by an inplace"):
        product.backward()


def test_lazy_conjugates(tracked):
    x = tracked((8,), complex).detach()
    host = x.numpy(force=True)
    np.testing.assert_allclose(fusefft.fft(x.conj()).numpy(force=True), np.fft.fft(host.conj()))
    np.testing.assert_allclose(fusefft.rfft(x.conj().imag).numpy(force=True), np.fft.rfft(-host.imag))
    np.testing.assert_allclose(fusefft.fft(x, out=torch.empty_like(x).conj()).numpy(force=True), np.fft.fft(host))


def test_second_forward_derivatives_of_a_convolution(tracked):
    x = tracked((4,), float).detach()

    def derivative(function):
        return lambda x: torch.func.jvp(function, (x,), (torch.ones_like(x),))[1]

    second = derivative(derivative(lambda x: fusefft.convolve(x, x)))(x)
    assert second.tolist() == pytest.approx([2, 4, 6, 8, 6, 4, 2])


def test_a_gradient_that_is_all_zeros(tracked):
    x = tracked((6,), float)
    torch.sgn(fusefft.dct(x)).sum().backward()
    assert x.grad.tolist() == [0] * 6


def test_the_transforms_of_torch_func(tracked):
    x, constant = tracked((3, 5), float).detach(), tracked((3, 5), float, 1).detach()
    expected = fusefft.dct(constant)
    torch.testing.assert_close(torch.func.grad(lambda x: (x * fusefft.dct(constant)).sum())(x), expected)
    torch.testing.assert_close(torch.func.vmap(fusefft.rfftn, 1)(x), torch.fft.rfft(x.T))
    for function in (
        fusefft.dct,
        lambda x: fusefft.convolve(x, x),
        lambda x: fusefft.correlate(constant[0], x, "same"),
    ):
        expected = torch.autograd.functional.jacobian(function, x[0])
        torch.testing.assert_close(torch.func.jacrev(function)(x[0]), expected)
        torch.testing.assert_close(torch.func.jacfwd(function)(x[0]), expected)


@pytest.mark.filterwarnings("ignore")
def test_a_trace_is_refused_since_it_would_miss_the_work(tracked):
    from torch.fx.experimental.proxy_tensor import make_fx

    x = tracked((6,), float).detach()
    fusefft.dct(x)
    tracers = [lambda function, x: make_fx(function)(x)]
    if hasattr(torch.jit, "trace"):  # the latest PyTorch has none
        tracers.append(torch.jit.trace)
    for trace in tracers:
        with pytest.raises(RuntimeError, match="a trace cannot record"):
            trace(lambda x: fusefft.dct(x), x)
