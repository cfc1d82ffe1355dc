"""The arguments of a call as the keys of an experiment, which the engine checks."""

import os
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np

from pare._engine import engine
from pare._frames import Frame, with_index
from pare._schema import Field, Schema, text_of
from pare._splits import Divisions, Splitter, pairs_of
from pare._strategy import Strategy

_COLUMN_KEYS = {
    "target",
    "ignore",
    "include",
    "categorical",
    "spectrum",
    "weights",
    "groups",
    "keep",
    "column",
    "by",
}


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


@dataclass
class Keys:
    """Gives dicts and lists of bytes, and adapters for the caller's code. One serves one call."""

    threads: int
    stored: bool  # whether the results may be saved
    schema: Schema = field(default_factory=Schema)
    target: Field = field(default_factory=lambda: Field("target"))
    splitter_data: tuple[Any, Any, Any] = (None, None, None)
    unsorted_times: bool = False  # whether the table's index has times that are out of order
    _workers: Any = None
    # The names of a metric that needs probabilities, and of a model that has none.
    _needs_probabilities: str = ""
    _lacks_probabilities: str = ""
    # Held while the caller's estimator or scorer runs in this process.
    _turn: threading.Lock = field(default_factory=threading.Lock)

    def experiment(self, keys: Mapping[str, Any]) -> dict[str, Any]:
        """Any level of keys: an experiment's, a data set's or a method's."""
        return {
            text_of(key): self._value(text_of(key), value) for key, value in keys.items() if value is not None
        }

    def _value(self, key: str, value: Any) -> Any:
        key = key.rpartition(".")[2]
        if getattr(type(value), "kind", None) == "frame":
            return value
        if key in ("model", "scorer", "metric", "strategy"):
            return self._component(key, value)
        if key == "file" and not isinstance(value, str | os.PathLike):
            raise ValueError("file must be a path; give a table as test=")
        if key == "join":
            return self._join(value)
        if key in ("search", "test"):
            return self._splits(value)
        if isinstance(value, Mapping) and key not in ("extract", "preprocess"):
            return self._map(key, value)
        if key in _COLUMN_KEYS:
            return self._columns(key, value)
        return self._plain(key, value)

    def _join(self, value: Any) -> Any:
        """A path or a table, by itself or under "path"."""
        if isinstance(value, str | bytes | os.PathLike):
            return os.fsencode(value)
        if not isinstance(value, Mapping):
            return Frame.of(with_index(value), "join")
        return {
            text_of(key): self._join(item) if key == "path" else self._plain(text_of(key), item)
            for key, item in value.items()
            if item is not None
        }

    def _map(self, key: str, value: Mapping[Any, Any]) -> dict[str, Any]:
        if key == "methods":
            return {
                text_of(label): self._value("", {} if keys is None else keys) for label, keys in value.items()
            }
        if key in ("feature_groups", "target"):
            return {text_of(name): self._columns(key, columns) for name, columns in value.items()}
        if key == "sweep":
            return {
                text_of(name): [self._value(name, item) for item in items]
                if _is_list(items)
                else self._value(name, items)
                for name, items in value.items()
            }
        return self.experiment(value)

    def _plain(self, key: str, value: Any) -> Any:
        """A value in which no key has a meaning of its own, such as a component's parameters."""
        if isinstance(value, Mapping):
            return {text_of(name): self._plain(text_of(name), item) for name, item in value.items()}
        if _is_list(value):
            return [self._plain(key, item) for item in value]
        if value is None:
            return None
        if isinstance(value, str | bytes | os.PathLike):
            return os.fsencode(value)
        if isinstance(value, bool | np.bool_):
            return b"True" if value else b"False"
        if isinstance(value, Real):
            return str(value).encode()
        if key in ("positive", "holdout"):
            return text_of(value).encode()
        raise ValueError(f"{key or 'a value'} must be text, a number, a list or a dict, got {value!r}")

    def _columns(self, key: str, value: Any) -> Any:
        """A label that is a number or a tuple stands for its column. Any other number is a position."""
        if not self.is_vector(value):
            return self.name_of(key, value).encode()
        items = list(value)
        if key == "target" and hasattr(value, "shape") and len(items) > len(self.schema.labels):
            raise ValueError("target must name a column; give its values as y, the second argument")
        if items and all(isinstance(item, bool | np.bool_) for item in items):
            names = list(self.schema.labels)
            if len(items) > len(names):
                raise ValueError(f"{key} must have at most a flag for each column, got {len(items)}")
            items = [name for name, flag in zip(names, items, strict=False) if flag]
        return [self.name_of(key, item).encode() for item in items]

    def is_vector(self, value: object) -> bool:
        """Whether it has a value for each row, in place of the label of a column."""
        return _is_list(value) and not (isinstance(value, tuple) and text_of(value) in self.schema.labels)

    def name_of(self, key: str, label: object) -> str:
        name = text_of(label)
        if not isinstance(label, Integral) or name in self.schema.labels or not self.schema.labels:
            return name
        names, position = list(self.schema.labels), int(label)
        if key == "target" and position >= 0 and self.schema.library != "numpy":
            raise ValueError(
                f"target must be the label of a column, or count from the end as -1 does, got {label}"
            )
        if not -len(names) <= position < len(names):
            raise ValueError(f"{key} must be a label, or a position from 0 to {len(names) - 1}, got {label}")
        return names[position]

    def _component(self, key: str, value: Any) -> Any:
        if key == "metric" and not isinstance(value, Mapping):
            return self._metric(value)
        if isinstance(value, str | Mapping):
            return self._plain(key, value)
        if key == "strategy":
            if not callable(value):
                raise ValueError(f"strategy must be a name, a dict or a function, got {value!r}")
            return Strategy(value)
        from pare._estimator import Estimator
        from pare._workers import Workers

        self._workers = self._workers or Workers(self.threads, self._turn)
        estimator = Estimator.of(key, value, self.schema, self.target, self._workers)
        if key == "model" and estimator.lacks_probabilities:
            self._lacks_probabilities = estimator.name
        return estimator

    def _metric(self, value: Any) -> Any:
        if isinstance(value, str) and value in engine.metrics:
            if value in engine.probability_metrics:
                self._needs_probabilities = value
            return value.encode()
        from sklearn.metrics import get_scorer, get_scorer_names

        from pare._metric import Metric

        name = value if isinstance(value, str) else ""
        if isinstance(value, str) and value not in get_scorer_names():
            return value.encode()
        metric = Metric.of(get_scorer(name) if name else value, name, self.target, self.stored, self._turn)
        if metric.reads_probabilities:
            self._needs_probabilities = metric.name
        return metric

    def _splits(self, value: Any) -> Any:
        if isinstance(value, type):
            raise ValueError(f"cv must be a splitter, not its class; write {value.__name__}()")
        if isinstance(value, Mapping) and "time" in value and "by" not in value and self.unsorted_times:
            raise ValueError(
                "cv splits in time, but the times of the index are out of order, and pare does not read "
                "an index; call sort_index(), or give by"
            )
        if isinstance(value, str | Mapping):
            return self._value("", value)
        if isinstance(value, Integral):
            return self._value("", {"folds": value})
        if type(value).__name__ == "LeaveOneOut":  # whose predictions must be scored together
            return b"loo"
        if hasattr(value, "split"):
            return Splitter(value, *self.splitter_data)
        if not _is_list(value):
            raise ValueError(f"cv must be a number, a dict, a splitter or a list of splits, got {value!r}")
        return Divisions(pairs_of(value))

    def check(self) -> None:
        """For what the engine cannot see of the caller's code."""
        if self._needs_probabilities and self._lacks_probabilities:
            metric, model = self._needs_probabilities, self._lacks_probabilities
            raise ValueError(f"metric {metric} needs predict_proba, which {model} lacks")

    def stop(self) -> None:
        if self._workers:
            self._workers.kill()

    def __enter__(self) -> "Keys":
        return self

    def __exit__(self, failure: object, *_details: object) -> None:
        if failure:
            self.stop()
        elif self._workers:
            self._workers.close()
