"""Series, their histories and cutoffs, and the mean over them."""

import functools
from fractions import Fraction

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from utilsforecast import losses
from utilsforecast.evaluation import evaluate

from n4m.stats import N4mError, rank_models, score, score_file, score_frame

RNG = np.random.default_rng(0)
DATES = pd.date_range("2020-01-31", periods=40, freq="ME")
HISTORY = pd.concat(
    pd.DataFrame({"id": f"s{i}", "ds": DATES[i:], "y": RNG.lognormal(i / 2, 1, 40 - i)})
    for i in range(12)
).reset_index(drop=True)
BACKTEST = pd.concat(
    HISTORY[HISTORY.ds.isin(DATES[at + 1 : at + 5])].assign(cutoff=DATES[at]) for at in (27, 31, 35)
).reset_index(drop=True)
BACKTEST = BACKTEST.assign(
    a=BACKTEST.y * RNG.lognormal(0, 0.3, len(BACKTEST)),
    b=BACKTEST.y + 1,
    w=RNG.random(len(BACKTEST)),
)
OPTIONS = {"metrics": "mase,rmsse", "time": "ds", "cutoff": "cutoff", "season": 4}


def exact_mean(values, weights=None):
    weights = [Fraction(x) for x in (np.ones(len(values)) if weights is None else weights)]
    return float(sum(map(Fraction.__mul__, map(Fraction, values), weights)) / sum(weights))


@functools.cache
def of_each_series():
    """From `score` on arrays that are cut by hand."""
    rows = []
    for (key, cutoff), part in BACKTEST.groupby(["id", "cutoff"]):
        past = HISTORY.y[(HISTORY.id == key) & (HISTORY.ds <= cutoff)].to_numpy()
        for name in "ab":
            scores = score(part.y, part[name], metrics="mase,rmsse", y_train=past, season=4)
            rows.append({"id": key, "cutoff": cutoff, "prediction": name, **scores})
    return pd.DataFrame(rows)


def test_each_series_and_cutoff_has_the_scores_of_utilsforecast():
    ours = score_frame(BACKTEST, "y", ["a", "b"], by=["id", "cutoff"], train=HISTORY, **OPTIONS)
    assert ours[["mase", "rmsse"]].equals(of_each_series()[["mase", "rmsse"]])
    metrics = [functools.partial(x, seasonality=4) for x in (losses.mase, losses.rmsse)]
    theirs = evaluate(BACKTEST.drop(columns="w"), metrics, train_df=HISTORY, id_col="id")
    theirs = theirs.melt(["id", "cutoff", "metric"]).pivot(
        index=["id", "cutoff", "variable"], columns="metric"
    )
    np.testing.assert_allclose(ours[["mase", "rmsse"]], theirs, rtol=1e-12)


SOURCES = {
    "pandas": lambda x: x,
    "polars": pl.from_pandas,
    "lazy": lambda x: pl.from_pandas(x).lazy(),
    "batches": lambda x: pa.table(x).to_reader(20),
    "dask": lambda x: dd.from_pandas(x, 3),
    "text": lambda x: x.astype({name: str for name in ("ds", "cutoff") if name in x}),
}


@pytest.mark.parametrize("source", [*SOURCES, "csv", "parquet"])
def test_a_backtest_is_one_call_in_any_order_from_any_source(source, tmp_path, summed_pieces):
    data, train = (x.sample(frac=1, random_state=1, ignore_index=True) for x in (BACKTEST, HISTORY))
    options = {"mean_over": "id", **OPTIONS}
    if source in SOURCES:
        result = score_frame(
            SOURCES[source](data), "y", ["a", "b"], train=SOURCES[source](train), **options
        )
    else:
        for name, frame in ("data", data), ("train", train):
            getattr(frame, f"to_{source}")(tmp_path / name, index=False)
        result = score_file(tmp_path / "data", "y", ["a", "b"], train=tmp_path / "train", **options)
    result = result.collect() if source == "lazy" else result
    expected = of_each_series().groupby("prediction")[["mase", "rmsse"]].agg(exact_mean)
    for name in expected:
        assert np.asarray(result[name]).tolist() == expected[name].tolist()
    assert [np.asarray(result[x]).tolist() for x in ("n", "n_series")] == [[144] * 2, [36] * 2]


@pytest.mark.parametrize("hold", [SOURCES["pandas"], SOURCES["batches"]])
def test_a_series_weighs_as_its_mean_weight_within_each_group(hold, summed_pieces):
    options = {"metrics": "rmse", "weights": "w"}
    result = score_frame(hold(BACKTEST), "y", "a", by="cutoff", mean_over="id", **options)
    each = score_frame(BACKTEST, "y", "a", by=["cutoff", "id"], **options)
    each["w"] = BACKTEST.groupby(["cutoff", "id"]).w.agg(exact_mean).to_numpy()
    expected = [exact_mean(part.rmse, part.w) for _, part in each.groupby("cutoff")]
    assert np.asarray(result["rmse"]).tolist() == expected


def test_a_series_without_a_score_is_nan_or_is_left_out_for_all_and_counted():
    data = pd.DataFrame({"id": list("aabbcc"), "y": [1, 3, 1, 2, 1, 5], "z": [1, 2] * 3})
    data = data.assign(p=[1, 2, 4, 4, 5, 1], q=[2, 4, 2, 1, 2, 6], r=data.z)
    call = functools.partial(score_frame, data, ["y", "y", "z"], list("pqr"), mean_over="id")
    np.testing.assert_equal(call(metrics="pearson_r").pearson_r.tolist(), [np.nan, 1 / 3, 1])
    table = call(metrics="pearson_r,mae", nan_policy="omit")
    assert table.drop(columns=["target", "prediction"]).to_dict("list") == {
        "n": [4, 4, 6],
        "n_omitted": [2, 2, 0],
        "n_series": [2, 2, 3],
        "n_series_omitted": [1, 1, 0],
        "pearson_r": [0, 1, 1],
        "mae": [2.25, 1, 0],
    }
    assert call(metrics="rpd").rpd.tolist()[1:] == [np.inf] * 2


@pytest.mark.parametrize(
    ("errors", "mean"),
    [([1, 1], np.inf), ([-1, -1], -np.inf), ([1, -1], np.nan), ([0, -1], -np.inf)],
)
def test_infinite_scores_decide_their_mean(errors, mean):
    data = pd.DataFrame({"id": list("ab"), "y": 1e-300, "p": np.multiply(errors, 1e300)})
    table = score_frame(data, "y", "p", metrics="mpe", mean_over="id")
    np.testing.assert_equal(table.mpe[0], mean)


def test_a_model_without_a_mean_leaves_the_verdict_on_the_others():
    data = BACKTEST.assign(flat=BACKTEST.a.where(BACKTEST.id != "s3", 1))
    options = {"mean_over": "id", "n_resamples": 199}
    ranking = functools.partial(rank_models, data, "y", metric="pearson_r", **options)
    three, two = (ranking(x).drop(columns="win_rate") for x in (["a", "b", "flat"], ["a", "b"]))
    assert three[:2].to_dict() == two.to_dict()
    assert three.pearson_r.isna().tolist() == [False, False, True]
    comparing = functools.partial(score_frame, data, "y", metrics="pearson_r", **options)
    assert comparing(["b", "a", "flat"], baseline="b")[:2].equals(
        comparing(["b", "a"], baseline="b")
    )


ERRORS_OF_1 = pd.DataFrame({"id": ["a", "b"], "y": [4, 104], "p": [5, 105]})


def mase(train, data=ERRORS_OF_1, **options):
    return score_frame(data, "y", "p", metrics="mase", train=pd.DataFrame(train), **options).mase[0]


@pytest.mark.parametrize("keys", [["a", "b"], [7, 8]])
def test_several_series_in_train_ask_for_mean_over(keys):
    train, data = {"id": keys * 3, "y": [1, 101, 2, 102, 3, 103]}, ERRORS_OF_1.assign(id=keys)
    assert mase(train, data, mean_over="id") == 1
    with pytest.raises(N4mError, match=r"'id' varies within a series.*mean_over"):
        mase(train, data)
    with pytest.raises(N4mError, match="'id' varies within a series"):
        mase(train | {"ds": DATES[:6]}, data)
    with pytest.raises(N4mError, match=r"repeats a time of its series at row 1.*mean_over"):
        mase(train | {"t": [0, 0, 1, 1, 2, 2]}, data, time="t")


def test_columns_that_show_one_series_in_order_ask_nothing():
    data = ERRORS_OF_1.assign(t=9, price=1.5, promo=True, day="Mo", note="x")
    train = {"y": [1, 2, 3], "t": [8, 9, 10], "price": [2.5, 1, 2], "promo": [True, False, True]}
    assert mase(train | {"note": "x", "other": list("uvu")}, data) == 1
    assert mase(train | {"day": ["We", "Th", "Fr"], "ds": DATES[:3]}, data, time="ds") == 1


def january(*days):
    return pd.to_datetime([f"2024-01-{day:02}" for day in days])


@pytest.mark.parametrize(
    "spell", [lambda x: x, lambda x: x.astype(str), lambda x: x.date, lambda x: x.to_period("D")]
)
def test_training_rows_out_of_order_are_sorted_by_named_times_and_else_ask(spell):
    train = {"ds": spell(january(1, 4, 2, 3)), "y": [1, 4, 2, 3]}
    assert mase(train, time="ds") == 1
    assert mase(pd.DataFrame({"y": train["y"]}, january(1, 4, 2, 3))) == 1
    with pytest.raises(N4mError, match="goes back in time at row 2; name the column of times"):
        mase(train)


@pytest.mark.parametrize(
    ("spell", "is_sorted"),
    [
        (lambda x: x.date, True),
        (lambda x: x.astype("timestamp[us][pyarrow]"), True),
        (pd.CategoricalIndex, True),
        (lambda x: x.astype(str), False),
        (lambda x: pd.MultiIndex.from_arrays([list("aaaa"), x]), False),
    ],
)
def test_dates_in_any_index_of_a_history_order_it_or_must_rise(spell, is_sorted):
    for call in (
        lambda y: mase(y.to_frame("y")),
        lambda y: score([5], [6], metrics="mase", y_train=y).mase,
    ):
        assert call(pd.Series([1, 2, 3, 4], spell(january(1, 2, 3, 4)))) == 1
        shuffled = pd.Series([1, 4, 2, 3], spell(january(1, 4, 2, 3)))
        if is_sorted:
            assert call(shuffled) == 1
            continue
        with pytest.raises(N4mError, match="goes back in time at row 2"):
            call(shuffled)


def test_a_column_with_few_dates_is_not_taken_for_the_times():
    assert mase({"y": [1, 2, 3], "sold_out": [None, "2024-01-02", None]}) == 1
    assert mase({"y": [1, 2, 3], "sale": [None, "2024-01-05", "2024-01-09"], "ds": DATES[:3]}) == 1


@pytest.mark.parametrize(
    "times",
    [
        *(
            pd.date_range("2023-03-01", periods=40, freq=x)
            for x in ("MS", "QE", "YE", "W", "B", "h")
        ),
        *(pd.bdate_range("2023-03-01", periods=40, tz=x) for x in ("Asia/Tokyo", "US/Pacific")),
        pd.date_range("2023-03-01 20:00", periods=40, freq="B", tz="America/New_York"),
        pd.date_range("2023-03-01", periods=40, tz="Europe/Paris"),
        2000 + np.arange(40) / 12,
    ],
)
def test_a_gap_is_an_error_where_there_is_a_season(times):
    train = pd.DataFrame({"ds": times, "y": np.arange(40) / 2})
    assert mase(train, time="ds", season=2) == 1
    assert mase(train.drop(14), time="ds") < 2
    with pytest.raises(N4mError, match="has a gap in time at row 14"):
        mase(train.drop(14), time="ds", season=2)
    assert mase(train.assign(y=train.y.drop(14)), time="ds", season=2, nan_policy="omit") == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cutoff": "cutoff", "time": None}, "cutoff needs time"),
        ({"cutoff": "w"}, "cutoff has numbers, but time has dates"),
        ({"train": HISTORY.assign(ds=HISTORY.ds.dt.tz_localize("EST"))}, "dates with a time zone"),
        ({"train": HISTORY.assign(ds=HISTORY.ds.astype(str) + " 00:00-05:00")}, "with a time zone"),
        ({"train": HISTORY.assign(ds=HISTORY.ds.dt.to_period("M"))}, "time has periods M"),
        ({"time": "id"}, "time column 'id' has 's0'"),
        ({"time": "day"}, "time 'day' is not a column of train"),
        ({"mean_over": "site"}, "mean_over 'site' is not a column"),
        ({"train": HISTORY.assign(ds=HISTORY.ds.drop(7))}, "has no time at row 7"),
    ],
)
def test_what_is_wrong_with_times_is_named(options, words):
    with pytest.raises(N4mError, match=words):
        score_frame(
            BACKTEST, "y", "a", **{"mean_over": "id", "train": HISTORY, **OPTIONS, **options}
        )


def test_threads_change_neither_a_bit_nor_the_row_of_an_error():
    n = 200_000
    train = pd.DataFrame(
        {"id": np.arange(n) % 1000, "t": np.arange(n)[::-1] // 1000, "y": RNG.random(n)}
    )
    data = train[:3000].assign(p=0.5, cutoff=lambda x: 3 * x.t - 500)
    call = functools.partial(
        score_frame, data, "y", "p", metrics="mase", mean_over="id", time="t", cutoff="cutoff"
    )
    assert call(train=train).equals(call(train=train, threads=1))
    train.loc[[999, 1001], "t"] = 50
    for threads in (1, 2):
        with pytest.raises(N4mError, match="repeats a time of its series at row 149001"):
            call(train=train, threads=threads)
