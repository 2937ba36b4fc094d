"""Draws a results file of fusefft-bench: each row's speed-up over cuFFT, and each group's geometric mean."""

import argparse
import csv
import statistics
from pathlib import Path

import matplotlib.pyplot as plt


def read_speed_ups(path: Path) -> tuple[str, dict[str, list[float]]]:
    """Returns the line that names the hardware, and the speed-ups by group."""
    setting, *table = path.read_text(encoding="utf-8-sig").splitlines()
    groups: dict[str, list[float]] = {}
    for row in csv.DictReader(table, delimiter="\t"):
        groups.setdefault(row["group"], []).append(float(row["cufft_us"]) / float(row["fusefft_us"]))
    return setting.strip("# \t"), groups


def draw(setting: str, groups: dict[str, list[float]], path: Path) -> None:
    figure, axes = plt.subplots(figsize=(9, 4.2), layout="constrained")
    axes.axhline(1, color="0.3", linewidth=1)
    for place, speed_ups in enumerate(groups.values()):
        spread = [place + 0.6 * ((index + 0.5) / len(speed_ups) - 0.5) for index in range(len(speed_ups))]
        colours = ["tab:blue" if speed_up >= 1 else "tab:red" for speed_up in speed_ups]
        axes.scatter(spread, speed_ups, s=14, c=colours, zorder=3)
        axes.hlines(statistics.geometric_mean(speed_ups), place - 0.4, place + 0.4, color="black", linewidth=2)
    labels = [f"{name}\n{statistics.geometric_mean(speed_ups):.2f}" for name, speed_ups in groups.items()]
    axes.set_xticks(range(len(groups)), labels)
    axes.set_yscale("log")
    limits = axes.get_ylim()
    ticks = [0.25, 0.5, 0.8, 1, 1.5, 2, 3, 5, 10]
    axes.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.minorticks_off()
    axes.set(ylim=limits, ylabel="speed-up over cuFFT", xlabel="a dot is a shape; a bar is its group's geometric mean")
    axes.set_title(setting, fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="0.9")
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("speed-up.png"))
    arguments = parser.parse_args()
    try:
        setting, groups = read_speed_ups(arguments.results)
    except (OSError, KeyError, TypeError, ValueError) as error:
        parser.error(f"cannot read {arguments.results} as results of fusefft-bench: {error}")
    if not groups:
        parser.error(f"{arguments.results} has no rows")
    draw(setting, groups, arguments.output)


if __name__ == "__main__":
    main()
