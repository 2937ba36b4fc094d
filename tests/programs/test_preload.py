"""Programs that were built for NVIDIA's library, run on ours."""

import re
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest


def test_exports_cufft_and_nothing_else(drop_in, run):
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", drop_in).stdout.split()
    ours = [symbol for symbol in symbols if re.fullmatch(r"cufft\w+@@libcufft\.so\.12", symbol)]
    assert len(ours) == 58
    assert {symbol.split("@")[0] for symbol in set(symbols) - set(ours)} == {"libcufft.so.12", "fusefft_last_error"}


def test_needs_no_cuda_library_to_load(drop_in, run):
    header = run("readelf", "--dynamic", drop_in).stdout
    assert "soname: [libcufft.so.12]" in header
    assert not re.search(r"NEEDED.*\[lib(cu|nv)", header)


@pytest.mark.usefixtures("gpu")
def test_filter_example(build, drop_in, run):
    log = run(build / "bin/cufft_filter", LD_PRELOAD=drop_in, FUSEFFT_LOG=1).stderr
    assert log.count("fusefft: executed") == 2


@pytest.mark.usefixtures("gpu")
@pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")
def test_pytorch(drop_in, run):
    done = run(sys.executable, Path(__file__).with_name("torch_client.py"), LD_PRELOAD=drop_in, FUSEFFT_LOG=1)
    cases = done.stderr.split("case ")[1:]
    assert len(cases) == int(done.stdout)
    assert all("fusefft: executed" in case for case in cases)
