import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from checks import assert_close, signal

import fusefft
from fusefft import scipy_backend


def test_scipys_own_tests_pass(tmp_path):
    path = os.pathsep.join([str(Path(__file__).parent), str(Path(fusefft.__file__).parents[1])])
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "scipy_suite",
        "-p",
        "no:cacheprovider",
        "--pyargs",
        "scipy.fft.tests",
    ]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True, check=False
    )
    print(done.stdout[-3000:])
    # docs/python.md explains this one.
    assert set(re.findall(r"^(?:FAILED|ERROR) \S*::(\S+)", done.stdout, re.MULTILINE)) <= {"test_multiprocess[irfft]"}
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) > 3000
    assert int(re.search(r"calls: (\d+) answered", done.stdout)[1]) > 5000


def test_other_modules_use_it_with_scipys_workers():
    x = signal((300, 300))
    expected = scipy.signal.fftconvolve(x, x)
    fusefft.plan_cache.clear()
    with scipy.fft.set_backend(scipy_backend, only=True), scipy.fft.set_workers(3):
        assert_close(scipy.signal.fftconvolve(x, x), expected, float)
    assert ["3 threads" in text for text in fusefft.plan_cache.explain()] == [True, True]


@contextlib.contextmanager
def global_backend(backend, **options):
    scipy.fft.set_global_backend(backend, **options)
    try:
        yield
    finally:
        scipy.fft.set_global_backend("scipy", try_last=True)


@pytest.mark.parametrize("only", [False, True])
@pytest.mark.parametrize("choose", [scipy.fft.set_backend, global_backend])
def test_what_we_refuse_is_left_to_scipy(choose, only):
    x = signal((16,))
    calls = (
        lambda: scipy.fft.fht(x, 0.1, 0.5),
        lambda: scipy.fft.ifht(x, dln=0.1, mu=0.5),
        lambda: scipy.fft.fft(x.astype(">g")),
        lambda: scipy.fft.dct(x.astype(np.clongdouble), workers=2),
        lambda: scipy.fft.dctn(signal((2,) * 9)),
    )
    expected = [call() for call in calls]
    with choose(scipy_backend, only=only):
        for call, result in zip(calls, expected, strict=True):
            np.testing.assert_array_equal(call(), result, strict=True)
        with pytest.raises(ValueError, match="Invalid norm value"):
            scipy.fft.fft(x, norm="none")
        with pytest.raises(NotImplementedError):
            scipy.fft.fft(x, plan=object())
        fusefft.plan_cache.clear()
        scipy.fft.fft(x)
        assert fusefft.plan_cache.info().misses == 1


def test_a_plan_is_left_to_the_back_end_that_made_it():
    class Other:
        __ua_domain__ = scipy_backend.__ua_domain__

        @staticmethod
        def __ua_function__(method, args, kwargs):
            return kwargs["plan"]

    with scipy.fft.set_backend(Other), scipy.fft.set_backend(scipy_backend):
        assert scipy.fft.fft(np.ones(4), plan="theirs") == "theirs"
