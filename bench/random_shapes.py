"""Prints random shapes of every benchmark group, for fusefft-bench and fusefft-tune."""

import argparse
import math
import random
from collections.abc import Callable
from typing import NamedTuple

BATCH_BYTES = 512 << 20
REAL_BYTES = {"f16": 2, "f32": 4, "f64": 8}


class Shape(NamedTuple):
    kind: str
    lengths: list[int]
    precision: str = "f32"
    layout: str = "packed"


def is_smooth(length: int) -> bool:
    for prime in (2, 3, 5, 7):
        while length % prime == 0:
            length //= prime
    return length == 1


def is_prime(length: int) -> bool:
    return all(length % factor for factor in range(2, math.isqrt(length) + 1))


def length_between(least: int, most: int, suits: Callable[[int], bool] = is_smooth) -> int:
    """The first that suits, from a start that is uniform in the logarithm."""
    length = round(least * math.pow(most / least, random.random()))
    while not suits(length):
        length += 1
    return length


def any_kind() -> str:
    return random.choice(["c2c", "c2c", "r2c", "c2r"])


def box(rank: int, least: int, most: int) -> Shape:
    side = length_between(least, most)
    return Shape(any_kind(), [length_between(side * 2 // 3, side * 3 // 2) for _ in range(rank)])


def half() -> Shape:
    exponents = random.choice([[random.randint(4, 20)], [random.randint(4, 10), random.randint(4, 10)]])
    return Shape("c2c", [1 << exponent for exponent in exponents], "f16")


def double() -> Shape:
    return GROUPS[random.choice(["smooth", "prime", "long", "real", "2d", "3d"])]()._replace(precision="f64")


def small() -> Shape:
    return random.choice([Shape(any_kind(), [length_between(32, 1 << 20)]), box(2, 32, 768), box(3, 16, 96)])


GROUPS: dict[str, Callable[[], Shape]] = {
    "pow2": lambda: Shape("c2c", [1 << random.randint(3, 14)]),
    "smooth": lambda: Shape("c2c", [length_between(20, 16000)]),
    "prime": lambda: Shape("c2c", [length_between(17, 1000000, is_prime)]),
    "long": lambda: Shape("c2c", [length_between(20000, 30000000)]),
    "real": lambda: Shape(random.choice(["r2c", "c2r"]), [length_between(100, 2000000)]),
    "2d": lambda: box(2, 24, 3500),
    "3d": lambda: box(3, 20, 230),
    "double": double,
    "half": half,
    "strided": lambda: Shape("c2c", [length_between(16, 8000)], layout="columns"),
    "latency": small,
}


def row(group: str) -> str:
    shape = GROUPS[group]()
    entry_bytes = math.prod(shape.lengths) * REAL_BYTES[shape.precision] * (2 if shape.kind == "c2c" else 1)
    batch = 1 if group == "latency" else max(1, BATCH_BYTES // entry_bytes)
    return "\t".join([group, shape.kind, shape.precision, "x".join(map(str, shape.lengths)), str(batch), shape.layout])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    random.seed(arguments.seed)
    names = list(GROUPS)
    for index in sorted(index % len(names) for index in range(arguments.count)):
        print(row(names[index]))


if __name__ == "__main__":
    main()
