"""Tables with known answers. The target is the last column, and the columns named true_* drive it."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[np.float64]


def frame_of(x: Array, y: NDArray[np.generic], true: int, random: np.random.Generator) -> pd.DataFrame:
    names = [f"{'true' if j < true else 'noise'}_{j}" for j in range(x.shape[1])]
    frame = pd.DataFrame(x.round(4), columns=names).iloc[:, random.permutation(x.shape[1])]
    return frame.assign(target=y)


def blocks(rows: int, columns: int, width: int, random: np.random.Generator) -> Array:
    """Unit normal columns, correlated at 0.5 within each run of `width`."""
    shared = random.normal(size=(rows, -(-columns // width))).repeat(width, axis=1)[:, :columns]
    return np.asarray((shared + random.normal(size=(rows, columns))) / np.sqrt(2))


def microarray(random: np.random.Generator, rows: int = 70, columns: int = 3000) -> pd.DataFrame:
    """40 correlated columns differ between two classes."""
    y = np.arange(rows) % 2
    x = blocks(rows, columns, 10, random)
    x[:, :40] += np.outer(y, random.uniform(0.4, 1.4, 40))
    return frame_of(x, y, 40, random)


def redundant(random: np.random.Generator) -> pd.DataFrame:
    """400 x 200: three classes follow five causes, each of which is measured six times."""
    causes = random.normal(size=(400, 5))
    x = random.normal(size=(400, 200))
    x[:, :30] = causes.repeat(6, axis=1) + 0.4 * x[:, :30]
    return frame_of(x, (causes @ random.normal(size=(5, 3))).argmax(axis=1), 30, random)


def parity(random: np.random.Generator) -> pd.DataFrame:
    """800 x 60: the class is the exclusive or of two columns, tilted by a third."""
    x = random.normal(size=(800, 60))
    return frame_of(x, (x[:, 0] * x[:, 1] + 0.3 * x[:, 2] > 0).astype(int), 3, random)


def sparse_linear(rows: int, columns: int) -> Callable[[np.random.Generator], pd.DataFrame]:
    """A response that is linear in 10 columns, spread over correlated blocks, plus noise."""

    def make(random: np.random.Generator) -> pd.DataFrame:
        x = blocks(rows, columns, 5, random)
        causes = np.arange(10) * min(5, columns // 10)
        x = np.column_stack([x[:, causes], np.delete(x, causes, axis=1)])
        return frame_of(x, x[:, :10] @ np.linspace(0.5, 1.5, 10) + random.normal(size=rows), 10, random)

    return make


def survival(random: np.random.Generator, rows: int, columns: int) -> pd.DataFrame:
    """Ten columns in correlated blocks move the log hazard. Times are whole days; a third is censored."""
    x = blocks(rows, columns, 5, random)
    causes = np.arange(10) * 5
    x = np.column_stack([x[:, causes], np.delete(x, causes, axis=1)])
    death = random.exponential(1000, rows) * np.exp(-x[:, :10] @ np.linspace(0.2, 0.6, 10))
    last_seen = random.exponential(2500, rows)
    frame = frame_of(x, np.ceil(np.minimum(death, last_seen)), 10, random)
    frame.insert(columns, "event", (death < last_seen) * 1)
    return frame


def friedman(random: np.random.Generator, rows: int = 400, columns: int = 50) -> pd.DataFrame:
    """Friedman's first function, of five columns."""
    x = random.uniform(size=(rows, columns))
    y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    return frame_of(x, y + random.normal(size=rows), 5, random)


def mixed(random: np.random.Generator, rows: int = 1200) -> pd.DataFrame:
    """A response that follows some of 40 numbers and 20 categories, and a product of both kinds."""
    x = blocks(rows, 40, 4, random)
    levels = random.integers(2, 25, 20)
    codes = random.integers(levels, size=(rows, 20))
    y = x[:, 0] + np.abs(x[:, 4]) + x[:, 8] * (codes[:, 0] % 2) + 0.2 * x[:, 12:20].sum(axis=1)
    y += sum(random.normal(0, 0.5, levels[j])[codes[:, j]] for j in range(1, 5))
    words = pd.DataFrame(codes).map("level {}".format).add_prefix("word_")
    return words.join(frame_of(x, y + random.normal(size=rows), 20, random))


def skewed(random: np.random.Generator, rows: int = 1500, columns: int = 1000) -> pd.DataFrame:
    """Counts that are mostly zero, of which 100 tilt the odds of the rarer of two classes."""
    x = random.poisson(random.gamma(0.5, 0.4, columns) * random.lognormal(0, 0.5, (rows, 1))).astype(float)
    odds = np.log1p(x[:, :100]) @ random.laplace(size=100) + random.logistic(size=rows)
    return frame_of(x, (odds > np.quantile(odds, 0.75)).astype(int), 100, random)
