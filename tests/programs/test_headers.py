"""Our headers as users compile them, and those of cuFFT beside NVIDIA's."""

import re
from pathlib import Path

import pytest

HEADERS = Path(__file__).parents[2] / "include/fusefft/cufft"
NAMES = ["cufft.h", "cufftXt.h", "cudalibxt.h"]


@pytest.fixture
def nvidias(drop_in, toolkit):
    return toolkit / "include"


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("language", [("c", "c99"), ("c++", "c++11"), ("c++", "c++23")])
def test_each_is_valid_alone(run, nvidias, tmp_path, name, language):
    (tmp_path / "user").write_text(f"#include <{name}>\n")
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", f"-std={language[1]}"]
    assert not run("cc", *strict, "-I", HEADERS, "-isystem", nvidias, "-x", language[0], tmp_path / "user").stderr


def test_they_may_be_included_within_extern_c(run, nvcc, tmp_path):
    (tmp_path / "user.cu").write_text('extern "C" {\n#include <cufftXt.h>\n}\nint main() {}\n')
    run(nvcc, "-Werror", "all-warnings", "-I", HEADERS, tmp_path / "user.cu", "-o", tmp_path / "user")
    assert run(tmp_path / "user").returncode == 0  # with no library to register with


def test_every_name_has_the_value_or_type_that_nvidia_gives_it(run, nvidias, tmp_path):
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", "".join((nvidias / name).read_text() for name in NAMES), flags=re.S)
    constants = sorted(set(re.findall(r"\b(?:CUFFT|NVFFT|LIB|MAX|CUDA_XT)_\w+", text)))
    functions = sorted(set(re.findall(r"CUFFTAPI\s+(cufft\w+)", text)))
    types = sorted(
        set(re.findall(r"\b(?:cufft|cudaLibXt|cudaXt|libFormat)\w*", text)) - {*functions, "cufft", "cufftXt"}
    )
    fields = [
        (kind, field)
        for kind, body in re.findall(r"struct\s+(\w+)\s*{(.*?)}", text, re.S)
        for field in re.findall(r"(\w+)(?:\[\w+\])?;", body)
    ]
    types = [name for name in types if name not in {field for _, field in fields}]
    assert len(functions) == 56
    lines = [f"long({name})" for name in constants] + [f"typeid({name}).name()" for name in functions + types]
    lines += [f"sizeof({name})" for name in types] + [f"offsetof({kind}, {field})" for kind, field in fields]
    body = "".join(f'std::cout << "{line} " << {line} << "\\n";\n' for line in lines)
    (tmp_path / "names.cpp").write_text(f"#include <cufftXt.h>\n#include <iostream>\nint main() {{\n{body}}}\n")

    def listing(*flags):
        run("c++", *flags, "-I", nvidias, tmp_path / "names.cpp", "-o", tmp_path / "names")
        return run(tmp_path / "names").stdout.splitlines()

    assert listing("-I", HEADERS) == listing()


def test_the_cpp_interface_is_cpp17_under_nvcc(build, run, nvcc, tmp_path):
    source = Path(__file__).parents[1] / "package/cpp17_user.cu"
    strict = ["-std=c++17", "-Werror", "all-warnings", "-Xcompiler", "-Wall,-Wextra,-Werror"]
    run(nvcc, *strict, "-I", HEADERS.parents[1], "-c", source, "-o", tmp_path / "user.o")
    run("c++", tmp_path / "user.o", build / "lib/libfusefft.a", "-o", tmp_path / "user", *runtime_of(nvcc))
    assert run(tmp_path / "user").stdout == "8 2\n"


def runtime_of(nvcc):
    return [f"-L{nvcc.parents[1] / folder}" for folder in ("lib64", "lib")] + ["-lcudart_static"]
