import numpy as np
import pandas as pd
import pytest

import pare
from support import bundled

METHODS = {"few": {"strategy": "forward", "features": 3}}


def records(frame):
    """As sksurv.util.Surv makes them."""
    y = np.empty(len(frame), [("cens", bool), ("months", float)])
    y["cens"], y["months"] = frame["status"] == "dead", frame["months"]
    return y


def test_records_give_what_named_columns_do():
    frame = bundled("tumours")
    x = frame.drop(columns=["months", "status"])
    named = pare.compare(frame, target={"time": "months", "event": "status"}, methods=METHODS)
    given = pare.compare(x, records(frame), methods=METHODS)
    assert given.summary.loc["few", "test_mean"] == named.summary.loc["few", "test_mean"] > 0.65
    np.testing.assert_array_equal(given.predict(x, "few"), named.predict(x, "few"))
    assert set(given.predictions["event"]) == {0, 1}
    assert set(given.curves["class"]) == {"low risk", "middle risk", "high risk"}
    selector = pare.Selector("forward", features=3).fit(x, records(frame))
    assert (selector.task_, selector.metric_) == ("survival", "concordance")
    assert selector.selected_ == given.selected("few")


def test_records_may_be_held_out():
    frame = bundled("tumours")
    x, y = frame.drop(columns=["months", "status"]), records(frame)
    result = pare.compare(x[:200], y[:200], test=(x[200:], y[200:]), methods=METHODS)
    assert result.predictions["actual"].tolist() == y["months"][200:].tolist()


def test_other_records_are_refused():
    with pytest.raises(ValueError, match="boolean event and a numeric time"):
        pare.Selector().fit(np.eye(20), np.zeros(20, [("a", float), ("b", float)]))


def test_a_selector_has_q_values_and_may_find_nothing():
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(120, 20)))
    selector = pare.Selector("discover").fit(x, x[3] - x[8] + random.normal(size=120))
    assert selector.selected_ == np.flatnonzero(selector.q_values_ <= 0.1).tolist() == [3, 8]
    selector.fit(x, random.normal(size=120))
    assert selector.transform(x).shape == (120, 0)


def test_results_have_the_evidence_and_the_chance():
    random = np.random.default_rng(1)
    x = pd.DataFrame(random.normal(size=(80, 10)))
    y = x[2] + random.normal(size=80)
    result = pare.compare(x, y.to_numpy(), methods={"m": {"strategy": "discover"}}, permutations=9)
    assert result.summary.loc["m", "p_chance"] == 0.1
    assert result.evidence.query("final == 1")["feature"].tolist() == [2]
