"""Scores, as people print, tabulate and store them."""

import copy
import dataclasses
import json
import operator
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

import n4m.stats
from n4m.stats import score

Y, P = np.array([1.0, 3, 5, 7]), np.array([2.0, 2, 6, 6])
TABLE = {"fat": [1, 2], "water": [60, 70]}
each_way = pytest.mark.parametrize("hold", [list, np.asarray])


@each_way
def test_it_is_a_mapping_that_prints(hold):
    scores = score(hold(Y), hold(P), metrics=["R2", "within_2fold"])
    assert dict(scores) == json.loads(json.dumps(scores)) == {"r2": 0.8, "within_2fold": 100}
    assert (scores.r2, scores["r2"], scores.n, scores["n_ratio"]) == (0.8, 0.8, 4, 4)
    assert type(scores.n) is int
    assert repr(scores).splitlines()[:2] == ["r2            0.8", "within_2fold  100"]
    assert pickle.loads(pickle.dumps(scores)) == copy.deepcopy(scores) == scores != score(Y, P)
    with pytest.raises(AttributeError, match=r"mae is not among.*r2"):
        _ = scores.mae


@pytest.mark.parametrize("name", ["n", "n_omitted", "rmse", "RMSE"])
def test_what_can_be_looked_up_is_in_it(name):
    scores = score(Y, P)
    assert name in scores
    assert scores.get(name) == scores[name] == getattr(scores, name)


@pytest.mark.parametrize("name", ["n_ratio", "bias", "nonsense", "all", "rmse,mae", "", 0, None])
def test_what_is_not_in_it_cannot_be_looked_up(name):
    scores = score(Y, P)
    assert name not in scores
    with pytest.raises(KeyError):
        scores[name]


def test_a_parameter_may_be_spelled_in_any_way():
    scores = score(Y, P, metrics="pinball(0.50)")
    assert dict(scores) == {"pinball(0.5)": 0.5}
    assert scores["pinball(.5)"] == 0.5


@pytest.mark.parametrize("hold", [np.asarray, xr.DataArray])
def test_nothing_in_it_can_change(hold):
    scores = score(hold(np.eye(2)), hold(np.ones((2, 2))))
    for each in (scores, pickle.loads(pickle.dumps(scores))):
        for array in (each.rmse, each.n):
            with pytest.raises(ValueError, match=r"read-only|view"):
                array[0] = 0
    for change in (scores.clear, scores.popitem, lambda: scores.update(mae=0)):
        with pytest.raises(TypeError, match="read-only"):
            change()
    with pytest.raises(TypeError, match="read-only"):
        scores["mae"] = 0


@each_way
def test_tables_of_scores_hold_numbers(hold):
    a, b = score(hold(Y), hold(P)), score(hold(Y), hold(Y))
    assert pd.DataFrame({"a": a, "b": b}).to_dict() == {"a": dict(a), "b": dict(b)}
    assert pd.DataFrame([a, b]).to_dict("records") == [dict(a), dict(b)]
    assert a.to_frame().to_dict("records") == [{"n": 4, "n_omitted": 0, **a}]


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_columns_keep_their_labels(table):
    scores = score(table(TABLE), [[2, 63], [3, 73]], metrics="mae")
    for each in (scores, pickle.loads(pickle.dumps(scores))):
        assert each.to_frame()["mae"].to_dict() == {"fat": 1, "water": 3}
        assert repr(each).splitlines()[:2] == ["             fat  water", "mae            1      3"]
    candidates = score(table({"y": [1, 2]}), table(TABLE))
    assert list(candidates.to_frame().index) == ["fat", "water"]


def test_many_scores_print_in_short():
    scores = score(np.zeros((1, 2, 5)), np.arange(10).reshape(1, 2, 5), metrics="mae")
    assert [line.split() for line in repr(scores).splitlines()[:3]] == [
        ["0", "0", "0", "0", "...", "1", "1", "1"],
        ["0", "1", "2", "3", "...", "2", "3", "4"],
        ["mae", "0", "1", "2", "3", "...", "7", "8", "9"],
    ]
    assert scores.to_frame().loc[(1, 2), "mae"] == 7


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("_score", "score"),
        ("_frames", "score_frame"),
        ("_core", "kernel"),
        ("_regression_scores", "regression_scores"),
        ("_accumulator", "Accumulator.update"),
    ],
)
def test_pickled_functions_of_the_first_release_open_before_any_import(module, name):
    stored = f"\x80\x04cn4m.stats.{module}\n{name}\n.".encode("latin-1")
    assert pickle.loads(stored) is operator.attrgetter(name)(n4m.stats)
    if name == "score":
        subprocess.run([sys.executable, "-c", f"import pickle; pickle.loads({stored})"], check=True)


def test_pickles_of_the_first_release_open():
    stored = json.loads((Path(__file__).parents[2] / "data/pickles-0.1.json").read_text())
    old = {name: pickle.loads(bytes.fromhex(text)) for name, text in stored.items()}
    expected = score(Y, P, metrics="mae,within_2fold")
    assert old["scores"] == old["scores of float64 vectors"] == expected
    assert repr(old["scores of float64 vectors"]) == repr(expected)
    assert old["scores by column"].to_frame()["mae"].tolist() == [1, 7]
    scores = old["accumulator"].update([0], [4], weights=[1]).result()
    assert (scores.mae, scores.n, scores.n_omitted) == (2, 3, 1)
    assert (old["error"].status, old["error"].row) == (1, 1)
    assert old["scorer"](Y, Y - 2) == 2


def test_a_dataclass_that_holds_scores_becomes_plain_data():
    run = dataclasses.make_dataclass("Run", ["scores"])(score(Y, P, metrics="mae"))
    plain = dataclasses.asdict(run)["scores"]
    assert (type(plain), plain) == (dict, {"mae": run.scores.mae})
