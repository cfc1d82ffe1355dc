"""Comparisons, as the command line runs them."""

from collections.abc import Mapping, Sequence
from typing import Any

from pare._call import call_engine, thread_count, warn
from pare._engine import engine
from pare._frames import Frame, as_table, with_index
from pare._keys import Keys
from pare._results import Results, StrPath, is_path, path_of
from pare._schema import Field, Schema


def compare(
    data: Any,
    y: Any = None,
    *,
    test: Any = None,
    out: StrPath | None = None,
    fresh: bool = False,
    n_jobs: int | None = None,
    progress: bool = True,
    **keys: Any,
) -> Results:
    """Compares methods of feature selection, on rows that their searches never saw.

    Args:
        data: A pandas or polars frame, an Arrow table, an array, or the path of a file. For several data
            sets, a list of dicts, each with its table under "path" and keys of its own.
        y: The target, unless the key `target` names a column of `data`. For survival, scikit-survival's
            array of records.
        test: Rows to hold out in place of test folds: a table, a path, or (X, y).
        out: A results folder to write. If it holds part of this comparison, only the rest is run.
        fresh: Whether to repeat the searches that `out` already holds.
        n_jobs: The threads to use. The default is every core, or OMP_NUM_THREADS if that is less.
        progress: Whether a long run shows a bar in a terminal or notebook.
        **keys: Those of an experiment, such as `methods`, `model`, `metric` and `cv`, and those of its
            `data`, such as `target`, `groups` and `ignore`. Without `methods`, it is the default experiment.
            `join` may be a table. Under it and under `transpose`, a pandas index counts as the first column.
    """
    if "sample_weight" in keys:
        raise ValueError("compare takes the weights of the rows as weights=, not sample_weight=")
    shared = {key: keys.pop(key) for key in engine.data_keys if key in keys}
    with Keys(thread_count(n_jobs), stored=True) as converter:
        if isinstance(data, list) and data and all(isinstance(item, Mapping) for item in data):
            if y is not None or test is not None:
                raise ValueError("y and test are for one data set; give each of several the key target")
            sets = [_DataSet(converter, shared | dict(item)) for item in data]
            converter.schema = Schema.common([one.schema for one in sets])
            values = {text: value for one in sets for text, value in one.target.values.items()}
            converter.target, converter.splitter_data = Field("target", values=values), (None, None, None)
            tree: dict[str, Any] = {"data": [one.keys for one in sets]}
        else:
            name = None if is_path(data) else keys.get("name")
            sets = [_DataSet(converter, shared | {"path": data, "name": name}, y)]
            tree = {"data": sets[0].keys}
        levels = _levels_of(keys.pop("cv", None))
        if test is not None:
            if "test" in levels:
                raise ValueError("test is the rows to hold out, so cv cannot give test folds too")
            levels["test"] = {"file": sets[0].test_table(test)}
        tree |= converter.experiment(keys | {"cv": levels or None})
        return _run(converter, tree, b"", out, fresh, progress, [(one.schema, one.target) for one in sets])


def run(
    experiment: StrPath,
    *,
    out: StrPath | None = None,
    fresh: bool = False,
    n_jobs: int | None = None,
    progress: bool = True,
    **keys: Any,
) -> Results:
    """Runs the experiment of a YAML file. `keys` replace its own; the other arguments are as in `compare`."""
    with Keys(thread_count(n_jobs), stored=True) as converter:
        return _run(
            converter, converter.experiment(keys), path_of("experiment", experiment), out, fresh, progress
        )


def load(folder: StrPath, *, trust: bool = False, n_jobs: int | None = None) -> Results:
    """Opens a results folder, of Python or of the command line.

    A folder may hold an estimator or scorer as a pickle, and loading one runs code. Unless it was you who
    stored it, on this machine, that happens only with `trust`.
    """
    path = path_of("folder", folder)
    return Results(
        call_engine(lambda call: engine.load(call, path), thread_count(n_jobs), trust=trust), n_jobs, trust
    )


def _run(
    converter: Keys,
    tree: dict[str, Any],
    file: bytes,
    out: StrPath | None,
    fresh: bool,
    progress: bool,
    sources: Sequence[tuple[Schema, Field]] = (),
) -> Results:
    converter.check()
    folder = b"" if out is None else path_of("out", out)
    native = call_engine(
        lambda call: engine.compare(call, tree, file, folder, bool(fresh)),
        converter.threads,
        progress=progress,
        on_stop=converter.stop,
    )
    warn(native.method_notes())
    results = Results(native, converter.threads, trust=False, sources=sources)
    try:
        native.raise_failure()
    except RuntimeError as failure:
        if not any(results.methods(number) for number in range(len(results.datasets))):
            raise
        warn([f"a method failed, and the results lack it: {failure}"])
    return results


def _levels_of(cv: Any) -> dict[str, Any]:
    """Folds by themselves are those of the test."""
    both = isinstance(cv, Mapping) and ("search" in cv or "test" in cv)
    levels = {} if cv is None else dict(cv) if both else {"test": cv}
    if type(levels.get("test")).__name__ == "TimeSeriesSplit":
        levels.setdefault("search", {"time": 5, "by": "row"})
    return levels


class _DataSet:
    """The keys of one table. It leaves the converter set up for that table's columns."""

    def __init__(self, converter: Keys, keys: dict[str, Any], y: Any = None) -> None:
        data = keys.get("path")
        self.schema, self.target = converter.schema, converter.target = Schema(), Field("target")
        self._added_targets: list[str] = []
        transposed = bool(keys.get("transpose"))
        self._reads_index = transposed or keys.get("join") is not None
        if y is not None and (is_path(y) or keys.get("target") is not None or is_path(data) or transposed):
            raise ValueError(
                "give the values of the target as y, with a table that has a row for each, "
                "or else its column as target="
            )
        if data is None or is_path(data):
            self.keys = converter.experiment(keys)
            return
        table = as_table(data, "data")
        frame = self._frame_of(table, "data")
        if transposed:  # so its labels are not those of the features
            self.keys = converter.experiment(keys | {"path": frame})
            return
        self.schema = converter.schema = frame.schema
        vectors = {key: keys.pop(key) for key in ("groups", "weights") if converter.is_vector(keys.get(key))}
        self.keys = converter.experiment(keys | {"path": frame})
        if y is not None:
            added = frame.add_target(y)
            self._added_targets = list(added.values() if isinstance(added, dict) else added)
            self.keys |= converter.experiment({"target": added})
        if "groups" in vectors:
            self.keys["groups"] = {"column": frame.add_one(vectors["groups"], "groups").encode()}
        if "weights" in vectors:
            self.keys["weights"] = frame.add_one(vectors["weights"], "weights").encode()
        if (target := self.keys.get("target")) and not isinstance(target, dict):
            name = (target[0] if isinstance(target, list) else target).decode()
            self.target = converter.target = frame.schema.field(name)
        converter.splitter_data = table, y, vectors.get("groups")
        converter.unsorted_times |= frame.unsorted_times
        warn(frame.notes)

    def _frame_of(self, table: Any, what: str) -> Frame:
        return Frame.of(with_index(table) if self._reads_index else table, what)

    def test_table(self, test: Any) -> Any:
        if is_path(test):
            return test
        if isinstance(test, tuple) != bool(self._added_targets) or (
            isinstance(test, tuple) and len(test) != 2
        ):
            raise ValueError(
                "test must be a pair (X, y) if y is given, and otherwise a table with the target"
            )
        frame = self._frame_of(test[0] if self._added_targets else test, "test")
        if self._added_targets:
            frame.add_target(test[1], self._added_targets)
        frame.description = "the test table"
        return frame
