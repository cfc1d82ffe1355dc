"""Times every pairing, extractor, reader and command on tables of every shape, through the command line.

They are listed by their gap: their time over that of reading the table plus what their arithmetic needs.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

from benchmarks import needs
from benchmarks.formats import in_other_formats, unpacked_bytes
from benchmarks.machine import CORES, PARE
from benchmarks.process import OUT, REFUSED, TIMED_OUT, Usage, described, experiment, run, use
from benchmarks.shapes import SHAPES, Shape

OVERHEAD = 0.03  # seconds that no run is held to account for


@dataclass(frozen=True)
class Entry:
    what: str
    need: float  # seconds, on all cores
    usage: Usage

    @property
    def gap(self) -> float:
        return self.usage.seconds / self.need

    def __str__(self) -> str:
        over = ">" if self.usage.status in TIMED_OUT else " "
        used = f"{over}{self.gap:5.1f}× {self.usage.seconds:6.2f} s {self.usage.megabytes:6.0f} MB"
        return f"{used} {self.need:7.2f} s  {self.what}"


def registered(*kinds: str) -> list[str]:
    lines = map(str.split, subprocess.check_output([PARE, "list"], text=True).splitlines())
    return [words[1] for words in lines if words and words[0] in kinds]


def pairings(shape: Shape) -> Iterator[Callable[[Shape], needs.Pairing]]:
    """Those that pare accepts on a small table of the same kind, to be sized for any other."""
    sample = replace(shape, rows=200, features=30)

    def accepted(method: dict[str, object]) -> bool:
        return use("check", experiment(sample, method | {"features": {"max": 2}})).status != REFUSED

    for strategy in registered("strategy"):
        scorers = registered("filter", "model")
        fitting = [name for name in scorers if accepted({"strategy": strategy, "scorer": name})]
        for scorer in fitting or [""]:
            yield partial(needs.pairing, strategy=strategy, scorer=scorer)
    for extractor in registered("extractor"):
        if accepted({"strategy": "forward", "extract": extractor}):
            yield partial(needs.extraction, extractor=extractor)


@cache
def reading_of(shape: Shape) -> float:
    return OVERHEAD + min(use("check", experiment(shape, {"strategy": "all"})).seconds for _ in range(3))


def commands(shape: Shape, cap: float) -> Iterator[Entry]:
    table, reading = shape.csv(), reading_of(shape)
    run(experiment(shape, {"strategy": "all"}))
    yield Entry("report", OVERHEAD, use("report", OUT, cap=cap))
    yield Entry("apply, all columns", 2 * reading, use("apply", OUT, table, "--method=m", cap=cap))
    yield Entry("apply --predict", reading, use("apply", OUT, table, "--method=m", "--predict", cap=cap))
    correlations = shape.rows * shape.features**2 / 2 * needs.PRODUCT / CORES
    yield Entry("relate", reading + correlations, use("relate", table, cap=cap))
    if not shape.classes and not shape.categories:
        for path in in_other_formats(table, shape.features + 1):
            target = "label" if path.suffix == ".libsvm" else "target"
            need = reading * path.stat().st_size / table.stat().st_size + unpacked_bytes(path) * needs.INFLATE
            yield Entry(f"read {path.suffix}", need, use("check", path, "--target", target, cap=cap))


def entries(whole: Shape, only: str, cap: float) -> Iterator[Entry]:
    for sized in pairings(whole):
        shape = whole
        while (need := reading_of(shape) + sized(shape).need / CORES) > cap / 4 and shape != shape.quarter():
            shape = shape.quarter()
        method = sized(shape).method
        what = described(method) + ("" if shape == whole else f" (on {shape.rows:,} × {shape.features:,})")
        if re.search(only, what):
            yield Entry(what, need, run(experiment(shape, method), cap))
    if re.search(only, "commands"):
        yield from commands(whole, cap)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run width", description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"{', '.join(SHAPES)} (default: all)")
    parser.add_argument(
        "--cap",
        type=float,
        default=10,
        help="seconds for each run; what needs over a quarter gets a smaller table (default: %(default)s)",
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="the methods to time, or `commands`")
    options = parser.parse_args()
    if unknown := [name for name in options.tables if name not in SHAPES]:
        parser.error(f"unknown table {unknown[0]!r}")
    print(f"{'table':13}{'gap':>7}{'time':>9}{'memory':>10}{'need':>10}")
    for name in options.tables or SHAPES:
        print(f"timing {name}", file=sys.stderr)
        for entry in sorted(entries(SHAPES[name], options.only, options.cap), key=lambda e: -e.gap):
            print(f"{name:13}{entry}", flush=True)


if __name__ == "__main__":
    main()
