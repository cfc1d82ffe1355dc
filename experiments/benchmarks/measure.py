"""Runs each side of a job."""

import hashlib
import inspect
import json
import statistics
import subprocess
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from joblib.externals.loky import get_reusable_executor

from benchmarks.job import Answer, Job
from benchmarks.machine import CORES, processor
from benchmarks.tables import FOLD, SEED


def write_experiment(job: Job, table: Path) -> Path:
    experiment = {
        "data": {"path": table.name, "target": job.table.target, "task": job.table.task},
        "model": job.model.pare,
        "metric": job.model.metric.pare,
        "scale": "standard",
        "cv": {"search": {"column": FOLD}, "test": "none"},
        "seed": SEED,
        "methods": {job.name: job.method},
    }
    path = table.with_name("job.yaml")
    path.write_text(json.dumps(experiment, indent=2))  # JSON is YAML
    return path


def measure_pare(program: Path, job: Job, table: Path, runs: int) -> tuple[Answer, float]:
    """pare's answer, with the median time of its whole process, and its peak memory in MB."""
    command = [str(program), "run", str(write_experiment(job, table)), "--quiet", "--threads", str(CORES)]
    with tempfile.TemporaryDirectory(dir=table.parent) as name:
        scratch = Path(name)

        def seconds(out: str, *wrapper: str) -> float:
            start = time.perf_counter()
            subprocess.run(
                [*wrapper, *command, "--out", scratch / out], stdout=subprocess.DEVNULL, check=True
            )
            return time.perf_counter() - start

        # An untimed run under GNU time: the peak of a direct child would count this process's memory too.
        seconds("first", "time", "--format=%M", f"--output={scratch / 'peak'}")
        megabytes = int((scratch / "peak").read_text()) * 1024 / 1e6
        median = statistics.median(seconds(f"run-{run}") for run in range(runs))
        results = [json.loads(path.read_text()) for path in scratch.glob("*/results.json")]
    finals = [result["datasets"][0]["methods"][0]["final"] for result in results]
    final, search = finals[0], statistics.median(final["seconds"] for final in finals)
    return Answer(median, final["selected"], final["search_score"], final["evaluations"], search), megabytes


def measure_peer(job: Job, table: Path, reuse: bool) -> tuple[Answer, bool]:
    """The peer's answer, and whether it is an earlier one, measured under the same conditions."""
    conditions = (job.peer, job.peer.label(), job.model, processor(), inspect.getsource(type(job.peer)))
    key = hashlib.sha256(repr(conditions).encode() + table.read_bytes()).hexdigest()
    record = table.with_name(f"peer-{key[:16]}.json")
    if reuse and record.exists():
        return Answer(**json.loads(record.read_text())), True
    answer = job.peer.solve(table, job.model)
    get_reusable_executor().shutdown()  # so that a job's time does not depend on the jobs before it
    record.write_text(json.dumps(asdict(answer)))
    return answer, False
