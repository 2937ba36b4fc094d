"""The wheel, installed in a clean virtual environment outside the checkout. FUSEFFT_WHEEL names one that is built."""

import os
import re
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def environment(run, like_the_build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    wheel = os.environ.get("FUSEFFT_WHEEL")
    if wheel is None:
        options = ["-Cbuild.verbose=true", *(f"-Ccmake.define.{each}" for each in like_the_build)]
        log = run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-v", *options, "-w", folder, ROOT)
        assert "-O3 -DNDEBUG" in log.stdout + log.stderr
        (wheel,) = folder.glob("*.whl")
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", f"{wheel}[cuda]", PYTHONPATH="")
    return folder


def test_the_readmes_example_needs_only_numpy(environment, run):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    assert run(environment / "bin/python", "-I", "-c", example).stdout.split() == ["440"]
    assert "scipy" not in run(environment / "bin/pip", "list", PYTHONPATH="").stdout
    assert next(environment.rglob("fusefft/py.typed")).with_name("_native.pyi").exists()


@pytest.mark.usefixtures("drop_in")
def test_the_command_preloads_the_drop_in_and_finds_nvidias_wheels(environment, run):
    program = "import ctypes; ctypes.CDLL('libcufft.so.12').fusefft_last_error; print('ours')"
    command = environment / "bin/fusefft"
    assert run(command, "run", "--", environment / "bin/python", "-I", "-c", program, PYTHONPATH="").stdout == "ours\n"
    report = run(command, "doctor", PYTHONPATH="", LD_LIBRARY_PATH="").stdout
    assert report.count("site-packages/nvidia/") == 2, report


def test_its_binaries_are_good_guests(environment, run, check_guest):
    package = next(environment.rglob("site-packages/fusefft"))
    (extension,) = package.glob("_native*.so")
    for binary in (extension, package / "bin/fusefft", *package.glob("lib/fusefft/*.so")):
        check_guest(binary)
    exports = run("nm", "--dynamic", "--defined-only", "--just-symbols", extension).stdout.split()
    assert exports == ["PyInit__native"]
