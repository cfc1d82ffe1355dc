"""What a row of the benchmark declares, and what each side answers."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from benchmarks.models import Model
from benchmarks.tables import Table


@dataclass(frozen=True)
class Answer:
    seconds: float
    selected: list[str]  # in column order
    score: float  # in pare's units and direction
    evaluations: int
    search_seconds: float = math.nan  # without starting, reading and writing


@dataclass(frozen=True)
class Verdict:
    agrees: bool
    reason: str


class Peer(Protocol):
    """Another tool, set up for a job. Its repr must show all of its settings."""

    def label(self) -> str:
        """Its name and version."""

    def solve(self, table: Path, model: Model, /) -> Answer:
        """Does the job, timing itself from reading the file to its answer."""


@dataclass(frozen=True)
class Job:
    name: str
    title: str
    table: Table
    model: Model
    method: Mapping[str, object]  # an entry of pare's `methods`
    peer: Peer
    target: int  # the least ratio of the peer's time to pare's
    check: Callable[[Path, Model, Answer, Answer], Verdict]  # given pare's answer, then the peer's
    flops: float = 0  # that the search cannot avoid, where it is held against the peak
