"""The power and the real share of false discoveries at a stated rate of 10%, on planted targets."""

import argparse
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.study import Json, print_row, run_pare
from benchmarks.synthetic import Array, blocks
from benchmarks.tables import bundled

Random = np.random.Generator

METHODS = {
    "`discover`": {"strategy": "discover"},
    "`ipss`": {"strategy": "ipss"},
    "`ipss`, lasso": {"strategy": {"name": "ipss", "selector": "lasso"}},
}


def straight(causes: Array) -> Array:
    return causes


def bent(causes: Array) -> Array:
    """Bowls, hinges, waves and windows in turn."""
    shapes = [0.5 * causes**2, 1.2 * causes.clip(0), np.cos(2.5 * causes), 1.4 * (np.abs(causes) < 0.6)]
    return np.column_stack([shapes[j % 4][:, j] for j in range(causes.shape[1])])


def interacting(causes: Array) -> Array:
    return causes * (1 + np.roll(causes, 1, axis=1))


def numbers(signal: Array, random: Random) -> dict[str, Array]:
    return {"y": signal + random.normal(size=len(signal))}


def heavy_tails(signal: Array, random: Random) -> dict[str, Array]:
    return {"y": signal + random.standard_t(2, len(signal))}


def classes(signal: Array, random: Random) -> dict[str, Array]:
    return {"y": (signal + random.logistic(size=len(signal)) > 0).astype(np.float64)}


def survival(signal: Array, random: Random) -> dict[str, Array]:
    death, last_seen = random.exponential(np.exp(-signal)), random.exponential(2, len(signal))
    return {"y": np.minimum(death, last_seen), "event": 1.0 * (death < last_seen)}


def generated(rows: int, columns: int) -> Callable[[Random], Array]:
    return lambda random: blocks(rows, columns, 10, random)


def real(name: str) -> Callable[[Random], Array]:
    """The standardised features of a bundled table."""

    def make(_random: Random) -> Array:
        x = bundled(name, "").make().iloc[:, :-1]
        x = x.loc[:, x.std() > 0]
        return np.asarray((x - x.mean()) / x.std())

    return make


@dataclass(frozen=True)
class Design:
    columns: Callable[[Random], Array]
    causes: int
    effect: float
    shape: Callable[[Array], Array] = straight
    outcome: Callable[[Array, Random], dict[str, Array]] = numbers

    def write(self, path: Path, random: Random) -> tuple[Json, set[str]]:
        """The keys of the data, and the true features."""
        frame = pd.DataFrame(self.columns(random)).add_prefix("x")
        true = random.choice(frame.columns, self.causes, replace=False)
        signal = self.shape(frame[true].to_numpy()) @ random.choice([-self.effect, self.effect], self.causes)
        outcome = self.outcome(signal, random)
        pd.concat([frame, pd.DataFrame(outcome)], axis=1).to_csv(path, index=False, float_format="%.7g")
        target = {"time": "y", "event": "event"} if "event" in outcome else "y"
        return {"path": path.name, "target": target, "groups": "none"}, set(true)


DESIGNS = {
    "noise, 100 × 200": Design(generated(100, 200), 0, 0),
    "straight, 300 × 500": Design(generated(300, 500), 10, 0.35),
    "half matter, 500 × 60": Design(generated(500, 60), 30, 0.25),
    "bent, 400 × 300": Design(generated(400, 300), 8, 0.55, bent),
    "interacting, 400 × 200": Design(generated(400, 200), 8, 0.5, interacting),
    "heavy tails, 300 × 300": Design(generated(300, 300), 10, 0.5, outcome=heavy_tails),
    "classes, 400 × 300": Design(generated(400, 300), 8, 0.8, outcome=classes),
    "survival, 400 × 300": Design(generated(400, 300), 8, 0.45, outcome=survival),
    "sonar, straight": Design(real("sonar"), 6, 0.5),
    "sonar, bent": Design(real("sonar"), 4, 1.2, bent),
    "ionosphere, classes": Design(real("ionosphere"), 5, 1, outcome=classes),
    "wdbc, straight": Design(real("wdbc"), 5, 0.4),
    "wdbc, strong": Design(real("wdbc"), 5, 3),
    "wdbc, survival": Design(real("wdbc"), 5, 0.5, outcome=survival),
    "gasoline, straight": Design(real("gasoline"), 3, 2),
}


def figures_of(folder: Path, design: Design, random: Random, tables: int) -> list[str]:
    """For each method, the mean power and share of false discoveries."""
    figures = []
    for _ in range(tables):
        data, true = design.write(folder / "table.csv", random)
        methods = run_pare(folder, {"data": data, "cv": {"test": "none"}, "methods": METHODS})[0]["methods"]
        found = [set(method["final"]["selected"]) for method in methods]
        figures.append([(len(f & true) / max(1, len(true)), len(f - true) / max(1, len(f))) for f in found])
    return [f"{100 * power:.0f}, {100 * false:.1f}" for power, false in np.mean(figures, axis=0)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run discoveries", description=__doc__)
    parser.add_argument("--tables", type=int, default=40, help="for each figure (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print_row("design", *METHODS)
    print_row("---", *["--:"] * len(METHODS))
    with tempfile.TemporaryDirectory() as folder:
        for name, design in DESIGNS.items():
            random = np.random.default_rng([options.seed, zlib.crc32(name.encode())])
            print_row(name, *figures_of(Path(folder), design, random, options.tables))


if __name__ == "__main__":
    main()
