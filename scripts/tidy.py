"""tidy.py BUILD: runs clang-tidy on the sources that standard input lists, a folder at a time as the build does."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1].resolve()
HEADERS = [
    f"-I{ROOT / folder}" for folder in (".", "src", "include", "include/fusefft/cufft", "examples/filter", "tests")
]
AS_HEADER = ["-std=c++20", "-Wno-pragma-once-outside-header"]
# The analyser has a budget for each function, which it would otherwise spend inside the standard library.
OUR_CODE_ONLY = ["-Xclang", "-analyzer-config", "-Xclang", "c++-stdlib-inlining=false"]
# These look only at the file that they are given, so a file with anything for them is also checked alone.
OF_ONE_FILE = "-*,misc-unused-alias-decls,misc-unused-using-decls,readability-redundant-preprocessor"
FOR_THOSE = re.compile(r"^\s*(using [\w:]+;|namespace \w+ =|#if)", re.MULTILINE)
# Parsing these takes longer than checking most files does, so clang does it once.
COMMON = "algorithm chrono complex filesystem format functional map memory mutex random ranges thread gmock/gmock.h"
COMMON_FLAGS = ["-std=c++23", "-DNDEBUG"]


class Job(NamedTuple):
    file: Path
    sources: list[Path]
    flags: list[str]
    checks: str = ""


def precompile(build: Path) -> Path:
    header, common = build / "lint/common.hpp", build / "lint/common.pch"
    header.write_text("".join(f"#include <{name}>\n" for name in COMMON.split()))
    flags = [*COMMON_FLAGS, "-O2", "-DGTEST_HAS_PTHREAD=1", "-fpch-instantiate-templates"]
    subprocess.run(["clang++-22", *flags, header, "-o", common], check=True)
    return common


def jobs_of_the_build(build: Path, common: Path) -> Iterator[Job]:
    seen: set[Path] = set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        words = shlex.split(entry["command"])
        flags = words[1 : words.index("-o")]
        if set(COMMON_FLAGS) <= set(flags) and not any(flag.startswith("-m") for flag in flags):
            flags = [flag for flag in flags if not flag.startswith(("-O", "-f", "-pthread"))]
            flags += ["-O2", "-include-pch", str(common)]
        included = [Path(name) for name in re.findall(r'#include "(/.*)"', file.read_text())]
        is_unity = file.suffix == ".cxx"
        sources = included if is_unity else [file]
        if file.suffix == ".cu" or sources[0].is_relative_to(build) or not sources[0].is_relative_to(ROOT):
            continue
        if seen.issuperset(sources):
            continue
        seen.update(sources)
        if is_unity:
            # The static analyser enters included sources only from a file of such a name.
            text, file = file.read_text(), build / f"lint/UnifiedSource{len(seen)}.cpp"
            file.write_text(text)
            yield from (Job(each, [each], flags, OF_ONE_FILE) for each in sources if FOR_THOSE.search(each.read_text()))
        yield Job(file, sources, flags)


def other_jobs(build: Path, sources: set[Path]) -> Iterator[Job]:
    """For what NVRTC, nvcc or the tests compile."""
    cache = (build / "CMakeCache.txt").read_text()
    toolkit = Path(re.findall(r"CUDAToolkit_BIN_DIR:PATH=(.*)", cache)[0]).parent
    headers = [*HEADERS, f"-isystem{toolkit}/include", f"-isystem{toolkit}/include/cccl"]
    cuda = ["-xcuda", f"--cuda-path={toolkit}", "--cuda-gpu-arch=sm_90", "-Wno-unknown-cuda-version", *headers]
    for file in sources:
        yield Job(
            file,
            [file],
            [*cuda, "--cuda-host-only", "-std=c++17"] if file.suffix == ".cu" else ["-std=c++23", *headers],
        )
    for name in ("cluster", "chain", "general"):
        file = ROOT / f"src/kernels/{name}.hpp"
        yield Job(file, [file], ["-xc++", f"-I{ROOT}/tests/emulator", *headers, *AS_HEADER])
    # NVRTC takes every function for a device function.
    on_device = build / "lint/on_device.h"
    on_device.write_text("#pragma clang force_cuda_host_device begin\n")
    file = ROOT / "src/kernels/intrinsics.hpp"
    yield Job(file, [file], [*cuda, "--cuda-device-only", "-include", str(on_device), *AS_HEADER])


def passes(job: Job) -> bool:
    settings = ROOT / ".clang-tidy"
    # The analyser spends minutes on each file of tests, in the branches of GoogleTest's macros.
    checks = job.checks or ("-clang-analyzer-*" if job.sources[0].is_relative_to(ROOT / "tests") else "")
    command = ["clang-tidy-22", "--quiet", f"--config-file={settings}", f"--checks={checks}", str(job.file)]
    done = subprocess.run(
        [*command, "--", *job.flags, "-Wno-error", *OUR_CODE_ONLY], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    (build / "lint").mkdir(exist_ok=True)
    wanted = {ROOT / name for name in sys.stdin.read().splitlines()}
    jobs = list(jobs_of_the_build(build, precompile(build)))
    jobs += other_jobs(build, wanted.difference(*(job.sources for job in jobs)))
    jobs = [job for job in jobs if job.file.suffix == ".hpp" or wanted.intersection(job.sources)]
    jobs.sort(key=lambda job: -sum(file.stat().st_size for file in job.sources))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(passes, jobs)).count(False) > 0


if __name__ == "__main__":
    sys.exit(main())
