"""Bounds, quantiles and ensembles go wherever a prediction does."""

import pickle
from fractions import Fraction

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

from n4m._shared.input import tiles
from n4m.stats import (
    Accumulator,
    Bounds,
    Ensemble,
    N4mError,
    Quantiles,
    bootstrap,
    calibration,
    compare,
    rank_models,
    score,
    score_file,
    score_frame,
    score_interval,
)

RNG = np.random.default_rng(0)
N, LEVELS, NAMES = 60, (0.1, 0.5, 0.9), ["low", "mid", "high"]
Y, W = RNG.normal(size=N), RNG.random(N)
X = np.sort(Y[:, None] + RNG.normal(size=(N, 3)))
WIDE = pd.DataFrame(X, columns=NAMES).assign(y=Y, w=W, site=np.arange(N) % 3, day=np.arange(N) // 3)
LONG = WIDE.melt(["y", "w", "site", "day"], var_name="draw").sample(frac=1, random_state=0)
LONG = LONG.assign(q=LONG.draw.map(dict(zip(NAMES, LEVELS, strict=True)))).reset_index(drop=True)
FEW = {"n_resamples": 99}


def quantiles(columns):
    return Quantiles(dict(zip(LEVELS, columns, strict=True)))


def exact(loss):
    rows = (loss(Fraction(y), list(map(Fraction, x))) for y, x in zip(Y, X, strict=True))
    return float(sum(map(Fraction.__mul__, rows, map(Fraction, W))) / sum(map(Fraction, W)))


CRPS = exact(lambda y, xs: sum(abs(a - y) / 3 - abs(a - b) / 6 for a in xs for b in xs) / 3)
WIS = exact(
    lambda y, xs: (
        sum(2 * (x - y) * ((x > y) - Fraction(q)) for x, q in zip(xs, LEVELS, strict=True)) / 3
    )
)

HOLDERS = {
    "numpy": np.asarray,
    "lists": np.ndarray.tolist,
    "masked": np.ma.masked_array,
    "pandas": lambda x: pd.DataFrame(x) if x.ndim > 1 else pd.Series(x),
    "dask": lambda x: da.from_array(x, (25, 2)[: x.ndim]),
    "dask frames": lambda x: dd.from_array(x, 25),
    "xarray": lambda x: xr.DataArray(x, dims=["row", "draw"][: x.ndim]),
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_in_any_container(hold, monkeypatch, summed_pieces):
    monkeypatch.setattr(tiles, "TILE_VALUES", 30)
    monkeypatch.setattr(tiles, "_LEAST_ROWS", 8)
    y, w = hold(Y), hold(W)
    assert dict(score(y, Ensemble(hold(X)), weights=w)) == {"crps": CRPS}
    assert dict(score(y, quantiles(map(hold, X.T)), weights=w)) == {"wis": WIS}
    bounds = score(y, Bounds(hold(X[:, 0]), hold(X[:, 2])))
    assert dict(bounds) == {
        x: score_interval(Y, *X.T[::2], level=0.8)[x] for x in ("coverage", "width")
    }


def test_members_may_lie_along_any_axis_of_a_grid():
    y, x = Y.reshape(10, 3, 2), X.reshape(10, 3, 2, 3)
    expected = [[score(y[:, i, j], Ensemble(x[:, i, j])).crps for j in range(2)] for i in range(3)]
    assert score(y, Ensemble(np.moveaxis(x, -1, 1), axis=1)).crps.tolist() == expected
    dims = ["time", "lat", "lon", "draw"]
    grid = xr.DataArray(x, dims=dims, coords={"draw": [1, 2, 3]}).transpose("draw", ...)
    found = score(xr.DataArray(y, dims=dims[:3]), Ensemble(grid, dim="draw"), dim="time").crps
    assert (found.dims, found.values.tolist()) == (("lat", "lon"), expected)


def test_an_accumulator_takes_its_default_from_the_first_batch():
    first = Accumulator().update(Y[:9], Ensemble(X[:9]), weights=W[:9])
    rest = Accumulator().update(Y[9:], Ensemble(X[9:]), weights=W[9:])
    total = Accumulator().merge(first).merge(pickle.loads(pickle.dumps(rest)))
    assert dict(total.result()) == {"crps": CRPS}


OF_COLUMNS = {
    "wide ensemble": (WIDE, Ensemble(NAMES), {"crps": CRPS}),
    "wide quantiles": (WIDE, quantiles(NAMES), {"wis": WIS}),
    "long ensemble": (
        LONG,
        Ensemble("value", member="draw", forecast=["site", "day"]),
        {"crps": CRPS},
    ),
    "long quantiles": (LONG, Quantiles("value", level="q", forecast=["site", "day"]), {"wis": WIS}),
}
of_columns = pytest.mark.parametrize(
    ("data", "forecast", "right"), OF_COLUMNS.values(), ids=OF_COLUMNS
)


@of_columns
def test_in_any_table(data, forecast, right, tmp_path, summed_pieces):
    data.to_csv(tmp_path / "rows.csv", index=False)
    sources = data, pl.from_pandas(data), pa.table(data).to_reader(7), dd.from_pandas(data, 4)
    tables = [score_frame(source, "y", forecast, weights="w") for source in sources]
    for table in [*tables, score_file(tmp_path / "rows.csv", "y", forecast, weights="w")]:
        assert [np.asarray(table[x]).tolist() for x in ("n", *right)] == [[N], [*right.values()]]


@of_columns
def test_with_groups_series_and_intervals(data, forecast, right):
    [metric] = right
    wrap = Ensemble if metric == "crps" else lambda x: quantiles(x.T)
    each = [bootstrap(Y[i::3], wrap(X[i::3]), **FEW)[metric] for i in range(3)]
    table = score_frame(data, "y", {"model": forecast}, by="site", confidence_level=0.95, **FEW)
    assert table[[metric, f"{metric}_low"]].values.tolist() == [list(x[:2]) for x in each]
    mean = score_frame(data, "y", forecast, mean_over="site")[metric][0]
    assert mean == float(sum(Fraction(x.estimate) for x in each) / 3)


@pytest.mark.parametrize("metric", [None, "coverage", "coverage(0.8)"])
def test_the_widest_interval_cannot_win_by_its_coverage(metric):
    models = {"wide": Bounds("low", "high"), "none": Bounds("low", "low")}
    with pytest.raises(N4mError, match="rank by interval_score"):
        rank_models(WIDE, "y", models, metric=metric, **FEW)


def test_an_ensemble_is_compared_and_ranked_beside_a_plain_prediction():
    difference = score(Y, Ensemble(X)).crps - score(Y, X[:, 0]).mae
    assert compare(Y, Ensemble(X), X[:, 0], metric="crps", **FEW).difference == difference
    table = rank_models(WIDE, "y", {"one": "low", "all": Ensemble(NAMES)}, **FEW)
    assert (table.prediction.tolist(), table.crps[0] - table.crps[1]) == (
        ["all", "one"],
        difference,
    )


def test_a_coverage_has_an_interval():
    table = score_frame(WIDE, "y", Bounds("low", "high"), confidence_level=0.9, **FEW)
    alone = bootstrap(Y, Bounds(*X.T[::2]), confidence_level=0.9, **FEW).coverage
    assert (
        table.coverage_low[0] == alone.low < alone.estimate < alone.high == table.coverage_high[0]
    )


def test_a_loss_of_ones_own_gets_the_verdicts_of_a_metric():
    y, a, b = (x.round(0) for x in (9 * Y, 9 * X[:, 0], 9 * X[:, 1]))
    losses = pd.DataFrame({"a": abs(a - y), "b": abs(b - y)})
    assert score(None, losses).mean.tolist() == score(y[:, None], np.c_[a, b]).mae.tolist()
    assert compare(None, losses.a, losses.b, **FEW) == compare(y, a, b, metric="mae", **FEW)
    ranked = rank_models(
        pd.DataFrame({"y": y, "a": a, "b": b}), "y", ["a", "b"], metric="mae", **FEW
    )
    assert rank_models(losses, None, ["a", "b"], **FEW).p.equals(ranked.p)


def test_calibration_is_the_share_of_truths_below_each_level():
    table = calibration(Y, quantiles(X.T))
    assert table.to_dict("list") == {
        "level": list(LEVELS),
        "share": (Y[:, None] < X).mean(0).tolist(),
    }
    assert calibration(Y, Ensemble(X[:, ::-1])).share.equals(table.share)


def gap(x, *index):
    x = x.copy()
    x[index] = np.nan
    return x


@pytest.mark.parametrize(
    ("forecast", "words"),
    [
        (Ensemble(gap(X, 7, 2)), "y_pred is missing at row 7, member 2"),
        (quantiles(gap(X, 7, 2).T), r"y_pred\[0.9\] is missing at row 7;"),
        (Quantiles({0.1: Y, 90: Y}), "90"),
        (Quantiles({"0.1": Y}), "must be a number"),
        (Quantiles(X), "takes a dict"),
        (Ensemble(Y), "an axis of members"),
        (Ensemble(X.T), "same length"),
        (Ensemble(X, dim="draw"), "no dimension 'draw'"),
        (Ensemble("value", member="draw", forecast="day"), "score_frame"),
    ],
)
def test_bad_arrays_are_named(forecast, words):
    with pytest.raises(N4mError, match=words):
        score(Y, forecast)


IN_ORDER = LONG.sort_values(["day", "site", "q"], ignore_index=True)
BY_LEVEL, BY_DRAW = (OF_COLUMNS[f"long {kind}"][1] for kind in ("quantiles", "ensemble"))


@pytest.mark.parametrize(
    ("data", "forecast", "words"),
    [
        (IN_ORDER.drop(4), BY_LEVEL, "'q' lacks the level 0.5 in the forecast at row 3"),
        (IN_ORDER.drop(4), BY_DRAW, "has 2 members, where another has 3, in the forecast at row 3"),
        (IN_ORDER.assign(site=0), BY_LEVEL, "repeats the level 0.1 at row 3; if these are several"),
        (
            IN_ORDER.assign(y=gap(IN_ORDER.y.values, 4)),
            BY_DRAW,
            "'y' changes within a forecast at row 4",
        ),
        (
            IN_ORDER.assign(value=gap(IN_ORDER.value.values, 5)),
            BY_LEVEL,
            "'value' is missing at row 5;",
        ),
        (IN_ORDER.assign(q=IN_ORDER.draw), BY_LEVEL, "level must hold numbers"),
        (WIDE.assign(mid=gap(Y, 4)), Ensemble(NAMES), "y_pred column 'mid' is missing at row 4;"),
        (WIDE, [Ensemble(NAMES), Ensemble(NAMES[:2])], "need names"),
        (WIDE, [Bounds("low", "high"), "mid"], "other Bounds"),
    ],
)
def test_bad_tables_are_named(data, forecast, words):
    with pytest.raises(N4mError, match=words):
        score_frame(data, "y", forecast)


def test_a_missing_member_makes_its_forecast_missing():
    data = IN_ORDER.assign(value=gap(IN_ORDER.value.values, 1))
    table = score_frame(data, "y", BY_DRAW, nan_policy="omit")
    assert table.iloc[0, 1:].tolist() == [N - 1, 1, score(Y[1:], Ensemble(X[1:])).crps]


@pytest.mark.parametrize("prediction", [Ensemble(X), Bounds(X[:, 0], X[:, 2]), X[:, 1]])
def test_default_metrics_follow_the_prediction_through_stored_bytes(prediction):
    def stored(accumulator):
        return Accumulator.from_bytes(accumulator.to_bytes())

    worker = stored(Accumulator()).update(Y, prediction)
    assert Accumulator().merge(stored(worker)).result() == score(Y, prediction)
    assert stored(worker).merge(stored(Accumulator())).to_bytes() == worker.to_bytes()


def test_members_along_another_axis_keep_their_labels():
    members = [WIDE[name] for name in NAMES]
    assert score(WIDE.y, Ensemble(members, axis=0)) == score(Y, Ensemble(X))
    for reordered in ([x[::-1] for x in members], WIDE[NAMES][::-1].T):
        with pytest.raises(N4mError, match="different indexes"):
            score(WIDE.y, Ensemble(reordered, axis=0))


def test_levels_in_float32_count_as_they_are_written():
    metrics, levels = "wis,coverage(0.8)", np.float32(LEVELS)
    right = score(Y, quantiles(X.T), metrics=metrics)
    assert score(Y, Quantiles(dict(zip(levels, X.T, strict=True))), metrics=metrics) == right
    long = Quantiles("value", level="q", forecast=["site", "day"])
    assert score_frame(LONG.astype({"q": "f4"}), "y", long, metrics=metrics).wis[0] == right.wis
