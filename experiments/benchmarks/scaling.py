"""How time and memory grow with ten times the rows or columns, and what a second thread gains.

Fails if the number of threads changes a result.
"""

import argparse
import json
import re
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks import needs
from benchmarks.machine import CORES, ROOT
from benchmarks.process import OUT, Usage, experiment, run
from benchmarks.report import duration, table_of
from benchmarks.shapes import SHAPES, Shape

LONG = Shape(20_000, 100, classes=2)
GROWING: list[tuple[Shape, str, str, str]] = [
    (replace(LONG, classes=0), "rows", "forward", "ridge"),
    (LONG, "rows", "ga", "lda"),
    (LONG, "rows", "embedded", "lasso"),
    (LONG, "rows", "rank", "mutual_info"),
    (LONG, "rows", "rank", "forest"),
    (replace(LONG, rows=5000), "rows", "all", "knn"),
    (replace(SHAPES["wide"], features=2000), "features", "forward", "ridge"),
    (replace(SHAPES["wide"], features=2000), "features", "embedded", "lasso"),
    (replace(SHAPES["wide-classes"], features=2000), "features", "forward", "knn"),
    (replace(SHAPES["wide-classes"], features=2000), "features", "rfe", "lda"),
    (replace(SHAPES["wide-classes"], features=2000), "features", "rank", "forest"),
]
BATCHES = {"strategy": "ga", "scorer": "knn", "features": 30, "budget": {"evaluations": 1000}}


def quickest(path: Path, runs: int, threads: int = CORES) -> tuple[Usage, str]:
    """With the results, less their times."""
    usage = min((run(path, threads=threads) for _ in range(runs)), key=lambda used: used.seconds)
    datasets = json.dumps(json.loads((OUT / "results.json").read_text())["datasets"])
    return usage, re.sub(r'"seconds": [^,}]+', "", datasets)


def serial_share(usage: Usage) -> str:
    """Work that one core did while the others had none, as a share of all work."""
    alone = (CORES * usage.seconds - usage.core_seconds) / (CORES - 1)
    return f"{max(0, alone / usage.core_seconds):.0%}"


def with_threads(path: Path, runs: int) -> tuple[Usage, str]:
    """On all cores, and the gain over one."""
    (shared, ours), (alone, theirs) = quickest(path, runs), quickest(path, runs, threads=1)
    if ours != theirs:
        sys.exit(f"scaling: the results of {path.read_text()} depend on the number of threads")
    return shared, f"{alone.seconds / shared.seconds:.2f}×"


def growth(small: Shape, side: str, strategy: str, scorer: str, runs: int) -> list[str]:
    large = replace(small, **{side: 10 * getattr(small, side)})
    method: dict[str, object] = {"strategy": strategy, "model" if strategy == "all" else "scorer": scorer}
    if strategy not in ("all", "embedded"):
        method |= {"features": needs.SIZE}
    before, _ = quickest(experiment(small, method), runs)
    after, gain = with_threads(experiment(large, method), runs)
    return [
        f"{strategy}, {scorer}",
        f"{large.rows:,} × {large.features:,}",
        f"{duration(after.seconds)}, {after.megabytes:.0f} MB",
        f"{after.seconds / before.seconds:.1f}×, {after.megabytes / before.megabytes:.1f}×",
        gain,
        f"{serial_share(before)}, {serial_share(after)}",
    ]


def threads(title: str, path: Path, runs: int) -> list[str]:
    usage, gain = with_threads(path, 4 * runs)  # they are short, and so the more easily disturbed
    return [title, duration(usage.seconds), gain, serial_share(usage)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run scaling", description=__doc__)
    parser.add_argument(
        "--runs", type=int, default=3, help="of which the quickest counts (default: %(default)s)"
    )
    runs = max(1, parser.parse_args().runs)
    rows = [
        threads("one GA search, kNN, 2,000 × 60", experiment(Shape(2000, 60, classes=2), BATCHES), runs),
        threads("the demo: 88 small searches", ROOT / "configs" / "quickstart.yaml", runs),
    ]
    print(
        table_of(["job", "time", "gain from the second core", "serial share"], rows), end="\n\n", flush=True
    )
    columns = ["method", "table", "time, memory", "growth from a tenth", "gain from the second core"]
    print(table_of([*columns, "serial share at a tenth, in full"], [growth(*job, runs) for job in GROWING]))


if __name__ == "__main__":
    main()
