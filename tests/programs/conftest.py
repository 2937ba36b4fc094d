"""Tests of the built programs. FUSEFFT_BUILD names the build folder."""

import os
import re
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
def check_guest(run):
    """That a binary can run among any C++ or OpenMP library, or none."""

    def check(path):
        text = run("readelf", "--dynamic", "--version-info", path).stdout
        needed = set(re.findall(r"NEEDED.*\[([a-z_+]+)", text))
        assert "libc" in needed
        assert needed <= {"ld", "libc", "libm", "libdl", "libpthread", "librt", "libgcc_s"}
        assert all(int(major) <= 4 for major in re.findall(r"Name: GCC_(\d+)", text))

    return check


@pytest.fixture(scope="session")
def settings(build):
    """The build's CMake variables."""
    return dict(re.findall(r"^(\w+):\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.MULTILINE))


@pytest.fixture(scope="session")
def like_the_build(settings):
    """The variables with which another build finds the same objects in ccache."""
    return [f"{name}={settings[name]}" for name in ("CMAKE_CXX_COMPILER", "FUSEFFT_WARNINGS_AS_ERRORS")]


@pytest.fixture(scope="session")
def toolkit(settings):
    """The folder of the CUDA toolkit that the build uses."""
    if "CUDAToolkit_BIN_DIR" not in settings:
        pytest.skip("built without CUDA")
    return Path(settings["CUDAToolkit_BIN_DIR"]).parent


@pytest.fixture
def nvcc(settings, toolkit):
    if "CMAKE_CUDA_COMPILER" not in settings:
        pytest.skip("nvcc has no host compiler that it accepts")
    return toolkit / "bin/nvcc"


@pytest.fixture(scope="session")
def has_gpu(build, run):
    return "on the GPU by default" in run(build / "bin/fusefft", "doctor").stdout


@pytest.fixture
def drop_in(build):
    path = build / "lib/fusefft/libcufft.so.12"
    if not path.exists():
        pytest.skip("there is no GPU support in this build")
    return path


@pytest.fixture
def gpu(has_gpu):
    if not has_gpu:
        pytest.skip("there is no GPU")
