"""Times both kinds of callback on FuseFFT and on cuFFT. Needs nvcc, and a toolkit with libcufft_static.a."""

import argparse
import math
import os
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent


def build(folder: Path, libraries: Path) -> None:
    program = ["-O2", "-arch=native", str(HERE / "time_callbacks.cu")]
    fatbin = ["-dc", "-fatbin", "-gencode", "arch=compute_75,code=lto_75", str(HERE / "functions.cu")]
    recipes = {
        "cufft-static": [*program, "-rdc=true", "-lcufft_static", "-lculibos"],
        "cufft": [*program, "-lcufft"],
        "fusefft": [
            *program,
            "-I",
            str(HERE.parents[1] / "include/fusefft/cufft"),
            str(libraries / "libcufft_static.a"),
        ],
        "load": [*fatbin, "-DWITHOUT_STORE"],
        "store": [*fatbin, "-DWITHOUT_LOAD"],
    }
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: subprocess.run(["nvcc", *recipes[name], "-o", folder / name], check=True), recipes))


def rows_of(*command: Path) -> list[list[float]]:
    tuned = os.environ | {"FUSEFFT_EFFORT": "tuned"}
    text = subprocess.run(command, env=tuned, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [[float(word) for word in line.split()] for line in text.splitlines()]


def report(kind: str, theirs: list[list[float]], ours: list[list[float]]) -> None:
    print(f"{kind:<12}{'cuFFT us':>10}{'FuseFFT us':>12}{'speed-up':>10}")
    speed_ups = []
    for (length, their_time, their_sum), (_, our_time, our_sum) in zip(theirs, ours, strict=True):
        if not math.isclose(their_sum, our_sum, rel_tol=2e-6):
            raise SystemExit(f"at length {length:.0f} the checksums differ: {their_sum} and {our_sum}")
        speed_ups.append(their_time / our_time)
        print(f"{length:<12.0f}{their_time:>10.0f}{our_time:>12.0f}{speed_ups[-1]:>10.2f}")
    print(f"{'geometric mean':<34}{statistics.geometric_mean(speed_ups):>10.2f}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="FuseFFT's build folder")
    libraries = parser.parse_args().build.resolve() / "lib/fusefft"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        build(folder, libraries)
        fatbins = (folder / "load", folder / "store")
        report("LTO-IR", rows_of(folder / "cufft", *fatbins), rows_of(folder / "fusefft", *fatbins))
        report("pointers", rows_of(folder / "cufft-static"), rows_of(folder / "fusefft"))


if __name__ == "__main__":
    main()
