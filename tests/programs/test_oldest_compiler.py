"""All the C++ under the oldest GCC that is supported, whose command is in FUSEFFT_OLDEST_CXX."""

import json
import os
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

COMPILER = shlex.split(os.environ.get("FUSEFFT_OLDEST_CXX", ""))
# nanobind is not ours. test_install.py builds the library with that compiler, and the thread tests repeat its files.
ELSEWHERE = r"nanobind-static|fusefft_(cufft_)?objects[.]dir|fusefft-thread-tests[.]dir/Unity"


@pytest.mark.skipif(not COMPILER, reason="FUSEFFT_OLDEST_CXX is not set")
def test_it_takes_every_file_without_a_warning(build, run):
    assert run(*COMPILER, "-dumpversion").stdout.startswith("13")
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words, file = shlex.split(entry["command"]), Path(entry["file"])
        if file.suffix != ".cu" and not re.search(ELSEWHERE, entry["output"]):
            commands.setdefault(file.read_text(), [*words[1 : words.index("-o")], file])
    assert len(commands) > 20
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = pool.map(lambda words: run(*COMPILER, "-fsyntax-only", *words, check=False), commands.values())
        complaints = "".join(done.stderr for done in runs)
    assert not complaints, complaints
