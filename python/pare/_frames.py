"""The caller's tables, as blocks of columns that the engine reads without Python."""

import itertools
import re
import sys
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from pare._schema import Library, Schema, text_of

Kind = Literal["numbers", "dates", "labels", "numbered labels", "unusable", "arrow"]

_MOST_CODES = 20
_TALL = 20_000  # rows, from which a column is quicker to ask pandas for than to copy
_NUMERAL = re.compile(r"-?\d+\.?\d*")
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


@dataclass(frozen=True)
class Block:
    kind: Kind
    # Rows by columns, or an Arrow table. Dates are seconds, and labels are positions in `labels`, or -1.
    cells: Any
    names: Sequence[str] = ()
    labels: Sequence[str] = ()  # of an unusable column, the reason


def _is_instance(value: object, module: str, name: str) -> bool:
    """Imports nothing."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def labels_of(table: Any) -> list[Hashable] | None:
    """The labels of a frame's columns; None for an array."""
    if _is_instance(table, "pyarrow", "Table") or _is_instance(table, "pyarrow", "RecordBatch"):
        return [name for name in table.column_names if not _PANDAS_INDEX.fullmatch(name)]
    if _is_instance(table, "pandas", "DataFrame"):
        return list(table.columns.tolist())
    return list(table.columns) if _is_instance(table, "polars", "DataFrame") else None


def as_table(data: Any, what: str = "X") -> Any:
    """A frame of a known library, or else a NumPy array."""
    if isinstance(data, np.ma.MaskedArray):
        return np.where(
            np.ma.getmaskarray(data), np.nan if data.dtype.kind in "iuf" else np.array(None), data.data
        )
    if type(data) is np.ndarray or labels_of(data) is not None:
        return data
    if hasattr(data, "tocsr"):
        raise ValueError(f"{what} is a sparse matrix, which pare does not take; give it {what}.toarray()")
    if _is_instance(data, "polars", "LazyFrame"):
        raise ValueError(f"{what} is a lazy frame; give pare {what}.collect()")
    if hasattr(data, "__arrow_c_stream__") and not hasattr(data, "__array__"):
        import pyarrow

        return pyarrow.table(data)
    array = np.asarray(data)
    # NumPy makes text of the numbers in a list that has any.
    textual = array.dtype.kind in "US" and isinstance(data, list | tuple)
    return np.asarray(data, dtype=object) if textual else array


def with_index(table: Any) -> Any:
    """A pandas frame with its index as the first column, unless that only numbers the rows."""
    if not _is_instance(table, "pandas", "DataFrame") or (
        table.index.name is None and table.index.dtype.kind in "iu"
    ):
        return table
    name = "index" if table.index.name is None else table.index.name
    if name in table.columns:
        return table
    labelled = table.copy(deep=False)
    index = table.index.to_flat_index()
    labelled.insert(0, name, index.map(text_of).where(index.notna()).astype("category"))
    return labelled


def _numbers(cells: NDArray[Any], names: Sequence[str]) -> Block:
    readable = cells.dtype.isnative and cells.dtype.itemsize <= 8 and cells.flags.aligned
    return Block("numbers", cells if readable else cells.astype(np.float64, order="F"), names)


@dataclass
class Frame:
    """Columns from one or more of the caller's objects."""

    kind: ClassVar[str] = "frame"

    schema: Schema
    rows: int
    blocks: list[Block] = field(default_factory=list)
    dates_are_numbers: bool = False
    description: str = "data"
    index: Any = None  # of a pandas frame
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, data: Any, what: str = "X") -> "Frame":
        table = as_table(data, what)
        labels = labels_of(table)
        if labels is None:
            return cls._of_array(table, what)
        library: Library = "polars" if _is_instance(table, "polars", "DataFrame") else "pandas"
        frame = cls(
            Schema(library),
            len(table),
            index=table.index if _is_instance(table, "pandas", "DataFrame") else None,
        )
        frame._add_table(table, labels)
        return frame

    @classmethod
    def _of_array(cls, array: NDArray[Any], what: str) -> "Frame":
        if array.ndim != 2:
            raise ValueError(
                f"{what} must be a table of rows and columns, got {array.ndim} dimensions. "
                "Reshape your data, with reshape(-1, 1) for one feature or reshape(1, -1) for one row"
            )
        frame = cls(Schema("numpy"), len(array))
        frame._add_array(array, [f"x{j}" for j in range(array.shape[1])])
        return frame

    @property
    def unsorted_times(self) -> bool:
        return (
            self.index is not None and self.index.dtype.kind == "M" and not self.index.is_monotonic_increasing
        )

    def add(self, values: Any, default_name: str, wanted: Sequence[str] = ()) -> list[str]:
        """Adds a column, or several, under names that no other has. Rows are matched by position."""
        table = values if _is_instance(values, "pandas", "Series") else as_table(values, default_name)
        labels = labels_of(table)
        if labels is None and table.ndim not in (1, 2):
            raise ValueError(f"{default_name} must have one or two dimensions, got {table.ndim}")
        if len(table) != self.rows:
            raise ValueError(f"{default_name} must have the {self.rows} rows of the table, got {len(table)}")
        self._note_misfits(table, default_name)
        if labels is None and table.ndim == 1:
            own = getattr(values, "name", None)
            labels = [own if isinstance(own, str) and own else default_name]
        elif labels is None:
            labels = [f"{default_name}{j}" for j in range(table.shape[1])]
        names: list[str] = []
        for name in wanted if len(wanted) == len(labels) else map(text_of, labels):
            while name in self.schema.labels or name in names:
                name += "_"
            names.append(name)
        if isinstance(table, np.ndarray):
            self._add_array(table.reshape(self.rows, len(names)), names)
        elif _is_instance(table, "pandas", "Series"):
            self._add_series(table, self.schema.add(names)[0])
        elif _is_instance(table, "pandas", "DataFrame"):
            self._add_table(table, list(names))
        else:
            for name, label in zip(names, labels, strict=True):
                self._add_array(np.asarray(table[label]).reshape(-1, 1), [name])
        return names

    def add_target(self, y: Any, wanted: Sequence[str] = ()) -> list[str] | dict[str, str]:
        """Gives the key `target`. Records of a flag and a number are scikit-survival's target."""
        if not (isinstance(y, np.ndarray) and y.dtype.names):
            return self.add(y, "y", wanted)
        flags = [name for name in y.dtype.names if y.dtype[name].kind == "b"]
        times = [name for name in y.dtype.names if y.dtype[name].kind in "iuf"]
        if len(y.dtype.names) != 2 or len(flags) != 1 or len(times) != 1:
            raise ValueError(f"records in y must have a boolean event and a numeric time, got {y.dtype}")
        # Its name must not cast doubt on which value is the event.
        time, event = wanted or (times[0], "event")
        return {"time": self.add_one(y[times[0]], time), "event": self.add_one(y[flags[0]] * 1, event)}

    def add_one(self, values: Any, default_name: str) -> str:
        if (shape := getattr(values, "shape", None) or np.asarray(values).shape)[1:]:
            raise ValueError(f"{default_name} must have one value for each row, got the shape {shape}")
        return self.add(values, default_name)[0]

    def _note_misfits(self, values: Any, what: str) -> None:
        if self.index is None or not hasattr(values, "iloc"):
            return
        if (
            not self.index.equals(values.index)
            and self.index.is_unique
            and self.index.isin(values.index).all()
        ):
            self.notes.append(
                f"{what} has the index of the table in another order, but rows are matched by position"
            )
        if (
            what == "y"
            and values.ndim == 1
            and isinstance(values.name, str)
            and values.name in self.schema.labels
        ):
            self.notes.append(
                f"the table still has a column {values.name}, like y; if that is the target, drop it"
            )

    def _add_array(self, array: NDArray[Any], names: list[str]) -> None:
        if array.dtype.kind in "iuf":
            self.blocks.append(_numbers(array, self.schema.add(names, [array.dtype] * len(names))))
            return
        if array.dtype.kind == "V":
            raise ValueError("an array of records is no table; give pare pandas.DataFrame(array)")
        import pandas as pd

        for j, name in enumerate(self.schema.add(names)):
            self._add_series(pd.Series(array[:, j], dtype=object if array.dtype == object else None), name)

    def _add_table(self, table: Any, labels: list[Hashable]) -> None:
        if not _is_instance(table, "pandas", "DataFrame"):
            self.schema.add(labels, table.dtypes if self.schema.library == "polars" else ())
            self.blocks.append(
                Block("arrow", table if len(labels) == table.shape[1] else table.select(labels))
            )
            return
        dtypes = table.dtypes.tolist()
        names = self.schema.add(labels, dtypes)
        for start, end in _runs(dtypes):
            if not _is_plain_number(dtypes[start]):
                self._add_series(table.iloc[:, start], names[start])
                continue
            part = table if end - start == len(names) else table.iloc[:, start:end]
            if len(part) >= _TALL and part.iloc[:, 0].to_numpy().flags.contiguous:
                for name, (_, series) in zip(names[start:end], part.items(), strict=True):
                    self.blocks.append(_numbers(series.to_numpy()[:, None], [name]))
                continue
            alike = len(set(dtypes[start:end])) == 1
            self.blocks.append(_numbers(part.to_numpy(None if alike else np.float64), names[start:end]))

    def _add_series(self, series: Any, name: str) -> None:
        kind, cells, values = _converted(series, name)
        labels = [text_of(value) for value in values]
        if len(labels) > _MOST_CODES and series.dtype != "category" and all(map(_NUMERAL.fullmatch, labels)):
            self.notes.append(
                f"column {name} has numbers as text, so it is a category; astype(float) would change that"
            )
        self.schema.dtypes[name] = series.dtype
        self.schema.values[name] = dict(zip(labels, values, strict=True))
        self.blocks.append(Block(kind, cells.reshape(-1, 1), [name], labels))


def _is_plain_number(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _runs(dtypes: list[object]) -> Iterator[tuple[int, int]]:
    """Where each run of plain numbers starts and ends. Any other column is a run by itself."""
    start = 0
    for plain, run in itertools.groupby(dtypes, _is_plain_number):
        end = start + sum(1 for _ in run)
        yield from [(start, end)] if plain else itertools.pairwise(range(start, end + 1))
        start = end


def _converted(series: Any, name: str) -> tuple[Kind, NDArray[Any], list[object]]:
    """A column's kind, its cells, and the values that those stand for if they are codes."""
    import pandas as pd

    if isinstance(series.dtype, pd.CategoricalDtype) and series.dtype.categories.dtype.kind in "iuf":
        return "numbered labels", series.astype(np.float64).to_numpy(), []
    content = pd.api.types.infer_dtype(series) if series.dtype == object else series.dtype.kind
    if content in ("c", "complex"):
        raise ValueError(f"Complex data not supported: column {name} has complex numbers")
    if content in ("i", "u", "f", "integer", "floating", "mixed-integer-float", "decimal", "empty"):
        return "numbers", series.to_numpy(np.float64, na_value=np.nan), []
    if content in ("M", "date", "datetime", "datetime64"):
        times = pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
        return "dates", (times - np.datetime64(0, "us")) / np.timedelta64(1, "s"), []
    if content in ("m", "timedelta"):
        return "numbers", pd.to_timedelta(series).dt.total_seconds().to_numpy(np.float64, na_value=np.nan), []
    try:
        codes, values = pd.factorize(series)
    except (TypeError, NotImplementedError):
        return "unusable", np.full(len(series), np.nan), ["holds lists or records, not numbers or text"]
    if content in ("mixed", "mixed-integer") and any(map(_is_number, values)):
        word = next(value for value in values if not _is_number(value))
        reason = f"mixes numbers with other values, such as {word!r}; make it all numbers or all text"
        return "unusable", np.full(len(series), np.nan), [reason]
    return "labels", codes.astype(np.min_scalar_type(-1 - len(values))), values.tolist()
