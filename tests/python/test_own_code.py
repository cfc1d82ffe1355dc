"""Estimators and scorers of the caller's."""

from typing import ClassVar

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFE, SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier, KFold, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import pare
from support import (
    PROGRAM,
    MeanShifter,
    mixed,
    output_of,
    split_off_target,
)

X, Y = split_off_target("diabetes")
WINE, CULTIVAR = split_off_target("wine")
FEW = {"few": {"strategy": "forward", "features": 2}}
STRATEGIES = [
    line.split()[1] for line in output_of(PROGRAM, "list").splitlines() if line.startswith("  strategy")
]


class Recorder(DummyClassifier):
    tables: ClassVar = []

    def predict_proba(self, X):
        self.tables.append(X)
        return super().predict_proba(X)


def spy(seen):
    class Spy(ClassifierMixin, BaseEstimator):
        def fit(self, X, y, sample_weight=None):
            seen.append((X, y, sample_weight))
            self.classes_ = np.unique(y)
            return self

        def predict(self, X):
            seen.append((X, None, None))
            return np.repeat(self.classes_[:1], len(X))

    return Spy()


@pytest.mark.parametrize("form", [lambda frame: frame, pd.DataFrame.convert_dtypes, pl.from_pandas])
def test_an_estimator_gets_the_callers_own_rows_and_columns(form):
    frame = mixed().assign(
        when=pd.date_range("2020-01-01", periods=120, freq="h", tz="UTC"),
        small=np.float32(0.1) * np.arange(120, dtype="f4"),
    )
    y, weights, seen = frame.pop("y"), np.arange(1.0, 121), []
    table = form(frame)
    selector = pare.Selector(
        "all",
        model=spy(seen),
        cv=[(range(30, 120), range(30))],
        feature_groups={"g": ["size", "grade"]},
        categorical=["count"],
    )
    selector.fit(table, y, sample_weight=weights)
    (train, classes, given), (test, _, _) = seen
    assert (classes.tolist(), given.tolist(), len(test)) == (y[30:].tolist(), weights[30:].tolist(), 30)
    if isinstance(table, pl.DataFrame):
        assert train.schema == table.schema and train.equals(table[30:])
    else:
        pd.testing.assert_frame_equal(train, table[30:], check_exact=True)


@pytest.mark.parametrize(
    ("estimator", "scoring"),
    [
        (RandomForestClassifier(5, random_state=0), "balanced_accuracy"),
        (RandomForestClassifier(5, random_state=0), "neg_log_loss"),
        (make_pipeline(StandardScaler(), RidgeClassifier()), "f1_macro"),
        (
            KNeighborsClassifier(),
            metrics.make_scorer(metrics.recall_score, labels=[CULTIVAR[0]], average="macro", pos_label=None),
        ),
        (KNeighborsClassifier(), lambda estimator, X, y: estimator.score(X, y)),
    ],
)
def test_scores_are_scikit_learns(estimator, scoring):
    folds = StratifiedKFold(3)
    result = pare.compare(
        WINE,
        CULTIVAR,
        model=estimator,
        metric=scoring,
        methods={"all": {}},
        cv={"search": folds, "test": folds},
    )
    wanted = cross_val_score(estimator, WINE, CULTIVAR, cv=folds, scoring=scoring)
    np.testing.assert_allclose(result.folds["test_score"], wanted)
    assert result.summary.loc["all", "final_search_score"] == pytest.approx(wanted.mean())
    np.testing.assert_array_equal(result.predict(WINE), clone(estimator).fit(WINE, CULTIVAR).predict(WINE))


def test_an_estimators_own_threshold_stands():
    frame = mixed()
    x, y = frame[["size"]], frame["y"]
    estimator = FixedThresholdClassifier(LogisticRegression(), threshold=0.2)
    fitted = clone(estimator).fit(x, y)
    for scoring in ("roc_auc", "accuracy", "neg_log_loss"):
        result = pare.compare(x, y, model=estimator, metric=scoring, methods={"all": {}}, cv=KFold(3))
        np.testing.assert_array_equal(result.predict(x), fitted.predict(x))
        np.testing.assert_allclose(result.predict_proba(x), fitted.predict_proba(x))
        np.testing.assert_allclose(
            result.folds["test_score"], cross_val_score(estimator, x, y, cv=KFold(3), scoring=scoring)
        )


@pytest.mark.parametrize("metric", ["log_loss", "neg_log_loss"])
def test_margins_are_not_scored_as_probabilities(metric):
    with pytest.raises(ValueError, match="needs predict_proba, which RidgeClassifier lacks"):
        pare.compare(WINE, CULTIVAR, model=RidgeClassifier(), metric=metric)


def test_a_fold_may_lack_a_class():
    selector = pare.Selector("all", model=KNeighborsClassifier(), metric="accuracy", cv=KFold(3)).fit(
        WINE, CULTIVAR
    )
    assert selector.search_score_ == pytest.approx(
        cross_val_score(KNeighborsClassifier(), WINE, CULTIVAR, cv=KFold(3)).mean()
    )


def test_selections_are_scikit_learns():
    tree, scaled = (
        DecisionTreeRegressor(max_depth=3, random_state=0),
        make_pipeline(StandardScaler(), Ridge()),
    )
    for strategy, ours, theirs in [
        (
            "backward",
            tree,
            SequentialFeatureSelector(tree, n_features_to_select=7, direction="backward", cv=KFold(3)),
        ),
        ({"name": "rfe", "step": 1}, LinearRegression(), RFE(LinearRegression(), n_features_to_select=7)),
        (
            {"name": "rfe", "step": 1},
            scaled,
            RFE(scaled, n_features_to_select=7, importance_getter="named_steps.ridge.coef_"),
        ),
    ]:
        selector = pare.Selector(strategy, model=ours, features=7, cv=KFold(3), metric="r2").fit(
            X.to_numpy(), Y
        )
        np.testing.assert_array_equal(selector.support_, theirs.fit(X.to_numpy(), Y).get_support())


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("key", ["model", "scorer"])
def test_under_every_strategy(strategy, key):
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(80, 4)), columns=list("abcd"))
    y = 3 * x["c"] + random.normal(0, 0.3, 80)
    shorter = {
        "boruta": {"iterations": 12},
        "stability": {"subsamples": 6},
        "ipls": {"intervals": 4},
        "cars": {"iterations": 5},
    }
    keys = {
        "strategy": {"name": strategy} | shorter.get(strategy, {}),
        key: LinearRegression(),
        "cv": 2,
        "budget": {"evaluations": 15},
    }
    own_means = ("all", "auto", "mrmr", "jmi", "cmim", "splicing", "decorrelate", "discover", "ipss")
    if key == "scorer" and strategy in own_means:
        with pytest.raises(ValueError, match="is of no use"):
            pare.Selector(**keys).fit(x, y)
    else:
        assert "c" in pare.Selector(**keys).fit(x, y).selected_


def test_weights_by_permutation_serve_an_estimator_that_encodes_for_itself():
    frame = mixed()[["count", "colour", "size", "y"]]
    encode = make_column_transformer(
        (OneHotEncoder(), lambda part: [name for name in part if name == "colour"]),
        remainder=StandardScaler(),
    )
    selector = pare.Selector("rank", model=make_pipeline(encode, LogisticRegression()), features=2).fit(
        frame.iloc[:, :3], frame["y"]
    )
    assert selector.selected_ == ["colour", "size"]


def test_after_a_preprocessor_and_an_extractor():
    x, y = split_off_target("gasoline")
    methods = {
        "pcr": {"extract": {"name": "pca", "components": 4}},
        "few": {"strategy": "rank", "scorer": "pearson", "features": 3},
    }
    ours, theirs = (
        pare.compare(x, y, model=model, preprocess="snv", methods=methods)
        for model in ("linear", LinearRegression())
    )
    for method in methods:
        np.testing.assert_allclose(theirs.predict(x, method), ours.predict(x, method))
    np.testing.assert_allclose(theirs.summary["test_mean"], ours.summary["test_mean"])


@pytest.mark.wheel
@pytest.mark.parametrize("library", ["lightgbm", "xgboost"])
def test_boosting_libraries_take_categories_and_any_classes(library):
    module = __import__(library)
    options = {"n_estimators": 8, "max_depth": 2, "learning_rate": 0.5}
    model = (
        module.LGBMClassifier(verbose=-1, **options)
        if library == "lightgbm"
        else module.XGBClassifier(enable_categorical=True, **options)
    )
    frame = mixed(200).astype({"colour": "category"})
    methods = {name: {"strategy": name, "features": 2} for name in ("forward", "rfe")}
    result = pare.compare(frame, target="y", model=model, methods=methods, cv={"search": 2, "test": 2})
    assert result.selected("forward") == ["size", "colour"]
    assert (result.predict(frame, "forward") == frame["y"]).mean() > 0.85


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame, lambda columns: np.array([columns["a"]]).T])
def test_new_rows_may_have_fractions_and_sizes_that_training_had_not(form):
    a = np.arange(50, dtype="i1") % 10
    result = pare.compare(form({"a": a}), 100.0 * a, model=LinearRegression(), methods={"all": {}})
    for new in ([0.9, 2.5], [300.0]):
        np.testing.assert_allclose(result.predict(form({"a": new})), 100 * np.array(new))


@pytest.mark.parametrize("source", ["frame", "file"])
def test_one_new_row_has_the_types_of_training(source):
    frame, seen = mixed().assign(count=lambda frame: frame["count"].astype("int8")), Recorder.tables
    frame.to_csv("t.csv", index=False)
    result = pare.compare(
        frame if source == "frame" else "t.csv", target="y", model=Recorder(), methods={"all": {}}, n_jobs=1
    )
    trained = seen[-1].dtypes
    result.predict(frame.head(1).assign(grade=None, colour="blue"))
    assert seen[-1].dtypes.equals(trained) and seen[-1].loc[0, "colour"] == "blue"
    result.predict(frame.head(1).assign(count=1000.5))
    assert seen[-1].loc[0, "count"] == 1000.5


def test_a_metric_cannot_misread_x():
    with pytest.raises(ValueError, match="cannot read it"):
        pare.Selector("all", metric=lambda estimator, X, y: X.shape[1]).fit(X, Y)


def test_a_plain_class_with_fit_and_predict_is_an_estimator():
    assert pare.Selector("all", model=MeanShifter()).fit(X, Y).search_score_ == pytest.approx(
        Y.std(), rel=0.02
    )


def test_an_error_that_the_interpreter_raises_comes_back_whole():
    class Faulty(MeanShifter):
        def fit(self, X, y):
            return len(5)

    with pytest.raises(TypeError, match="has no len"):
        pare.Selector("forward", model=Faulty()).fit(X, Y)


@pytest.mark.parametrize("key", ["model", "metric", "strategy", "cv"])
def test_an_exception_comes_back_as_it_is(key):
    error = KeyError("mine")

    def fail(*_arguments):
        raise error

    code = {
        "model": type("Broken", (Ridge,), {"fit": fail})(),
        "cv": type("Broken", (), {"split": fail})(),
    }.get(key, fail)
    keys = (
        {"methods": {"all": {}, "own": {"strategy": code}}}
        if key == "strategy"
        else {key: code, "methods": FEW}
    )
    with pytest.raises(KeyError) as caught:
        pare.compare(X, Y, **keys)
    assert caught.value is error and caught.traceback[-1].name == "fail"
