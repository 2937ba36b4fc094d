import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def prefix(build, run, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", build, "--prefix", prefix)
    return prefix


@pytest.mark.parametrize("library", ["libfusefft.so", "libfusefft.a"])
def test_a_program_builds_with_the_installed_library(prefix, run, tmp_path, library):
    source = ROOT / "examples/first_transform.cpp"
    run("c++", "-std=c++20", "-I", prefix / "include", source, prefix / "lib" / library, "-o", tmp_path / "first")
    assert "440 Hz" in run(tmp_path / "first", LD_LIBRARY_PATH=prefix / "lib").stdout


def test_the_installed_command_runs(prefix, run):
    assert "trips to memory: 1" in run(prefix / "bin/fusefft", "explain", 64, "--gpu", "H100").stdout


@pytest.mark.usefixtures("drop_in")
def test_the_drop_in_shadows_nothing(prefix):
    assert (prefix / "lib/fusefft/libcufft.so.12").exists()
    assert not list((prefix / "lib").glob("libcufft*"))


def test_builds_without_cuda(run, tmp_path):
    options = ["-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON", "-DFUSEFFT_BUILD_TESTS=OFF", "-DCMAKE_BUILD_TYPE=None"]
    run("cmake", "-S", ROOT, "-B", tmp_path, *options)
    run("cmake", "--build", tmp_path, "--parallel", os.cpu_count())
    text = run(tmp_path / "bin/fusefft", "doctor").stdout
    assert "built without CUDA" in text
    assert "on the CPU by default" in text
