"""Draws the output of fusefft-sweep: the error of complex transforms against their length."""

import argparse
import collections
from pathlib import Path

import matplotlib.pyplot as plt

NAMES = {"cufft": "cuFFT", "quick": "FuseFFT, GPU", "cpu": "FuseFFT, CPU"}
EPSILONS = {"f32": 2.0**-23, "f64": 2.0**-52}

Points = dict[tuple[str, str], list[tuple[int, float, float]]]


def read_points(path: Path) -> Points:
    """By precision and contestant: the length, and then the error and its bound in epsilons."""
    points: Points = collections.defaultdict(list)
    for line in filter(None, path.read_text(encoding="utf-8-sig").splitlines()):
        contestant, kind, precision, length, error, bound = line.split()
        if kind == "c2c":
            epsilon = EPSILONS[precision]
            points[precision, contestant].append((int(length), float(error) / epsilon, float(bound) / epsilon))
    return points


def draw(points: Points, path: Path) -> None:
    figure, grid = plt.subplots(2, len(NAMES), figsize=(10, 4.8), sharex=True, sharey="row", layout="constrained")
    for row, precision in zip(grid, EPSILONS, strict=True):
        row[0].set_ylabel(f"{precision} error, in epsilons")
        for axes, (contestant, name) in zip(row, NAMES.items(), strict=True):
            rows = points[precision, contestant]
            lengths, errors, bounds = ([each[column] for each in rows] for column in range(3))
            axes.scatter(lengths, bounds, s=1, color="0.75", linewidths=0)
            axes.scatter(lengths, errors, s=2, color="tab:green" if contestant == "cufft" else "tab:blue", linewidths=0)
            axes.set_title(f"{name}: worst {max(errors, default=0):.1f}", fontsize=10)
            axes.set_xscale("log")
            axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("length; our bound is in grey", fontsize=10)
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sweep", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("accuracy.png"))
    arguments = parser.parse_args()
    try:
        points = read_points(arguments.sweep)
    except (OSError, KeyError, ValueError) as error:
        parser.error(f"cannot read {arguments.sweep} as the output of fusefft-sweep: {error}")
    if not points:
        parser.error(f"{arguments.sweep} has no complex transforms")
    draw(points, arguments.output)


if __name__ == "__main__":
    main()
