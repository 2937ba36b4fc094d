"""The plan cache, threads and forks."""

import ctypes
import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from checks import assert_close, signal

import fusefft


@pytest.fixture
def cache():
    bound = fusefft.plan_cache.max_bytes
    fusefft.plan_cache.clear()
    yield fusefft.plan_cache
    fusefft.plan_cache.max_bytes = bound


def test_the_cache_counts_and_clears(cache):
    for length in (8, 9, 8):
        fusefft.fft(np.ones(length))
    assert (cache.info().plans, cache.info().hits, cache.info().misses) == (2, 1, 2)
    assert ["transform of 8" in text for text in cache.explain()] == [False, True]
    cache.clear()
    assert cache.info()[:2] == (0, 0)


def test_the_cache_is_bounded_in_bytes(cache):
    fusefft.fft(np.ones(100003))
    assert cache.info().bytes > 3 * 100003 * 16  # the chirp, and a filter of at least twice that
    cache.max_bytes = 1 << 20
    assert cache.info().plans == 0
    for length in range(1000, 1100):
        fusefft.fft(np.ones(length))
        assert 0 < cache.info().bytes <= 1 << 20
    with pytest.raises(ValueError, match="max_bytes"):
        cache.max_bytes = -1


def test_the_latest_plan_past_the_bound_is_kept_beside_the_others(cache):
    cache.max_bytes = 1 << 20
    for length in (8, 100003, 9, 100003, 8, 9):
        fusefft.fft(np.ones(length))
    assert (cache.info().plans, cache.info().misses) == (3, 3)
    fusefft.fft(np.ones(100019))
    assert ["100003" in text for text in cache.explain()] == [False, False, False]


def test_repeated_calls_tell_views_apart(cache, library):
    if not library.has_views:
        pytest.skip("it has no views")
    square = signal((8, 8), "complex64")
    views = (lambda x: x, lambda x: x.T, lambda x: x[1:5], lambda x: x[4:], lambda x: x[::2], lambda x: x[:, 2:3])
    for turn in range(1, 4):
        x = library.upload(square * turn)
        for view in views:
            for name in ("fft", "irfft"):
                expected = getattr(np.fft, name)(view(square * turn), axis=0)
                assert_close(library.download(getattr(fusefft, name)(view(x), axis=0)), expected, expected.dtype)
    assert (cache.info().misses, cache.info().hits) == (10, 26)


@pytest.mark.parametrize("drop", [lambda cache: cache.clear(), lambda cache: setattr(cache, "max_bytes", 0)])
def test_a_dropped_plan_is_not_repeated(cache, library, drop):
    x = library.upload(signal((8,), "complex64"))
    for _ in range(3):
        library.download(fusefft.fft(x))
    drop(cache)
    misses = cache.info().misses
    library.download(fusefft.fft(x))
    assert cache.info().misses > misses


def test_threads_share_plans_while_they_are_dropped(cache):
    cache.max_bytes = 200 << 10

    def work(seed):
        x, taps = signal((3, 200 + seed % 7), complex, seed), signal((1, 9), complex, seed)
        assert_close(fusefft.fft(x), np.fft.fft(x), complex)
        assert_close(fusefft.convolve(x, taps)[0], np.convolve(x[0], taps[0]), complex)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(300)))


def test_other_threads_run_during_planning_and_execution(cache):
    x = signal((1000003,), complex)
    out = np.empty_like(x)
    for _ in ("planned", "cached"):
        thread = threading.Thread(target=lambda: fusefft.fft(x, out=out, workers=1))
        ticks = [time.perf_counter()]
        thread.start()
        while thread.is_alive():
            time.sleep(1e-4)
            ticks.append(time.perf_counter())
        assert np.diff(ticks).max() < (ticks[-1] - ticks[0]) / 2


@pytest.mark.parametrize("shape", [(100, 1000), (1, 300000), (5, 70001), (6, 50, 60, 70)])
def test_the_bits_do_not_depend_on_the_threads(shape):
    x = signal(shape, "float32")
    axes = range(1, len(shape))
    for function in (fusefft.fftn, fusefft.rfftn, fusefft.irfftn, fusefft.dctn):
        for workers in (2, 7):
            np.testing.assert_array_equal(function(x, axes=axes, workers=workers), function(x, axes=axes, workers=1))


def first_bin(value):
    return fusefft.fft(np.full((64, 4096), value), workers=2)[0, 0]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_has_threads_too():
    assert first_bin(1.0) == 4096
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(first_bin, (2.0,)).get(60) == 8192
    assert first_bin(3.0) == 3 * 4096


def test_the_default_count_of_threads_is_read_at_each_call(cache):
    openmp = ctypes.CDLL("libgomp.so.1")
    before = openmp.omp_get_max_threads()
    for threads in (5, 3, before):
        openmp.omp_set_num_threads(threads)
        fusefft.fft(np.ones((64, 4096)))
    assert "5 threads" in cache.explain()[0]
    assert any("3 threads" in text for text in cache.explain())


@pytest.mark.parametrize("before_the_fork", ["import fusefft", ""])
def test_a_fork_after_only_the_program_has_used_openmp(before_the_fork):
    program = f"""
import ctypes, os, signal, numpy
{before_the_fork}
openmp = ctypes.CDLL("libgomp.so.1")
openmp.GOMP_parallel(openmp.omp_get_thread_num, None, 2, 0)
if os.fork() == 0:
    signal.alarm(30)
    import fusefft
    os._exit(int(fusefft.fft(numpy.ones((64, 4096)), workers=2)[-1, 0] != 4096))
assert os.wait()[1] == 0
assert len(os.listdir("/proc/self/task")) == 2
"""
    subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, timeout=60, check=True
    )


def test_the_process_exits_cleanly_while_a_daemon_thread_transforms():
    program = """
import threading, time, numpy, fusefft
def transform():
    while True:
        fusefft.fft(numpy.ones((8, 256)))
threading.Thread(target=transform, daemon=True).start()
time.sleep(0.05)
"""
    for _ in range(5):
        subprocess.run([sys.executable, "-c", program], timeout=60, check=True)


def test_cupys_arrays_live_as_long_as_a_graph_that_uses_them():
    """On the mock driver, with a stand-in for CuPy."""
    driver = Path(fusefft._native.__file__).parents[2] / "tests/mock_driver/libcuda.so.1"
    if not driver.exists():
        pytest.skip("the mock driver was not built")
    program = f"""
import ctypes, sys, weakref
from unittest.mock import MagicMock
cuda = ctypes.CDLL({str(driver)!r})
cuda._ZN7fusefft4mock5watchEv()
stream, graph = ctypes.c_void_p(), ctypes.c_void_p()
cuda.cuStreamCreate(ctypes.byref(stream), 0)
class Array:
    device = data = MagicMock()
sys.modules["cupy"] = cupy = MagicMock(empty=lambda *_: Array())
cupy.cuda.get_current_stream().ptr = stream.value
from fusefft._cupy import library
def scratch():
    return weakref.ref(library.allocate(0, (8,), "uint8")[0])
assert scratch()() is None
cuda.cuStreamBeginCapture_v2(stream, 0)
captured = scratch()
cuda.cuStreamEndCapture(stream, ctypes.byref(graph))
assert scratch()() is None and captured() is not None
cuda.cuGraphDestroy(graph)
assert scratch()() is None and captured() is None
"""
    subprocess.run([sys.executable, "-c", program], timeout=60, check=True)


def test_threads_follow_the_programs_openmp():
    program = """
import ctypes, os, numpy
everywhere = os.sched_getaffinity(0)
openmp = ctypes.CDLL("libgomp.so.1")
import fusefft
def threads():
    return {int(name) for name in os.listdir("/proc/self/task")}
def transform(_=None):
    assert fusefft.fft(numpy.ones((64, 4096)), workers=4)[-1, 0] == 4096
openmp.GOMP_parallel(ctypes.CFUNCTYPE(None, ctypes.c_void_p)(transform), None, 2, 0)
before = threads()
assert len(before) == 2, "a parallel region has its threads already"
transform()
assert len(os.sched_getaffinity(0)) == 1
while any(os.sched_getaffinity(helper) != everywhere for helper in threads() - before):
    pass
assert len(threads()) > 2
"""
    settings = {"OPENBLAS_NUM_THREADS": "1", "OMP_PROC_BIND": "true", "OMP_PLACES": "threads"}
    subprocess.run([sys.executable, "-c", program], env=os.environ | settings, timeout=60, check=True)
