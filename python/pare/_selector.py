"""The scikit-learn selector."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from pare._call import call_engine, thread_count, warn
from pare._engine import engine
from pare._frames import Frame, as_table, labels_of
from pare._keys import Keys
from pare._strategy import Search, Strategy, Subset

Component = str | Mapping[str, Any]

_METHOD_KEYS = (
    "strategy",
    "scorer",
    "model",
    "features",
    "size_rule",
    "size_penalty",
    "keep",
    "extract",
    "preprocess",
    "class_weight",
    "scale",
    "budget",
    "runs",
)


def _array_of(frame: Any) -> NDArray[Any]:
    """Numbers of any type become plain ones, with NaN for gaps."""
    if all(isinstance(dtype, np.dtype) and dtype.kind != "b" for dtype in frame.dtypes):
        return np.array(frame)
    numeric = all(dtype.kind in "iufb" for dtype in frame.dtypes)
    return np.asarray(frame.to_numpy(np.float64 if numeric else object, copy=True, na_value=np.nan))


class Selector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Selects features with one of pare's methods.

    A component is a name, such as "knn", or a dict, such as {"name": "knn", "k": 7}. The command `pare list`
    shows them all. None gives a key its default in an experiment.

    Parameters
    ----------
    strategy : str, dict or function, default="auto"
        Proposes subsets. A function gets a `pare.Search`, and returns the positions of features.
    model : str, dict or estimator, optional
        Judges subsets. The default is "knn" for classes, "ridge" for numbers and "cox" for survival.
    scorer : str, dict or estimator, optional
        A filter or model that guides the strategy in place of `model`.
    features : int or dict, optional
        How many to select: a number, or {"min": 2, "max": 30}.
    metric : str, dict or scorer, optional
        The default is "roc_auc" for classes, "rmse" for numbers and "concordance" for survival.
    cv : int, str, dict, splitter or list of (train, test), optional
        The search folds. The default is five, which are shuffled, stratified and keep `groups` whole.
    budget : dict, optional
        Any of "evaluations", "seconds" and "patience".
    keep, categorical, spectrum : list of labels or positions, optional
        Columns that are always selected, numbers that are categories, and the input of `preprocess`.
    feature_groups : dict of lists of labels or positions, optional
        Columns that are selected together.
    size_rule, size_penalty, extract, preprocess, class_weight, scale, runs : optional
        As the keys of a method.
    task : {"classification", "regression", "survival"}, optional
        By default the metric, the model or `y` decides.
    positive : label, optional
        The positive one of two classes.
    missing : value or list, optional
        Values that stand for a missing cell, such as -999.
    seed : int, default=0
    n_jobs : int, optional
        The threads to use. The default is every core, or OMP_NUM_THREADS if that is less.
    progress : bool, default=True
        Whether a long fit shows a bar in a terminal or notebook.

    Attributes
    ----------
    support_ : ndarray of bool
    selected_ : list
        The labels of the selected columns, or their positions in an array.
    weights_ : ndarray
        A weight for each feature; all NaN if the strategy has none.
    q_values_ : ndarray
        For each feature, from "discover" and "ipss"; otherwise all NaN.
    search_score_ : float
        The score of the selection on the search folds. It is optimistic; `pare.compare` tests a method.
    score_by_size_ : dict
        The best score of each size that the search scored.
    evaluations_ : int
        How many subsets it scored.
    setting_ : dict
        The values that parameters left to "auto" were given.
    task_, metric_ : str
    """

    def __init__(
        self,
        strategy: Component | Callable[[Search], Subset | None] = "auto",
        *,
        model: Component | BaseEstimator | None = None,
        scorer: Component | BaseEstimator | None = None,
        features: int | Mapping[str, int] | None = None,
        metric: Component | Callable[..., float] | None = None,
        cv: Any = None,
        budget: Mapping[str, float] | None = None,
        keep: Iterable[Hashable] | None = None,
        categorical: Iterable[Hashable] | None = None,
        spectrum: Iterable[Hashable] | None = None,
        feature_groups: Mapping[str, Iterable[Hashable]] | None = None,
        size_rule: str | None = None,
        size_penalty: float | None = None,
        extract: Component | None = None,
        preprocess: Component | Iterable[Component] | None = None,
        class_weight: str | None = None,
        scale: str | None = None,
        runs: int | None = None,
        task: str | None = None,
        positive: Hashable = None,
        missing: object = None,
        seed: int = 0,
        n_jobs: int | None = None,
        progress: bool = True,
    ) -> None:
        self.strategy = strategy
        self.model = model
        self.scorer = scorer
        self.features = features
        self.metric = metric
        self.cv = cv
        self.budget = budget
        self.keep = keep
        self.categorical = categorical
        self.spectrum = spectrum
        self.feature_groups = feature_groups
        self.size_rule = size_rule
        self.size_penalty = size_penalty
        self.extract = extract
        self.preprocess = preprocess
        self.class_weight = class_weight
        self.scale = scale
        self.runs = runs
        self.task = task
        self.positive = positive
        self.missing = missing
        self.seed = seed
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> "Selector":
        """Selects among all columns of `X`. Rows of one group stay on one side of every fold.

        For survival, `y` is scikit-survival's array of records: whether there was an event, and the time.
        """
        table = as_table(X)
        frame = Frame.of(table)
        frame.dates_are_numbers = True
        self._check_size(frame, y)
        labels = labels_of(table)
        label = self._label()
        with Keys(thread_count(self.n_jobs), stored=False, schema=frame.schema) as keys:
            names, keys.unsorted_times = list(frame.schema.labels), frame.unsorted_times
            # Positions count among the columns of X, so these come before the others join those.
            data = keys.experiment(
                {name: getattr(self, name) for name in ("categorical", "spectrum", "feature_groups")}
            )
            keep = keys.experiment({"keep": self.keep})
            target = frame.add_target(y)
            roles: dict[str, Any] = {"target": target}
            if groups is not None:
                roles["groups"] = {"column": frame.add_one(groups, "groups")}
            if sample_weight is not None:
                roles["weights"] = frame.add_one(sample_weight, "sample_weight")
            keys.target = frame.schema.field(target["time"] if isinstance(target, dict) else target[0])
            data |= keys.experiment(
                {
                    "path": frame,
                    "name": "X",
                    "task": self.task,
                    "positive": self.positive,
                    "missing": self.missing,
                }
                | roles
            )
            method = (
                keys.experiment({name: getattr(self, name) for name in _METHOD_KEYS if name != "keep"}) | keep
            )
            folds = self.cv
            if hasattr(type(folds), "get_n_splits") and type(folds).__name__ != "LeaveOneOut":
                folds = folds.split(table, y, groups)
            tree = keys.experiment(
                {"metric": self.metric, "seed": self.seed, "cv": {"search": folds, "test": "none"}}
            )
            tree |= {"data": data, "methods": {label: method}}
            keys.check()
            warn(frame.notes)
            results = call_engine(
                lambda call: engine.select(call, tree),
                keys.threads,
                progress=self.progress,
                on_stop=keys.stop,
            )
        results.raise_failure()
        warn(results.method_notes())
        self._learn(results, label, names, labels)
        return self

    def _label(self) -> str:
        """As that of a method in an experiment, it names the strategy's random stream."""
        if callable(self.strategy):
            return Strategy(self.strategy).name
        return str(self.strategy.get("name") if isinstance(self.strategy, Mapping) else self.strategy)

    def _check_size(self, frame: Frame, y: object) -> None:
        """In the words of scikit-learn, whose users' code looks for them."""
        shape = frame.rows, len(frame.schema.labels)
        if y is None:
            raise ValueError("Selector requires y to be passed, but the target y is None")
        for count, unit, least in ((shape[0], "sample", 2), (shape[1], "feature", 1)):
            if count < least:
                raise ValueError(
                    f"Found array with {count} {unit}(s) (shape={shape}) "
                    f"while a minimum of {least} is required."
                )

    def _learn(self, results: Any, label: str, names: list[str], labels: list[Hashable] | None) -> None:
        data, selection = results.datasets()[0], results.selection(label, 0)
        # A column that the folds go by is no feature.
        position_of = {name: j for j, name in enumerate(names)}
        positions = [position_of[name] for name in data["features"]]
        chosen, features = [positions[j] for j in selection["features"]], len(names)
        self.task_, self.metric_ = data["task"], data["metric"]
        self.search_score_, self.score_by_size_ = selection["search_score"], selection["by_size"]
        self.evaluations_ = selection["evaluations"]
        self.setting_ = selection["setting"] | selection["setting_words"]
        self.n_features_in_ = features
        self.support_ = np.zeros(features, bool)
        self.support_[chosen] = True
        self.weights_ = np.full(features, np.nan)
        if len(selection["weights"]):
            self.weights_[positions] = selection["weights"]
        self.q_values_ = np.full(features, np.nan)
        if len(selection["q_values"]):
            self.q_values_[positions] = selection["q_values"]
        self.selected_ = chosen if labels is None else [labels[j] for j in chosen]
        self._labels = labels
        if labels is not None and all(isinstance(own, str) for own in labels):
            self.feature_names_in_ = np.array(labels, object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The labels of the selected columns. Those of an array are x0, x1, ..., as in scikit-learn."""
        check_is_fitted(self)
        if input_features is None and self._labels is not None:
            return np.fromiter(self.selected_, object, len(self.selected_))
        names: NDArray[np.object_] = super().get_feature_names_out(input_features)
        return names

    def transform(self, X: Any) -> Any:
        """The selected columns of `X`: an array, or what `set_output` asks for."""
        check_is_fitted(self)
        table = as_table(X)
        labels = labels_of(table)
        if labels is None:
            array = validate_data(self, table, dtype=None, ensure_all_finite=False, reset=False)
            return array[:, self.support_]
        if self._labels is None or labels != self._labels:
            self._check_labels(labels)
        positions = np.flatnonzero(self.support_).tolist()
        part = (
            table.iloc[:, positions]
            if hasattr(table, "iloc")
            else table.select([labels[j] for j in positions])
        )
        wanted = (
            getattr(self, "_sklearn_output_config", {}).get("transform") or get_config()["transform_output"]
        )
        if wanted == type(part).__module__.partition(".")[0]:
            return part
        return np.array(part) if not hasattr(part, "iloc") else _array_of(part)

    def _check_labels(self, labels: list[Hashable]) -> None:
        if all(isinstance(label, str) for label in [*labels, *(self._labels or [])]):
            import pandas as pd

            header = pd.DataFrame(np.empty((1, len(labels))), columns=labels)
            validate_data(self, header, skip_check_array=True, reset=False)
        elif self._labels is not None or len(labels) != self.n_features_in_:
            raise ValueError(f"X must have the {self.n_features_in_} columns that fit saw, in the same order")

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
