"""FUSEFFT_REQUIRE_GPU=1 fails the tests that find no GPU, so that a broken driver cannot pass for a good run."""

import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("FUSEFFT_REQUIRE_GPU") == "1" and "there is no GPU" in str(report.longrepr):
        report.outcome, report.longrepr = "failed", "there is no GPU, and FUSEFFT_REQUIRE_GPU is 1"
    return report
