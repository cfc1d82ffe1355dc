"""Runs pare once, under a time cap."""

import json
import shutil
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from benchmarks.machine import CORES, PARE, WORK
from benchmarks.shapes import Shape

OUT = WORK / "out"
REFUSED = 2
TIMED_OUT = (124, 137)


@dataclass(frozen=True)
class Usage:
    seconds: float
    core_seconds: float
    megabytes: float
    status: int


def use(*arguments: str | Path, cap: float = 3600, threads: int = CORES) -> Usage:
    """Raises an error if pare fails in any other way than by refusing, or by running out of time."""
    # GNU time, since the peak of a direct child would count this process's memory too.
    command = [
        "time",
        "--format=%U %S %M",
        "timeout",
        "--foreground",
        "--signal=KILL",
        str(cap),
        PARE,
        *arguments,
    ]
    start = time.perf_counter()
    done = subprocess.run(
        [*map(str, command), f"--threads={threads}"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=False,
    )
    seconds = time.perf_counter() - start
    if done.returncode not in (0, REFUSED, *TIMED_OUT):
        raise RuntimeError(done.stderr.decode())
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return Usage(seconds, user + system, kilobytes * 1024 / 1e6, done.returncode)


def experiment(shape: Shape, method: Mapping[str, object]) -> Path:
    """One search on all rows."""
    settings = {"data": {"path": str(shape.csv()), "target": "target"}, "model": shape.model}
    path = WORK / "experiment.yaml"
    path.write_text(json.dumps(settings | {"cv": {"test": "none"}, "methods": {"m": method}}))
    return path


def run(path: Path, cap: float = 3600, threads: int = CORES) -> Usage:
    shutil.rmtree(OUT, ignore_errors=True)
    return use("run", path, "--out", OUT, "--quiet", cap=cap, threads=threads)


def described(method: Mapping[str, object]) -> str:
    return json.dumps(method).replace('"', "")[1:-1]
