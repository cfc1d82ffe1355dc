"""Generated tables of every shape, for ./run width and ./run scaling."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import synthetic
from benchmarks.machine import WORK

LEVELS = 12


@dataclass(frozen=True)
class Shape:
    rows: int
    features: int
    classes: int = 0  # 0 for a numeric target
    categories: int = 0  # how many of the features have LEVELS levels

    @property
    def columns(self) -> int:
        return self.features + self.categories * (LEVELS - 1)

    @property
    def model(self) -> str:
        return "lda" if self.classes else "ridge"

    def quarter(self) -> "Shape":
        """With a quarter of its longer side, or 200."""
        if self.features > self.rows:
            return replace(self, features=max(200, self.features // 4))
        return replace(self, rows=max(200, self.rows // 4))

    def frame(self) -> pd.DataFrame:
        frame = synthetic.sparse_linear(self.rows, self.features)(np.random.default_rng(1))
        cut = dict.fromkeys(frame.columns[: self.categories], LEVELS)
        if self.classes:
            cut["target"] = self.classes
        return frame.assign(
            **{name: pd.qcut(frame[name], n, labels=[f"c{i}" for i in range(n)]) for name, n in cut.items()}
        )

    def csv(self) -> Path:
        """Written on first use."""
        path = WORK / "shapes" / f"{self.rows}x{self.features}-{self.classes}-{self.categories}.csv"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            self.frame().to_csv(path.with_suffix(".part"), index=False)
            path.with_suffix(".part").rename(path)
        return path


SHAPES: Mapping[str, Shape] = {
    "small": Shape(200, 30, classes=2),
    "many-classes": Shape(3000, 50, classes=30),
    "categories": Shape(3000, 50, categories=20),
    "wide": Shape(200, 20_000),
    "wide-classes": Shape(200, 20_000, classes=2),
    "tall": Shape(200_000, 100),
    "tall-classes": Shape(200_000, 100, classes=2),
}
