"""`fusefft cache`, and what needs no compiler."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.usefixtures("drop_in")


@pytest.fixture
def cache(build, run, tmp_path):
    def cache(*words, **variables):
        return run(
            build / "bin/fusefft",
            "cache",
            *words,
            **{"FUSEFFT_CACHE_DIR": tmp_path / "cache", "FUSEFFT_LOG": 1} | variables,
        )

    return cache


@pytest.fixture
def shapes(tmp_path):
    path = tmp_path / "shapes.tsv"
    path.write_text("mine\tc2c\tf32\t6\t100\tpacked\nmine\tr2c\tf64\t10\t100\tpacked\n")
    return path


def entries(done):
    return int(re.search(r"(\d+) entries", done.stdout)[1])


def test_sixteen_processes_warm_one_cache(cache, shapes):
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda _: cache("warm", shapes, "--gpu", "T4"), range(16)))
    again = cache("warm", shapes, "--gpu", "T4")
    assert "compiled" not in again.stderr
    assert entries(cache("clear")) == 0
    alone = cache("warm", shapes, "--gpu", "T4")
    assert "compiled" in alone.stderr
    assert entries(again) == entries(alone) == entries(cache("info")) > 2


def test_damaged_entries_cost_only_time(cache, shapes, tmp_path):
    first = cache("warm", shapes, "--gpu", "T4")
    for entry in (tmp_path / "cache").rglob("*.fusefft-kernel"):
        entry.write_bytes(entry.read_bytes()[:-9])
    assert cache("warm", shapes, "--gpu", "T4").stderr.count("compiled") == first.stderr.count("compiled")
    assert "compiled" not in cache("warm", shapes, "--gpu", "T4").stderr


def test_entries_that_the_group_still_cannot_reach_are_used(cache, run, shapes, tmp_path):
    cache("warm", shapes, "--gpu", "T4")
    run("chmod", "-R", "g+rw", tmp_path / "cache")
    assert "compiled" not in cache("warm", shapes, "--gpu", "T4").stderr


def test_entries_that_others_can_change_are_reported(build, cache, run, shapes, tmp_path):
    def report():
        return run(build / "bin/fusefft", "doctor", FUSEFFT_CACHE_DIR=tmp_path / "cache").stdout

    count = entries(cache("warm", shapes, "--gpu", "T4"))
    run("chmod", "-R", "g+rwX", tmp_path / "cache")
    assert re.search(rf"missing +kernel cache: {count} entries .* chmod -R go-w", report().replace("`", ""))
    log = cache("warm", shapes, "--gpu", "T4").stderr
    assert "another user could have changed" in log
    assert "compiled" in log
    assert re.search("found +kernel cache", report())


def test_a_label_may_have_any_words_and_a_line_any_ending(cache, shapes):
    shapes.write_bytes(b"\xef\xbb\xbfLabel\tKind\r\nmy own\tc2c\tf32\t6\t100\tpacked\rand this r2c f64 10 100 packed")
    warmed = entries(cache("warm", shapes, "--gpu", "T4"))
    shapes.write_text("a c2c f32 6 100 packed\nb r2c f64 10 100 packed\n")
    again = cache("warm", shapes, "--gpu", "T4")
    assert (entries(again), "compiled" in again.stderr) == (warmed, False)


def test_what_cannot_be_warmed_is_named(cache, shapes):
    for words, variables in (
        ("Set FUSEFFT_CACHE_DIR", {"FUSEFFT_CACHE_DIR": "/proc/none"}),
        ("cannot load NVRTC", {"FUSEFFT_NVRTC": "/none"}),
    ):
        done = cache("warm", shapes, "--gpu", "T4", check=False, **variables)
        assert done.returncode == 1
        assert words in done.stderr
    shapes.write_text("mine c2c f32 eight 1 packed")
    assert "line 1" in cache("warm", shapes, "--gpu", "T4", check=False).stderr


def test_warming_fails_if_the_kernels_cannot_be_written(build, run, shapes, tmp_path):
    command = [build / "bin/fusefft", "cache", "warm", shapes, "--gpu", "T4"]
    done = run("prlimit", "--fsize=512", *command, check=False, FUSEFFT_CACHE_DIR=tmp_path / "cache")
    assert done.returncode == 1
    assert "cannot write a kernel" in done.stderr


def test_without_nvrtc_or_a_home_plans_are_quick_and_say_why(build, run, has_gpu):
    driver = {} if has_gpu else {"LD_LIBRARY_PATH": build / "tests/mock_driver"}
    bare = {"FUSEFFT_NVRTC": "/none", "FUSEFFT_LOG": 1, "HOME": "", "XDG_CACHE_HOME": "", "FUSEFFT_CACHE_DIR": ""}
    done = run(build / "bin/fusefft", "explain", 1000003, **bare, **driver)
    assert "in a general kernel" in done.stdout
    assert "quick effort" in done.stderr
    assert "cannot load NVRTC" in done.stderr


@pytest.mark.usefixtures("gpu")
def test_the_static_example_runs_without_nvrtc(build, run):
    done = run(build / "bin/filter_with_static_callback", FUSEFFT_NVRTC="/none", FUSEFFT_LOG=1)
    assert "relative error" in done.stdout
    assert "in a general kernel" in done.stderr
