"""Tests of the built programs. FUSEFFT_BUILD names the build folder."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("FUSEFFT_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def run():
    def run(*words, check=True, **variables):
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True, env=environment, check=False)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def has_gpu(build, run):
    return "on the GPU by default" in run(build / "bin/fusefft", "doctor").stdout


@pytest.fixture
def drop_in(build):
    path = build / "lib/fusefft/libcufft.so.12"
    if not path.exists():
        pytest.skip("built without CUDA")
    return path


@pytest.fixture
def gpu(has_gpu):
    if not has_gpu:
        pytest.skip("there is no GPU")
