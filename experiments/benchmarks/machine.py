"""Where the benchmark runs."""

import json
import subprocess
from pathlib import Path

CORES = 2
ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build" / "bench"
PARE = ROOT / "build" / "pare"


def processor() -> str:
    fields = json.loads(subprocess.check_output(["lscpu", "--json"], env={"LC_ALL": "C"}))["lscpu"]
    return next((field["data"] for field in fields if field["field"] == "Model name:"), "unknown processor")


def peak_flops() -> float:
    """Of fused multiply-adds in single precision, on all of the benchmark's cores at once."""
    runs = [subprocess.Popen([ROOT / "build" / "pare_peak"], stdout=subprocess.PIPE) for _ in range(CORES)]
    return sum(float(run.communicate()[0]) for run in runs)
