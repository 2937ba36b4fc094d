"""How scripts/setup and scripts/test configure, on machines that lack one thing or another."""

import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def commands(tmp_path):
    """Puts a script first on the path."""

    def add(name, text):
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
        return f"{tmp_path}:{os.environ['PATH']}"

    return add


@pytest.mark.skipif(not shutil.which("dpkg"), reason="the scripts are for Debian and Ubuntu")
@pytest.mark.usefixtures("drop_in")
def test_a_gpu_without_a_toolkit_or_a_recent_cmake_gets_them_from_wheels(run, commands, toolkit, tmp_path):
    checkout = shutil.copytree(ROOT, tmp_path / "checkout", ignore=shutil.ignore_patterns("build*", ".*"))
    commands("cmake", "echo cmake version 3.25.1")
    path = commands("nvidia-smi", "echo GPU 0")
    folders = {Path(folder) for folder in path.split(":") if (Path(folder) / "nvcc").exists()}
    hidden = ";".join(
        map(str, {*folders, toolkit / "bin", "/usr/local/cuda/bin", *Path("/usr/local").glob("cuda*/bin")})
    )
    script = f"source {checkout}/scripts/common.sh; configure product '-DCMAKE_IGNORE_PATH={hidden}'"
    log = run("bash", "-c", script, PATH=path, CXX=shutil.which("c++")).stdout
    assert "building for the CPU only" in log
    assert "building for the GPU with the headers of CUDA 13.0" in log
    cache = (checkout / "build/CMakeCache.txt").read_text()
    assert f"CUDA_nvrtc_LIBRARY:FILEPATH={checkout}/build/tools/" in cache
    assert f"CMAKE_COMMAND:INTERNAL={checkout}/build/tools/" in cache


@pytest.mark.usefixtures("drop_in")
def test_an_nvcc_that_refuses_the_host_compiler_costs_only_the_programs_that_need_it(run, commands, toolkit, tmp_path):
    commands(
        "nvcc", f'case "$*" in *.cu*) echo unsupported GNU version >&2; exit 1;; esac; exec {toolkit}/bin/nvcc "$@"'
    )
    options = [f"-DCUDAToolkit_NVCC_EXECUTABLE={tmp_path}/nvcc", f"-DPython_EXECUTABLE={sys.executable}"]
    log = run("cmake", "-S", ROOT, "-B", tmp_path / "build", "-G", "Ninja", *options).stdout
    assert "building for the GPU" in log
    assert "leaving out the programs that need nvcc" in log
    targets = (tmp_path / "build/build.ninja").read_text()
    assert "fusefft-cuda-tests" in targets
    assert ".cu.o" not in targets
