"""Training series and intervals reach the core from every kind of input."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

from n4m._shared.input import tiles
from n4m.stats import Accumulator, N4mError, score, score_frame, score_interval

Y, P, TRAIN = np.array([5, 7]), np.array([6, 6]), np.array([1, 3, 2, 6])


@pytest.mark.parametrize(
    "hold",
    [list, pd.Series, lambda x: da.from_array(x, 1), lambda x: dd.from_pandas(pd.Series(x), 2)],
)
@pytest.mark.parametrize(("season", "expected"), [(1, 3 / 7), (2, 1 / 2)])
def test_mase_scales_by_the_training_series(hold, season, expected):
    y, p, train = hold(Y), hold(P), hold(TRAIN)
    assert score(y, p, metrics="mase", y_train=train, season=season).mase == expected
    summed = Accumulator("mase", season=season).update(y, p).update(y, p, y_train=train)
    assert summed.result().mase == expected


def test_each_column_has_its_own_training_series(monkeypatch):
    monkeypatch.setattr(tiles, "TILE_VALUES", 1)
    monkeypatch.setattr(tiles, "_LEAST_ROWS", 1)
    y, p, train = np.c_[Y, Y], np.c_[P, P], np.c_[TRAIN, 2 * TRAIN]
    expected = {"mase": [3 / 7, 3 / 14]}
    assert score(y.T, p.T, metrics="mase", y_train=train.T, axis=1) == expected
    assert score(y[:, :1], p, metrics="mase", y_train=TRAIN) == {"mase": [3 / 7] * 2}

    def labelled(values, start):
        return xr.DataArray(values, {"t": start + np.arange(len(values)), "x": ["a", "b"]})

    y, p, train = labelled(y, 4), labelled(p, 4), labelled(train, 0)
    assert score(y, p, metrics="mase", y_train=train.T) == expected
    with pytest.raises(N4mError, match="y_train have different coordinates along 'x'"):
        score(y, p, metrics="mase", y_train=train[:, ::-1])
    with pytest.raises(N4mError, match="one axis"):
        score(y, p, metrics="mase", y_train=train, dim=...)
    with pytest.raises(N4mError, match="y_train is missing at row 3, column 1"):
        score(y, p, metrics="mase", y_train=train.where(train < 12))


TABLES = [pd.DataFrame, pl.LazyFrame, pa.table, lambda x: dd.from_pandas(pd.DataFrame(x), 2)]


@pytest.mark.parametrize("training_table", TABLES)
@pytest.mark.parametrize("table", TABLES)
def test_train_is_matched_on_the_keys(summed_pieces, table, training_table):
    data = table({"id": list("cbbaa"), "y": [0, *Y, *Y], "p": [1, *P, *P]})
    past = {"id": list("zabababab"), "y": [None, *np.c_[TRAIN, 2 * TRAIN].ravel().tolist()]}
    result = score_frame(data, "y", "p", by="id", metrics="mase", train=training_table(past))
    result = result.collect() if table is pl.LazyFrame else result
    assert np.array_equal(result["mase"], [3 / 7, 3 / 14, np.nan], equal_nan=True)
    past["y"][4] = None
    with pytest.raises(N4mError, match="train column 'y' is missing at row 4"):
        score_frame(data, "y", "p", by="id", metrics="mase", train=training_table(past))


def test_train_that_does_not_fit_is_refused():
    data = pd.DataFrame({"id": [1, 1], "y": Y, "p": P})
    assert (
        score_frame(data, "y", "p", metrics="mase", train=pd.DataFrame({"y": TRAIN})).mase[0]
        == 3 / 7
    )
    one_for_all = score_frame(
        data, "y", "p", by="id", metrics="mase", train=pd.DataFrame({"y": TRAIN})
    )
    assert one_for_all.mase[0] == 3 / 7
    with pytest.raises(N4mError, match="none of the groups"):
        score_frame(data, "y", "p", by="id", metrics="mase", train=data.astype({"id": str}))


@pytest.mark.parametrize("hold", [list, pd.Series, lambda x: da.from_array(np.array(x), 2)])
def test_intervals(hold):
    y, lower, upper = hold([1, 5, 2, 0]), hold([0, 2, 2, 1]), hold([2, 4, 6, 1])
    scores = score_interval(y, lower, upper, level=0.75)
    assert dict(scores) == {"coverage": 0.5, "width": 2, "interval_score": 6}
    assert scores["interval_score"] == scores.interval_score == scores.to_frame().interval_score[0]
    assert score_interval(y, lower, upper, level=0.75, weights=[3, 1, 0, 0]).coverage == 0.75
    with pytest.raises(N4mError, match=r"^lower .* at row 0"):
        score_interval(y, upper, lower, level=0.75)
    with pytest.raises(N4mError, match=r"^upper is missing at row 3"):
        score_interval(y, lower, hold([2, 4, 6, np.nan]), level=0.75)


def test_many_intervals_against_one_truth():
    scores = score_interval([[1], [5]], [[0], [0]], [[2, 6], [2, 6]], level=0.5)
    assert scores.coverage.tolist() == [0.5, 1]


@pytest.mark.parametrize("level", [0, 1, 90, np.nan, "0.9", None])
def test_a_level_lies_between_0_and_1(level):
    with pytest.raises(N4mError, match="level must be"):
        score_interval([1], [0], [2], level=level)


def test_what_is_lacking_is_named_as_the_caller_would_give_it():
    assert repr(Accumulator("mase").update([1], [2])) == "<Accumulator without y_train>"
    with pytest.raises(N4mError, match="mase needs train, a table"):
        score_frame(pd.DataFrame({"y": [1], "p": [2]}), "y", "p", metrics="mase")
