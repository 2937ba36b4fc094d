"""FUSEFFT_REQUIRE_GPU, with every GPU hidden."""

import sys
from pathlib import Path

import pytest


@pytest.mark.usefixtures("drop_in")
@pytest.mark.parametrize("kind", ["fixture", "target", "pytest"])
def test_a_missing_gpu_is_a_skip_unless_one_is_required(build, run, kind):
    command = {
        "fixture": [build / "bin/fusefft-cuda-tests", "--gtest_filter=Execute.TheDefaultDeviceIsTheGpu"],
        "target": [build / "bin/fusefft-cuda-tests", "--gtest_filter=*SubnormalPowersAddUp/whole"],
        "pytest": [
            sys.executable,
            "-m",
            "pytest",
            f"{Path(__file__).with_name('test_preload.py')}::test_filter_example",
        ],
    }[kind]
    assert "skipped" in run(*command, CUDA_VISIBLE_DEVICES="", FUSEFFT_REQUIRE_GPU=0).stdout.lower()
    done = run(*command, check=False, CUDA_VISIBLE_DEVICES="", FUSEFFT_REQUIRE_GPU=1)
    assert done.returncode == 1
    assert "FUSEFFT_REQUIRE_GPU is 1" in done.stdout
