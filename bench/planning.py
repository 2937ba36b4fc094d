"""Times planning and first runs beside cuFFT's, with empty caches. docs/performance.md has the method."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def varying_sizes(seed: int) -> dict[str, list[str]]:
    """Rows of shapes, as programs whose sizes vary would ask for them."""
    draw = random.Random(seed)
    return {
        "60 batch counts": [f"r2c f32 400 {count}" for count in draw.sample(range(500, 20000), 60)],
        "15 lengths": [f"r2c f32 {length} 8" for length in draw.sample(range(20000, 400001), 15)],
        "12 image sizes": [f"r2c f32 {draw.randint(200, 1200)}x{draw.randint(200, 1200)} 3" for _ in range(12)],
        "a long prime": ["c2c f32 10000019 1"],
        "200 lengths": [f"r2c f32 {length} 768" for length in draw.sample(range(8000, 15001), 200)],
    }


def rows_of(command: list[str | Path], cache: Path) -> list[list[str]]:
    """The folder is FuseFFT's cache, and the driver's, which cuFFT uses."""
    variables = {"FUSEFFT_CACHE_DIR": str(cache), "CUDA_CACHE_PATH": str(cache), "FUSEFFT_EFFORT": ""}
    text = subprocess.run(command, env=os.environ | variables, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [line.split("\t") for line in text.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="of the random sizes")
    parser.add_argument("--rows", type=argparse.FileType("w"), help="a file for every row")
    parser.add_argument("--torch", action="store_true", help="time PyTorch and the Python package instead of C")
    arguments = parser.parse_args()
    programs: dict[str, list[str | Path]] = {
        library: [arguments.build / "bin/fusefft-time-plans", library] for library in ("cufft", "fusefft")
    }
    if arguments.torch:
        client: list[str | Path] = [sys.executable, HERE / "first_calls.py"]
        programs = {
            "torch": [*client, "torch"],
            "fusefft run": [arguments.build / "bin/fusefft", "run", "--", *client, "torch"],
            "fusefft": [*client, "fusefft"],
        }

    def report(case: str, library: str, rows: list[list[str]], column: int = -2) -> None:
        times = [float(row[column]) for row in rows]
        figures = f"{statistics.median(times):>9.3f} {max(times):>9.2f} {sum(times):>9.1f}"
        print(f"{case:<28} {library:<12} {figures}", flush=True)
        for row in rows if arguments.rows else []:
            print(case, library, *row[:-2], row[column], sep="\t", file=arguments.rows)

    print(f"{'milliseconds':<41} {'median':>9} {'worst':>9} {'total':>9}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for library, program in [] if arguments.torch else programs.items():
            rows = rows_of([*program, HERE / "shapes.tsv"], folder / library)
            report("105 shapes", library, rows)
            report("the same planned again", library, rows, -1)
        cases = varying_sizes(arguments.seed)
        shapes = folder / "varying.tsv"
        shapes.write_text("".join(f"{i} {row} packed\n" for i, rows in enumerate(cases.values()) for row in rows))
        for library, program in programs.items():
            rows = rows_of([*program, shapes], folder / f"varying {library}")
            for number, case in enumerate(cases):
                report(case, library, [row for row in rows if row[0] == str(number)])


if __name__ == "__main__":
    main()
