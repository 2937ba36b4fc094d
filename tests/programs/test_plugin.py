"""Planning from a static constructor of a library that is being opened, as Python extensions do."""

import sys
from pathlib import Path

SOURCE = """
#include <chrono>
#include "support/parallel.hpp"
static const std::function<int()> job = [] {
  std::this_thread::sleep_for(std::chrono::milliseconds(50));  // so that helpers have time to take one
  return dlopen("libm.so.6", RTLD_NOW) != nullptr ? 1 : 0;
};
static const std::vector<int> results = fusefft::in_parallel(std::vector(3, job));
extern "C" int opened() { return results[0] + results[1] + results[2]; }
"""


def test_jobs_that_need_the_loader_finish_while_it_is_locked(run, tmp_path):
    (tmp_path / "plugin.cpp").write_text(SOURCE)
    headers = Path(__file__).parents[2] / "src"
    run("c++", "-std=c++23", "-shared", "-fPIC", "-I", headers, tmp_path / "plugin.cpp", "-o", tmp_path / "plugin.so")
    script = "import ctypes, sys; print(ctypes.CDLL(sys.argv[1]).opened())"
    assert run("timeout", 30, sys.executable, "-c", script, tmp_path / "plugin.so").stdout == "3\n"
