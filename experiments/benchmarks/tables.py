"""The tables, written with a fold column so that both sides use the same folds."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.model_selection import KFold, StratifiedKFold

from benchmarks import synthetic
from benchmarks.machine import ROOT

FOLDS = 5
FOLD = "fold"
TARGET = "target"
EVENT = "event"
SEED = 0


@dataclass(frozen=True)
class Table:
    make: Callable[[], pd.DataFrame]  # the target is its last column
    task: str

    @property
    def target(self) -> str | dict[str, str]:
        return {"time": TARGET, "event": EVENT} if self.task == "survival" else TARGET

    def write(self, path: Path) -> None:
        frame = self.make()
        frame = frame.rename(columns={frame.columns[-1]: TARGET})
        splitter = StratifiedKFold if self.task == "classification" else KFold
        splits = splitter(FOLDS, shuffle=True, random_state=SEED).split(frame, frame[TARGET])
        folds = np.empty(len(frame), dtype=int)
        for fold, (_, rows) in enumerate(splits):
            folds[rows] = fold
        pd.concat([frame, pd.Series(folds, name=FOLD)], axis=1).to_csv(path, index=False)


def bundled(name: str, task: str) -> Table:
    path = ROOT / "experiments" / "data" / f"{name}.csv"
    return Table(lambda: pd.read_csv(path, float_precision="round_trip"), task)


def madelon_like(rows: int, columns: int) -> Table:
    """Clusters on the corners of a 5-cube, 15 mixtures of its axes, and noise; all rounded to integers."""

    def make() -> pd.DataFrame:
        x, y = make_classification(
            rows,
            columns,
            n_informative=5,
            n_redundant=15,
            n_clusters_per_class=16,
            class_sep=2,
            random_state=SEED,
        )
        spreads = np.random.default_rng(SEED).uniform(5, 40, columns)
        values = np.column_stack([np.rint(500 + x * spreads).astype(int), y])
        return pd.DataFrame(values, columns=[*(f"V{j + 1}" for j in range(columns)), TARGET])

    return Table(make, "classification")


def sparse_linear(rows: int, columns: int) -> Table:
    return Table(lambda: synthetic.sparse_linear(rows, columns)(np.random.default_rng(SEED)), "regression")


def survival(rows: int, columns: int) -> Table:
    return Table(lambda: synthetic.survival(np.random.default_rng(SEED), rows, columns), "survival")


def friedman(rows: int, columns: int) -> Table:
    return Table(lambda: synthetic.friedman(np.random.default_rng(SEED), rows, columns), "regression")


def microarray(rows: int, columns: int) -> Table:
    return Table(lambda: synthetic.microarray(np.random.default_rng(SEED), rows, columns), "classification")
