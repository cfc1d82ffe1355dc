"""The Markdown table."""

import os
from dataclasses import dataclass

from benchmarks.job import Answer, Job, Verdict
from benchmarks.machine import processor

COLUMNS = ["job", "peer", "peer's time", "pare's time", "ratio", "target", "pare's peak memory", "agreement"]


@dataclass(frozen=True)
class Row:
    job: Job
    ours: Answer
    megabytes: float
    theirs: Answer
    reused: bool
    verdict: Verdict
    peak: float  # FLOPS, measured beside a job that is held against them

    def cells(self) -> list[str]:
        ratio = self.theirs.seconds / self.ours.seconds
        return [
            self.job.title,
            self.job.peer.label(),
            duration(self.theirs.seconds) + (" (reused)" if self.reused else ""),
            duration(self.ours.seconds),
            f"{int(ratio):,}×" if ratio >= 20 else f"{ratio:.1f}×",
            f"{self.job.target:,}×" + ("" if ratio >= self.job.target else ", **missed**"),
            f"{self.megabytes:.0f} MB",
            ("" if self.verdict.agrees else "**no:** ") + self.verdict.reason,
        ]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def table_of(columns: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [columns, ["---"] * len(columns), *rows])


def share_of_peak(row: Row) -> str:
    flops = row.job.flops / row.ours.search_seconds
    share = f"{flops / row.peak:.0%} of the FMA peak of {row.peak / 1e9:.0f}"
    return f"{row.job.title}: {flops / 1e9:.0f} GFLOPS in the search, {share}."


def markdown(rows: list[Row], runs: int) -> str:
    lines = [
        table_of(COLUMNS, [row.cells() for row in rows]),
        "",
        f"{processor()}, {len(os.sched_getaffinity(0))} cores for each side.",
        f"pare: whole process, median of {runs} runs. Peer: one run, from reading the file to its answer.",
    ]
    lines += [share_of_peak(row) for row in rows if row.job.flops]
    if any(row.reused for row in rows):
        lines.append("Times marked as reused come from an earlier run of the benchmark.")
    return "\n".join(lines)
