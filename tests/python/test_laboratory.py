"""Genes in rows with a sheet of samples, as files and as frames."""

import pandas as pd
import pytest

import pare
from support import ROOT

OTUS, SHEET = ROOT / "experiments/data/gut.tsv", ROOT / "experiments/data/gut-samples.csv"
KEYS = {
    "target": "diagnosis",
    "ignore": "treated",
    "model": "logistic",
    "methods": {"m": {"strategy": "all"}},
}
pytestmark = pytest.mark.filterwarnings("ignore")


def otus(**options):
    return pd.read_csv(OTUS, sep="\t", skiprows=1, **options)


def samples():
    return otus(index_col=0).drop(columns="taxonomy").T


def as_parquet(frame, path):
    frame.to_parquet(path)
    return path


def plain():
    return samples().join(pd.read_csv(SHEET, index_col=0))


@pytest.mark.parametrize(
    "layout",
    [
        lambda: {"data": OTUS, "transpose": True, "join": SHEET},
        lambda: {"data": OTUS, "transpose": True, "join": pd.read_csv(SHEET)},
        lambda: {"data": otus(), "transpose": True, "join": pd.read_csv(SHEET, index_col=0)},
        lambda: {"data": otus(index_col=0), "transpose": True, "join": str(SHEET)},
        lambda: {
            "data": as_parquet(otus(), "otus.parquet"),
            "transpose": True,
            "join": as_parquet(pd.read_csv(SHEET), "sheet.parquet"),
        },
        lambda: {"data": samples(), "join": {"path": pd.read_csv(SHEET), "on": "sample"}},
    ],
)
def test_every_layout_gives_the_plain_table(layout):
    wanted, got = pare.compare(plain(), **KEYS), pare.compare(**layout(), **KEYS)
    assert got.selected("m") == wanted.selected("m")
    pd.testing.assert_frame_equal(got.predict_proba(plain(), "m"), wanted.predict_proba(plain(), "m"))


def test_a_test_frame_is_read_as_the_data_is():
    genes = samples().T
    got = pare.compare(genes.iloc[:, :60], test=genes.iloc[:, 60:], transpose=True, join=SHEET, **KEYS)
    wanted = pare.compare(plain()[:60], test=plain()[60:], **KEYS)
    pd.testing.assert_frame_equal(got.predict_proba(plain(), "m"), wanted.predict_proba(plain(), "m"))


def test_frames_are_never_paired_by_position():
    with pytest.raises(ValueError, match="lacks G01"):
        pare.compare(samples(), join=pd.read_csv(SHEET, index_col=0).drop("G01"), **KEYS)
    with pytest.raises(ValueError, match="transpose must be true"):
        pare.compare(otus(), join=SHEET, **KEYS)
    with pytest.raises(ValueError, match="names of the features in the first column"):
        pare.compare(samples().T.reset_index(drop=True), transpose=True, join=SHEET, **KEYS)
