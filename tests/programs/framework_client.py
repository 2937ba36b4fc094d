"""framework_client.py torch|cupy|jax: checks every function of that framework's fft module against NumPy.

Each case that must reach the FFT library is named on standard error, so that the log can show that it did.
"""

import itertools
import sys

import numpy as np
import scipy.fft

HELPERS = {"fftfreq": 12, "rfftfreq": 12, "fftshift": None, "ifftshift": None}
RANDOM = np.random.default_rng(1)


def signal(shape, dtype):
    values = RANDOM.standard_normal((2, *shape))
    return (values[0] + 1j * values[1] if np.issubdtype(dtype, np.complexfloating) else values[0]).astype(dtype)


def expect(case, compute, expected, epsilon):
    print("case", case, file=sys.stderr, flush=True)
    actual = compute()
    assert actual.shape == expected.shape, case
    error = np.linalg.norm(actual - expected) / np.linalg.norm(expected)
    assert error < 5 * epsilon, (case, error)


def views(array):
    """With the same meaning in NumPy and every framework."""
    return {"packed": array, "sliced": array[1:, ::2, 3:], "transposed": array.swapaxes(0, 2)}


def check_module(module, upload, download):
    names = [name for name in dir(module) if "fft" in name and callable(getattr(module, name)) and name[0] != "_"]
    assert len(names) >= 18
    for name in set(names) & set(HELPERS):
        argument = HELPERS[name] or signal((5, 6), np.float32)
        actual = getattr(module, name)(HELPERS[name] or upload(argument))
        np.testing.assert_allclose(download(actual), getattr(np.fft, name)(argument), rtol=1e-6)
    for name, real in itertools.product(sorted(set(names) - set(HELPERS)), (np.float32, np.float64)):
        host = signal((6, 20, 37), real if name.startswith(("r", "ih")) else np.result_type(real, 1j))
        reference = getattr(np.fft, name, None) or getattr(scipy.fft, name)
        for kind, view in views(upload(host)).items():
            options = {"norm": "ortho"} if kind == "sliced" else {}
            expected = reference(views(host)[kind] * np.float64(1), **options)
            compute = lambda: download(getattr(module, name)(view, **options))  # noqa: B023, E731
            expect((name, real.__name__, kind), compute, expected, np.finfo(real).eps)
    for shape, axis in (((509, 30), 0), ((2, 100000), 1)):
        host = signal(shape, np.complex64)
        expected = np.fft.fft(host * np.float64(1), axis=axis)
        expect(shape, lambda: download(module.fft(upload(host), None, axis)), expected, 2**-23)  # noqa: B023


def check_torch():
    import torch

    def upload(host):
        return torch.from_numpy(host).cuda()

    def download(array):
        return array.detach().resolve_conj().cpu().numpy()

    check_module(torch.fft, upload, download)

    audio = signal((2, 4000), np.float32)
    window = np.hanning(400).astype(np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(audio, 400, axis=1)[:, ::160] * window.astype(np.float64)
    options = {"window": upload(window), "center": False, "return_complex": True}
    expect(
        "stft",
        lambda: download(torch.stft(upload(audio), 400, 160, **options)),
        np.fft.rfft(frames).swapaxes(1, 2),
        2**-23,
    )

    image = signal((3, 32, 64), np.float16)
    spectrum = np.fft.rfft2(image.astype(np.float64), norm="ortho")
    expect("half", lambda: download(torch.fft.rfft2(upload(image), norm="ortho").to(torch.complex64)), spectrum, 2**-11)
    narrow = upload(spectrum).to(torch.complex32)
    expect("half back", lambda: download(torch.fft.irfft2(narrow, norm="ortho").float()), image.astype(float), 2**-11)

    # The gradient of Re(sum(conj(w) * rfft(x))) is Re(N * ifft(w)), with w padded by zeros.
    weights = signal((2, 2001), np.complex64)
    leaf = upload(audio).requires_grad_()
    loss = (upload(weights).conj() * torch.fft.rfft(leaf)).real.sum()
    gradient = np.fft.ifft(weights * np.float64(4000), 4000).real
    expect("backward", lambda: download(torch.autograd.grad(loss, leaf)[0]), gradient, 2**-23)

    def replayed():
        source = torch.zeros(2, 4000, device="cuda")
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            result = torch.fft.rfft(source, 131 * 1024)  # planned during the capture
        source.copy_(upload(audio))
        graph.replay()
        return download(result)

    expect("graph", replayed, np.fft.rfft(audio * np.float64(1), 131 * 1024), 2**-23)


def check_cupy():
    import cupy

    check_module(cupy.fft, cupy.asarray, cupy.asnumpy)
    host = signal((4, 256), np.complex64)
    expected = np.fft.fft(host * np.float64(1))

    def in_half_precision():
        pairs = cupy.asarray(host.view(np.float32).astype(np.float16))
        plan = cupy.cuda.cufft.XtPlanNd(
            (256,), (256,), 1, 256, "E", (256,), 1, 256, "E", 4, "E", order="C", last_axis=-1, last_size=None
        )
        plan.fft(pairs, pairs, cupy.cuda.cufft.CUFFT_FORWARD)
        return pairs.get().astype(np.float32).view(np.complex64)

    def replayed():
        source = cupy.asarray(host)
        with cupy.cuda.Stream(non_blocking=True) as stream:
            cupy.fft.fft(source)
            cupy.cuda.Device().synchronize()
            stream.begin_capture()
            result = cupy.fft.fft(source)
            stream.end_capture().launch(stream)
            return result.get()

    images = signal((2, 64, 512, 512), np.complex64)

    def on_two_streams():
        """CuPy gives a plan one work area, whatever the stream."""
        sources = [cupy.asarray(part) for part in images]
        cupy.cuda.Device().synchronize()
        streams = [cupy.cuda.Stream(non_blocking=True) for _ in sources]
        serial = [cupy.fft.fft2(source) for source in sources]
        for _ in range(10):  # after the first round nothing is allocated, so the host runs ahead
            cupy.cuda.Device().synchronize()
            results = []
            for stream, source in [*zip(streams, sources, strict=True)] * 4:
                with stream:
                    results.append(cupy.fft.fft2(source))
            cupy.cuda.Device().synchronize()
            assert all((result == serial[turn % 2]).all() for turn, result in enumerate(results))
        return cupy.stack(results[-2:]).get()

    expect("two streams", on_two_streams, scipy.fft.fft2(images * np.float64(1), workers=-1), 2**-23)
    expect("half", in_half_precision, expected, 2**-11)
    expect("graph", replayed, expected, 2**-23)


def check_jax():
    import jax

    jax.config.update("jax_enable_x64", True)
    check_module(jax.numpy.fft, jax.numpy.asarray, np.asarray)
    host = signal((3, 360), np.float32)
    power = jax.jit(jax.grad(lambda values: (abs(jax.numpy.fft.fft(values)) ** 2).sum()))
    expect("gradient", lambda: np.asarray(power(host)), 2 * 360.0 * host, 2**-23)  # by Parseval


{"torch": check_torch, "cupy": check_cupy, "jax": check_jax}[sys.argv[1]]()
print("all right")
