import os
import platform
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def prefix(build, run, tmp_path_factory):
    """CPack's tarball, unpacked and moved."""
    folder = tmp_path_factory.mktemp("install")
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", folder / "packed")
    run("tar", "-xf", *(folder / "packed").glob("fusefft-*.tar.gz"), "-C", folder)
    shutil.rmtree(folder / "packed")
    (unpacked,) = folder.iterdir()
    return unpacked.rename(folder / "prefix")


@pytest.fixture
def project(tmp_path):
    folder = shutil.copytree(ROOT / "tests/package", tmp_path / "project")
    shutil.copy(ROOT / "examples/first_transform.cpp", folder)
    return folder


@pytest.fixture
def check_user(run, has_gpu):
    def check(program, **variables):
        done = run(program, check=False, **variables)
        assert done.returncode == (0 if has_gpu else 77), done.stdout + done.stderr
        assert "C++ 201103" in done.stdout

    return check


def test_a_program_builds_with_the_installed_archive(prefix, run, tmp_path):
    source = ROOT / "examples/first_transform.cpp"
    archive = prefix / "lib/libfusefft.a"
    run("c++", "-std=c++17", "-I", prefix / "include", source, archive, "-o", tmp_path / "first")
    assert "440 Hz" in run(tmp_path / "first").stdout


@pytest.mark.usefixtures("drop_in")
@pytest.mark.parametrize("way", ["find_package", "add_subdirectory"])
def test_a_cmake_project_of_plain_cpp_links_each_target(prefix, project, run, check_user, toolkit, way):
    where = f"-DCMAKE_PREFIX_PATH={prefix}" if way == "find_package" else f"-DFUSEFFT_SOURCE={ROOT}"
    # The build from source doubles as one with the oldest compiler, where that is named.
    compiler = {"CXX": os.environ.get("FUSEFFT_OLDEST_CXX", "c++")} if way == "add_subdirectory" else {}
    options = [
        where,
        f"-DCUDAToolkit_ROOT={toolkit}",
        f"-DFUSEFFT_WARNINGS_AS_ERRORS={'FUSEFFT_OLDEST_CXX' in os.environ}",
    ]
    run("cmake", "-S", project, "-B", project / "build", *options, **compiler)
    run("cmake", "--build", project / "build", "--parallel", os.cpu_count())
    check_user(project / "build/static_user")
    check_user(project / "build/shared_user")
    assert "440 Hz" in run(project / "build/native_user").stdout
    assert "libcu" not in run("readelf", "--dynamic", project / "build/static_user").stdout
    assert way == "add_subdirectory" or (project / "build/static_user").stat().st_size < 20e6


@pytest.mark.usefixtures("drop_in")
def test_pkg_config_gives_all_that_a_program_needs(prefix, project, run, check_user, nvcc):
    def flags(package):
        return run("pkg-config", "--cflags", "--libs", package, PKG_CONFIG_PATH=prefix / "lib/pkgconfig").stdout.split()

    run("c++", "-std=c++17", project / "first_transform.cpp", *flags("fusefft"), "-o", project / "native")
    assert "440 Hz" in run(project / "native", LD_LIBRARY_PATH=prefix / "lib").stdout
    run(nvcc, "-std=c++11", project / "user.cpp", *flags("fusefft-cufft"), "-o", project / "user")
    check_user(project / "user", LD_LIBRARY_PATH=prefix / "lib/fusefft")


def test_the_installed_command_runs(prefix, run):
    assert "trips to memory: 1" in run(prefix / "bin/fusefft", "explain", 64, "--gpu", "H100").stdout


@pytest.mark.usefixtures("drop_in")
def test_the_drop_in_shadows_nothing(prefix):
    assert (prefix / "lib/fusefft/libcufft.so.12").exists()
    assert not list((prefix / "lib").glob("libcufft*"))


def test_builds_without_cuda_mpi_or_libsndfile(run, like_the_build, tmp_path):
    options = ["-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON", "-DFUSEFFT_BUILD_TESTS=OFF", "-GNinja"]
    options += [f"-D{each}" for each in like_the_build]
    # FindMPI then fails as it does where none is installed, which still defines its targets.
    options += ["-DMPI_SKIP_GUESSING=ON", "-DMPI_CXX_COMPILER=/bin/false", "-DFUSEFFT_SNDFILE_HEADERS=OFF"]
    run("cmake", "-S", ROOT, "-B", tmp_path, "-Werror=dev", "-Werror=deprecated", *options)
    run("cmake", "--build", tmp_path, "--parallel", os.cpu_count())
    text = run(tmp_path / "bin/fusefft", "doctor").stdout
    assert "built without CUDA" in text
    assert "on the CPU by default" in text
    assert not list(tmp_path.rglob("libfusefft_mpi*"))
    assert "libsndfile" in run(tmp_path / "bin/fusefft", "spectrogram", "a.wav", "-o", "a.png", check=False).stderr


@pytest.mark.parametrize("name", ["avx2", "avx512"])
def test_no_function_for_a_newer_processor_can_stand_in_for_a_common_one(prefix, run, name):
    symbols = run("nm", "--print-file-name", "--extern-only", "--defined-only", prefix / "lib/libfusefft.a").stdout
    kinds = [line.split()[-2] for line in symbols.splitlines() if f":{name}.cpp.o:" in line]
    assert kinds == (["D"] if platform.machine() == "x86_64" else [])


@pytest.mark.usefixtures("drop_in")
def test_a_c_program_links_the_static_drop_in_without_a_cpp_library(prefix, run, toolkit, tmp_path):
    (tmp_path / "user.c").write_text(
        "#include <cufft.h>\n#include <stdio.h>\n"
        'int main(void) { printf("%d %s", cufftDestroy(7), fusefft_last_error()); }\n'
    )
    headers = ["-I", prefix / "include/fusefft/cufft", "-I", toolkit / "include"]
    run("cc", *headers, tmp_path / "user.c", prefix / "lib/fusefft/libcufft_static.a", "-lm", "-o", tmp_path / "user")
    assert run(tmp_path / "user").stdout.startswith("1 cufftDestroy: handle 7 was never created")
