"""Programs that were built for NVIDIA's library, run on ours."""

import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest


def test_exports_cufft_and_nothing_else(drop_in, run):
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", drop_in).stdout.split()
    ours = [symbol for symbol in symbols if re.fullmatch(r"cufft\w+@@libcufft\.so\.12", symbol)]
    assert len(ours) == 58
    assert {symbol.split("@")[0] for symbol in set(symbols) - set(ours)} == {
        "libcufft.so.12",
        "fusefft_last_error",
        "fusefft_add_file",
        "fusefft_remove_file",
    }


def test_the_archive_defines_cufft_and_nothing_else(drop_in, run):
    listing = run("nm", "--extern-only", "--defined-only", "--just-symbols", drop_in.with_name("libcufft_static.a"))
    others = {name for name in listing.stdout.split() if not re.fullmatch(r"cufft\w+", name)}
    assert others == {"fusefft_last_error", "fusefft_add_file", "fusefft_remove_file"}


def test_the_cpp_library_exports_only_its_namespace(build, run):
    listing = run("nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", build / "lib/libfusefft.so")
    names = listing.stdout.splitlines()
    assert "typeinfo for fusefft::Error" in names
    assert [name for name in names if not re.match(r"([a-z ]+ for )?fusefft::", name)] == []


def test_the_drop_in_and_the_command_need_only_the_c_library(build, drop_in, check_guest):
    check_guest(drop_in)
    check_guest(build / "bin/fusefft")


def test_needs_no_cuda_library_to_load(drop_in, run):
    header = run("readelf", "--dynamic", drop_in).stdout
    assert "soname: [libcufft.so.12]" in header
    assert not re.search(r"NEEDED.*\[lib(cu|nv)", header)


@pytest.mark.usefixtures("drop_in")
@pytest.mark.parametrize("folder", ["plain", "with a space"])
def test_run_loads_the_drop_in_and_no_other_cufft(build, run, tmp_path, folder):
    shutil.copytree(build / "lib/fusefft", tmp_path / folder / "lib/fusefft", symlinks=True)
    (tmp_path / folder / "bin").mkdir()
    command = shutil.copy(build / "bin/fusefft", tmp_path / folder / "bin")
    script = "import ctypes; ctypes.CDLL('libcufft.so.12'); print(open('/proc/self/maps').read())"
    maps = run(command, "run", "--", sys.executable, "-c", script).stdout
    assert set(re.findall(r"/.*libcufft.*", maps)) == {str(tmp_path / folder / "lib/fusefft/libcufft.so.12")}


@pytest.mark.usefixtures("drop_in")
def test_run_passes_on_the_words_and_the_status(build, run):
    words = ["--help", "[a,b]", "", "--", "doctor", "$HOME; *"]
    done = run(build / "bin/fusefft", "run", "--", "sh", "-c", 'printf "%s\\n" "$@"; exit 3', "sh", *words, check=False)
    assert (done.returncode, done.stdout.splitlines()) == (3, words)
    done = run(build / "bin/fusefft", "run", "--", "no-such-program", check=False)
    assert done.returncode == 127
    assert "cannot run no-such-program" in done.stderr


@pytest.mark.usefixtures("gpu", "nvcc")
def test_filter_example(build, run):
    log = run(build / "bin/fusefft", "run", "--", build / "bin/filter_with_kernel", FUSEFFT_LOG=1).stderr
    assert log.count("fusefft: executed") == 3


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize(
    ("framework", "allocator"),
    [("torch", "native"), ("torch", "cudaMallocAsync"), ("cupy", "native"), ("jax", "native")],
)
def test_framework(build, run, framework, allocator):
    if not find_spec(framework):
        pytest.skip(f"{framework} is not installed")
    client = [sys.executable, Path(__file__).with_name("framework_client.py"), framework]
    settings = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", "PYTORCH_CUDA_ALLOC_CONF": f"backend:{allocator}"}
    done = run(build / "bin/fusefft", "run", "--", *client, FUSEFFT_LOG=1, **settings)
    assert "all right" in done.stdout
    cases = done.stderr.split("case ")[1:]
    assert len(cases) > 84
    assert [case for case in cases if "fusefft: executed" not in case] == []
