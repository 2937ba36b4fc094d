"""Runs the programs that tests/compilers/build.sh built."""

import shutil

import pytest

pytestmark = pytest.mark.usefixtures("gpu", "nvcc")

RIGHT = [
    *(f"one_file-{mode}-{library}" for mode in ("whole", "rdc") for library in ("shared", "static")),
    *(f"{program}-{mode}" for program in ("plain_caller", "one_library") for mode in ("whole", "rdc")),
    *("two_files-rdc", "mixed_files", "no_callback", "texture", "compute_75", "compute_80", "two_architectures"),
    "stranger-rdc",
]


@pytest.fixture(params=["nvcc", "clang-new", "clang-old"])
def folder(build, request):
    path = build / "compilers" / request.param
    if not (path / "built").exists():
        pytest.skip("clang 22 was not found: set FUSEFFT_CLANG when configuring")
    return path


@pytest.mark.parametrize("program", RIGHT)
def test_the_filter_is_right(folder, run, program):
    assert run(folder / program, FUSEFFT_LOG=1).stderr.count("fusefft: executed") == 3


@pytest.mark.parametrize("program", ["debug", "compute_80-rdc"])
def test_the_filter_is_right_with_other_flags_of_nvcc(build, run, program):
    assert "relative error" in run(build / "compilers/nvcc" / program).stdout


@pytest.mark.parametrize("program", ["two_files-whole", "two_libraries-whole", "two_libraries-rdc"])
def test_a_pointer_that_may_be_another_modules_is_refused(folder, run, program):
    done = run(folder / program, check=False)
    assert done.returncode == 1
    for words in ("status 16", "cuda_caller.cu", "multiply.cu", "-rdc=true", "-fgpu-rdc"):
        assert words in done.stderr


def test_a_pointer_that_may_be_from_a_file_without_our_headers_is_refused(folder, run):
    done = run(folder / "stranger", check=False)
    assert done.returncode == 1
    assert "lacks FuseFFT's cufftXt.h" in done.stderr


@pytest.mark.parametrize("mode", ["whole", "rdc"])
def test_so_is_one_from_a_plugin_that_was_loaded_first(folder, run, mode):
    done = run(folder / "load_in_turn", folder / f"libearly-{mode}.so", folder / f"libcaller-{mode}.so", check=False)
    assert done.returncode == 1
    assert "loaded before this library" in done.stderr


def test_the_callback_examples(build, run):
    assert "relative error" in run(build / "bin/filter_with_callback").stdout
    assert "relative error" in run(build / "bin/filter_with_lto_callback", build / "bin/multiply.fatbin").stdout


@pytest.mark.parametrize("library", ["shared", "static"])
def test_images_of_ones_have_only_dc(build, run, library):
    assert "all right" in run(build / f"compilers/nvcc/all_ones-{library}").stdout


@pytest.mark.skipif(not shutil.which("cuda-gdb"), reason="cuda-gdb is not installed")
@pytest.mark.parametrize("library", ["shared", "static"])
def test_no_cuda_call_fails_even_as_a_probe(build, run, library):
    program = build / f"compilers/nvcc/all_ones-{library}"
    text = run(
        "cuda-gdb", "--batch", "-ex", "set cuda api_failure stop", "-ex", "run", "-ex", "bt", program, check=False
    ).stdout
    assert "all right" in text
    assert "exited normally" in text
