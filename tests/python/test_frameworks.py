"""Streams, graphs, allocators and tracing."""

import tracemalloc

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from checks import assert_close, signal

import fusefft

LONG = signal((4, 1 << 18), "complex64")


def only(library, name):
    if not (library.on_gpu and hasattr(library, name)):
        pytest.skip(f"it is for {name} on a GPU")
    return getattr(library, name)


def test_work_follows_a_busy_stream(library):
    if not (library.on_gpu and library.is_mutable):
        pytest.skip("it has no streams of the caller's")
    with library.on_side_stream():
        x = library.upload(LONG)
        ballast = library.upload(np.ones((4096, 4096), "float32"))
        library.download(fusefft.fft(x))
        library.download((ballast @ ballast)[0])
        for _ in range(30):
            ballast @ ballast
        x *= 2
        result = fusefft.fft(x)
        x *= 0
        assert_close(library.download(result), np.fft.fft(2 * LONG.astype(complex)), "complex64")


def test_a_graph_outlives_the_cache(library):
    torch = only(library, "torch")
    x = library.upload(signal((3, 10007), "complex64"))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = fusefft.fft(x)
    fusefft.plan_cache.clear()
    fusefft.fft(x[:, :10003])  # whose tables would take the place of the others
    x *= 3
    graph.replay()
    assert_close(library.download(result), np.fft.fft(library.download(x).astype(complex)), "complex64")


@pytest.mark.parametrize(("dtype", "side"), [("complex64", 512), ("float32", 512), ("complex64", 640)])
def test_a_cupy_graph_keeps_its_scratch_and_temporaries(library, dtype, side):
    cupy = only(library, "cupy")
    host = signal((32, 512, 512), dtype)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = library.upload(host)
        out = fusefft.fft2(x, (side, side))
        stream.begin_capture()
        fusefft.fft2(x, (side, side), out=out)
        graph = stream.end_capture()
        zeros = [cupy.zeros(4 << 20, "uint8") for _ in range(100)]
        out *= 0
        graph.launch(stream)
        assert not any(array.any() for array in zeros)
        assert_close(library.download(out[-1]), np.fft.fft2(host[-1].astype(complex), (side, side)), "complex64")


def test_views_are_not_copied_and_scratch_is_the_frameworks(library):
    torch = only(library, "torch")
    for x, has_scratch in ((library.upload(LONG)[::2, :512:2], False), (library.upload(LONG)[:, :100003], True)):
        before = torch.cuda.memory_allocated()
        torch.cuda.reset_peak_memory_stats()
        result = fusefft.fft(x)
        assert torch.cuda.memory_allocated() - before < result.nbytes + (1 << 20)
        assert (torch.cuda.max_memory_allocated() > torch.cuda.memory_allocated()) == has_scratch
        del result


def test_a_numpy_view_is_not_copied():
    x = signal((2048, 512), "complex64")[::-2].T
    out = np.empty(x.shape, x.dtype)
    tracemalloc.start()
    fusefft.fft(x, out=out, workers=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4


def test_arrays_on_two_devices_are_refused(library):
    only(library, "torch")
    x = library.upload(np.ones(8, complex))
    with pytest.raises(ValueError, match="different devices"):
        fusefft.convolve(x, x.cpu())
    with pytest.raises(ValueError, match="different devices"):
        fusefft.fft(x, out=x.cpu())


def test_jax_traces_it_and_refuses_gradients(library):
    if not hasattr(library, "jax"):
        pytest.skip("it is for JAX")
    jax, host = library.jax, signal((3, 100))
    with jax.default_device(library.device):
        for wrap in (jax.jit, jax.vmap):
            result = wrap(lambda x: fusefft.irfft(2 * fusefft.rfft(x)))(library.upload(host))
            assert_close(library.download(result), 2 * host, float)
        with pytest.raises(ValueError, match="JVP"):
            jax.grad(lambda x: fusefft.dct(x).sum())(library.upload(host))
        with jax.enable_x64(False):
            assert fusefft.fft(jax.numpy.arange(8)).dtype == "complex64"


def test_jax_arrays_of_two_precisions_are_never_mixed():
    jax = pytest.importorskip("jax")
    with jax.enable_x64(True):
        wide = jax.numpy.ones(8, "float64")
    with jax.enable_x64(False):
        with pytest.raises(TypeError, match="jax_enable_x64"):
            fusefft.convolve(wide, np.ones(2))
        with pytest.raises(TypeError, match="jax_enable_x64"):
            fusefft.Plan("dct", 8, load=fusefft.Load(np.ones(8)))(wide)


def test_more_dimensions_than_a_pipeline_takes(library):
    host = signal((2,) * 9 + (3,), complex)
    x = library.upload(host).swapaxes(0, 8).swapaxes(2, 5).swapaxes(3, 7)
    host = host.swapaxes(0, 8).swapaxes(2, 5).swapaxes(3, 7)
    assert_close(library.download(fusefft.fft(x, 5)), np.fft.fft(host, 5), complex)
    assert_close(library.download(fusefft.dct(x)), scipy.fft.dct(host), complex)
    assert_close(library.download(fusefft.dctn(x[0, 0])), scipy.fft.dctn(host[0, 0]), complex)
    taps = signal((2, 1) * 4 + (2, 2), complex, 1)
    expected = scipy.signal.fftconvolve(host, taps, axes=-1)
    assert_close(library.download(fusefft.convolve(x, library.upload(taps), axes=-1)), expected, complex)
