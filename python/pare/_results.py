"""The results of a comparison."""

import html
import io
import json
import os
import re
import tempfile
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pare._call import call_engine, thread_count
from pare._engine import engine
from pare._frames import Frame
from pare._schema import Field, Schema

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")
StrPath = str | os.PathLike[str]
DataSetKey = str | int | None

_TEXT_COLUMNS = (
    "dataset",
    "method",
    "metric",
    "measure",
    "role",
    "target",
    "output",
    "column",
    "feature",
    "selected",
    "final_selected",
    "held_out",
    "class",
    "decision",
)


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def path_of(key: str, value: Any) -> bytes:
    if not is_path(value) or not os.fspath(value) or b"\0" in os.fsencode(value):
        raise ValueError(f"{key} must be a path, got {value!r}")
    return os.fsencode(value)


class Results:
    """What `compare`, `run` and `load` give. Printing it shows the answer, and a notebook shows the report.

    The tables are those of the CSV files of a results folder. `method` is a label. Without one, the
    recommendation is meant, or the method with the best search score if no rows were held out. `dataset` is
    a name or a position, and is needed if there are several.
    """

    def __init__(
        self, native: Any, n_jobs: int | None, trust: bool, sources: Sequence[tuple[Schema, Field]] = ()
    ) -> None:
        self._native, self._n_jobs, self._trust = native, n_jobs, trust
        self._sets = native.datasets()
        self._sources = list(sources) or [(Schema(), Field("target"))] * len(self._sets)
        self._unpacked: object = None

    @property
    def datasets(self) -> list[str]:
        return [one["name"] for one in self._sets]

    @property
    def notes(self) -> list[str]:
        return list(self._native.notes())

    def methods(self, dataset: DataSetKey = None) -> list[str]:
        """The labels of the finished methods, the best first."""
        return list(self._sets[self._position(dataset)]["standing"])

    def selected(self, method: str | None = None, dataset: DataSetKey = None) -> list[Hashable]:
        """The labels of the recommended columns, or of the method's, in the table's order."""
        label, position = self._find(method, dataset)
        one, schema = self._sets[position], self._sources[position][0]
        features = self._native.selection(label, position)["features"] if label else one["recommended"]
        return [schema.label_of(one["features"][j]) for j in features]

    def recommendation(self, dataset: DataSetKey = None) -> dict[str, Any] | None:
        """As in results.json, with the caller's labels under `selected`. None if no rows were held out."""
        position = self._position(dataset)
        advice = self.details["datasets"][position]["recommendation"]
        return None if advice is None else advice | {"selected": self.selected(dataset=position)}

    def predict(self, rows: Any, method: str | None = None, dataset: DataSetKey = None) -> NDArray[Any]:
        """The class, the number or the risk for each of the new rows, which are a table or a path."""
        columns, target = self._predictions(rows, method, dataset)
        _, first, classes = columns[0]
        if classes:
            return np.asarray(target.values_of(classes)[first.astype(np.intp)])
        return np.asarray(first) if len(columns) == 1 else np.column_stack([cells for _, cells, _ in columns])

    def predict_proba(self, rows: Any, method: str | None = None, dataset: DataSetKey = None) -> "DataFrame":
        """The probability of each class, in a column that has the class as its label."""
        import pandas as pd

        ((_, _, classes), *columns), target = self._predictions(rows, method, dataset)
        if not classes:
            raise ValueError("probabilities need classes, but the target has none")
        return pd.DataFrame(
            np.column_stack([cells for _, cells, _ in columns]),
            index=rows.index if isinstance(rows, pd.DataFrame) else None,
            columns=target.values_of(classes),
        )

    def save(self, folder: StrPath) -> None:
        """Writes the results folder of the command line."""
        path = path_of("folder", folder)
        self._call(lambda call: self._native.save(call, path))

    @cached_property
    def summary(self) -> "DataFrame":
        """A row for each method, by its label; for several data sets, by theirs too."""
        return self._table("summary").set_index(["dataset", "method"] if len(self._sets) > 1 else "method")

    @cached_property
    def folds(self) -> "DataFrame":
        """The score and the selection on each test split."""
        return self._table("folds")

    @cached_property
    def predictions(self) -> "DataFrame":
        """The prediction for each held-out row. `row` counts from 1."""
        if all(one["task"] != "classification" for one in self._sets):
            return self._table("predictions")
        table = self._table("predictions", "actual", "prediction")
        if len(self._sets) == 1:
            classes, target = self._sets[0]["outputs"], self._sources[0][1]
            labels = dict(zip(classes, target.values_of(classes).tolist(), strict=True))
            table = table.assign(
                actual=table["actual"].map(labels), prediction=table["prediction"].map(labels)
            )
        return table

    @cached_property
    def frequency(self) -> "DataFrame":
        """How often each feature was selected."""
        return self._labelled(self._table("frequency"))

    @cached_property
    def evidence(self) -> "DataFrame":
        """The q-values from discover and ipss that are below 1, and the decisions of boruta."""
        return self._labelled(self._table("evidence"))

    @cached_property
    def curves(self) -> "DataFrame":
        """The points of the held-out ROC, precision-recall, calibration and Kaplan-Meier curves."""
        return self._table("curves")

    @cached_property
    def splits(self) -> "DataFrame":
        """The rows of each test split. `row` counts from 1."""
        return self._table("splits")

    @cached_property
    def trace(self) -> "DataFrame":
        """The best score of each search as it went on."""
        return self._table("trace", "split")

    @cached_property
    def coefficients(self) -> "DataFrame":
        """Those of the final fits of pare's linear models."""
        return self._table("coefficients")

    @cached_property
    def loadings(self) -> "DataFrame":
        """Those of the final fits' components."""
        return self._table("loadings")

    @cached_property
    def details(self) -> dict[str, Any]:
        """All of results.json, such as the tests between methods."""
        return dict(json.loads(self._file("results.json")))

    def __repr__(self) -> str:
        return str(self._call(self._native.text)).rstrip()

    def _repr_html_(self) -> str:
        """In a frame of its own, so that its scripts and styles stay out of the notebook's."""
        page = html.escape(self._file("report.html").decode())
        style = "width: 100%; height: 720px; border: 0; resize: vertical"
        sandbox = "allow-scripts allow-downloads"
        return f'<iframe title="pare report" sandbox="{sandbox}" style="{style}" srcdoc="{page}"></iframe>'

    def __getstate__(self) -> tuple[dict[str, bytes], list[tuple[Schema, Field]]]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(folder)
            return {file.name: file.read_bytes() for file in Path(folder, "store").iterdir()}, self._sources

    def __setstate__(self, state: tuple[dict[str, bytes], list[tuple[Schema, Field]]]) -> None:
        files, sources = state
        folder = tempfile.TemporaryDirectory()
        Path(folder.name, "store").mkdir()
        for name, contents in files.items():
            Path(folder.name, "store", name).write_bytes(contents)
        # Whoever loads a pickle trusts it.
        native = call_engine(
            lambda call: engine.load(call, os.fsencode(folder.name)), thread_count(None), trust=True
        )
        Results.__init__(self, native, None, trust=True, sources=sources)
        self._unpacked = folder

    def _call(self, work: Callable[[Any], T]) -> T:
        return call_engine(work, thread_count(self._n_jobs), trust=self._trust)

    def _file(self, name: str) -> bytes:
        return bytes(self._call(lambda call: self._native.file(call, name)))

    def _table(self, name: str, *texts: str) -> "DataFrame":
        import pandas as pd

        as_text = dict.fromkeys((*_TEXT_COLUMNS, *texts), str)  # a converter takes "NA" as it stands
        return pd.read_csv(
            io.BytesIO(self._file(f"{name}.csv")), converters=as_text, float_precision="round_trip"
        )

    def _labelled(self, table: "DataFrame") -> "DataFrame":
        labels = [
            self._sources[self._position(name)][0].label_of(feature)
            for name, feature in zip(table["dataset"], table["feature"], strict=True)
        ]
        return table.assign(feature=np.fromiter(labels, object, len(labels)))

    def _position(self, dataset: DataSetKey) -> int:
        names = self.datasets
        if dataset is None and len(names) == 1:
            return 0
        if isinstance(dataset, int) and 0 <= dataset < len(names):
            return dataset
        if dataset not in names:
            raise ValueError(f"dataset must be one of {', '.join(names)}, got {dataset!r}")
        return names.index(str(dataset))

    def _find(self, method: str | None, dataset: DataSetKey) -> tuple[str, int]:
        position = self._position(dataset)
        if method == "":
            raise ValueError("method must be a label or None, got ''")
        if method is None and self._sets[position]["recommended"] is not None:
            return "", position
        if method is None and not self.methods(position):
            raise ValueError("no method is finished")
        return self.methods(position)[0] if method is None else str(method), position

    def _predictions(self, rows: Any, method: str | None, dataset: DataSetKey) -> tuple[list[Any], Field]:
        label, position = self._find(method, dataset)
        source = path_of("rows", rows) if is_path(rows) else Frame.of(rows, "rows")
        if isinstance(source, Frame) and source.schema.library == "numpy":
            self._check_width(len(source.schema.labels), self._sets[position])
        columns = self._call(lambda call: self._native.predict(call, source, label, position))
        return columns, self._sources[position][1]

    @staticmethod
    def _check_width(width: int, trained: dict[str, Any]) -> None:
        """The columns of an array are known by their positions alone."""
        names = [*trained["features"], *trained["set_aside"]]
        given = {f"x{j}" for j in range(width)}
        needed = {name for name in names if re.fullmatch(r"x\d+", name)}
        if not needed:
            raise ValueError("rows must be a frame with the column labels of training, got an array")
        if not needed <= given <= needed | set(trained["targets"]):
            raise ValueError(
                f"rows must have all the columns of training, in their order, got {width} columns"
            )
