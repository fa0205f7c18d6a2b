"""score_frame, for each kind of frame."""

import datetime
import tracemalloc

import dask.dataframe as dd
import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from n4m.stats import N4mError, score, score_frame

KINDS = {
    "pandas": lambda data: pd.DataFrame(data).rename(index=lambda i: 100 - i),
    "pandas arrow": lambda data: pa.table(data).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.DataFrame,
    "polars lazy": pl.LazyFrame,
    "arrow": pa.table,
    "arrow from polars": lambda data: pa.table(pl.DataFrame(data)),
    "dask": lambda data: dd.from_pandas(pd.DataFrame(data), npartitions=3),
}


@pytest.fixture(params=KINDS)
def frame(request):
    return KINDS[request.param]


def records(table):
    rows = nw.from_native(table).lazy().collect().rows(named=True)
    return [{name: None if pd.isna(x) else x for name, x in row.items()} for row in rows]


def test_each_row_is_the_score_of_its_group(frame):
    rng = np.random.default_rng(0)
    data = {name: rng.lognormal(size=300) for name in ("y", "b", "a", "w", "r")}
    site, fold = rng.choice(["x", "007", "y"], 300), rng.choice([10, 2], 300)
    given = frame(data | {"site": site.tolist(), "fold": fold})
    table = score_frame(
        given, "y", ["b", "a"], by=["site", "fold"], weights="w", reference="r", metrics="all"
    )

    expected = []
    for s, f, name in [(s, f, name) for s in ("007", "x", "y") for f in (2, 10) for name in "ba"]:
        y, p, w, r = (data[column][(site == s) & (fold == f)] for column in ("y", name, "w", "r"))
        scores = score(y, p, weights=w, reference=r, metrics="all")
        fields = scores._fields
        expected.append({"site": s, "fold": f, "prediction": name, **fields})
    assert records(table) == expected
    assert list(records(table)[0]) == list(expected[0])
    assert type(table) is (pd.DataFrame if isinstance(given, dd.DataFrame) else type(given))


DAYS = [datetime.datetime(2020, 1, day) for day in (1, 2)]


@pytest.mark.parametrize(("low", "high"), [("a", "b"), (-1.5, 2.0), (2, 10), tuple(DAYS)])
def test_a_missing_key_is_the_last_group(frame, low, high):
    data = {"g": [None, high, low, None, high, None], "y": [0] * 6, "p": [3, 2, 1, 3, 2, 3]}
    rows = records(score_frame(frame(data), "y", "p", by="g"))
    assert [(r["g"], r["n"], r["mae"]) for r in rows] == [(low, 1, 1), (high, 2, 2), (None, 3, 3)]


def test_nan_and_null_keys_are_one_group(frame):
    data = {"g": [None, 1.0, np.nan], "y": [0] * 3, "p": [1] * 3}
    assert [row["n"] for row in records(score_frame(frame(data), "y", "p", by="g"))] == [1, 2]


def test_ordered_categories_keep_their_order():
    data, order = {"g": ["high", "low"], "y": [0, 0], "p": [1, 2]}, ["low", "unused", "high"]
    for given in (
        pd.DataFrame(data).astype({"g": pd.CategoricalDtype(order)}),
        pl.DataFrame(data).cast({"g": pl.Enum(order)}),
    ):
        assert [row["g"] for row in records(score_frame(given, "y", "p", by="g"))] == [
            "low",
            "high",
        ]


def test_predictions_are_compared_on_identical_rows(frame):
    given = frame(
        {"g": [1, 1, 1, 2], "y": [0, 0, 0, 0], "a": [1, 9, 3, None], "b": [2, None, 4, 5]}
    )
    with pytest.raises(N4mError, match="y_pred column 'b' is missing at row 1"):
        score_frame(given, "y", "b", by="g")
    rows = records(score_frame(given, "y", ["a", "b"], by="g", nan_policy="omit"))
    assert [(r["n"], r["n_omitted"], r["mae"]) for r in rows] == [
        (2, 1, 2),
        (2, 1, 3),
        (0, 1, None),
        (0, 1, None),
    ]


def test_a_group_of_zero_weights_has_no_scores(frame):
    given = frame({"g": [1, 2, 3], "y": [0, 0, 0], "p": [1, 2, 3], "w": [0, 1, 0]})
    rows = records(score_frame(given, "y", "p", by="g", weights="w"))
    assert [(row["n"], row["mae"]) for row in rows] == [(0, None), (1, 2), (0, None)]
    with pytest.raises(N4mError, match="all zero"):
        score_frame(given, "y", "p", by="g", weights="y")


@pytest.mark.parametrize(
    ("y_pred", "options", "message"),
    [
        ("pred", {}, "y_pred 'pred' is not a column; the columns are 'y', 'p', 't', 'n', 'i'"),
        ("p", {"by": "fold"}, "by 'fold' is not a column"),
        ("t", {}, "y_pred column 't' .*text"),
        ("i", {"by": "t", "nan_policy": "omit"}, "column 'i' is infinite at row 3"),
        ("p", {"by": "n"}, "name of a result column"),
        ("p", {"weights": np.ones(4)}, "weights must name a column"),
        ([], {}, "names no column"),
    ],
)
def test_errors_name_the_column(frame, y_pred, options, message):
    data = {
        "y": [1.0] * 4,
        "p": [2.0] * 4,
        "t": list("abab"),
        "n": [1] * 4,
        "i": [1.0, 2, 3, np.inf],
    }
    with pytest.raises(N4mError, match=message):
        score_frame(frame(data), "y", y_pred, **options)


@pytest.mark.parametrize("by", [None, "y"])
def test_no_rows_are_an_error(frame, by):
    with pytest.raises(N4mError, match="no rows"):
        score_frame(frame({"y": np.ones(0), "p": np.ones(0)}), "y", "p", by=by)


def test_pandas_columns_may_be_numbered_or_repeat_elsewhere():
    given = pd.DataFrame([[1, 2, 0, 0]], columns=[0, 1, "x", "x"])
    assert score_frame(given, 0, 1).to_dict("records")[0]["mae"] == 1
    with pytest.raises(N4mError, match="several columns"):
        score_frame(given, 0, "x")


def test_a_million_groups_need_little_memory():
    n = 1_000_000
    given = pd.DataFrame({"g": np.arange(2 * n)[::-1] % n, "y": 0.0, "p": np.arange(2.0 * n)})
    tracemalloc.start()
    table = score_frame(given, "y", "p", by="g")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.array_equal(table["mae"], np.arange(n)[::-1] + n / 2)
    assert peak < 400e6


TARGETS = {
    "g": [1, 1, 1, 1],
    "fat": [1.0, 2, 4, 8],
    "pls": [2.0, None, 5, 7],
    "svm": [1.0, 3, 3, 9],
    "water": [60.0, 61, 65, 70],
    "net": [62.0, 60, 66, 71],
}


def test_each_prediction_has_its_target_its_k_and_its_reference(frame):
    truths, names, ks, references = (
        ["fat", "water", "fat"],
        ["pls", "net", "svm"],
        [1, 2, 0],
        [3, 64, "pls"],
    )
    options = {"metrics": "aic,q2", "nan_policy": "omit"}
    table = score_frame(
        frame(TARGETS), truths, names, by="g", k=ks, reference=references, **options
    )
    columns = TARGETS | {"fat": [1, None, 4, 8]}  # the gap in pls is one for svm, but not for net
    assert records(table) == [
        {"g": 1, "target": truth, "prediction": name}
        | score(columns[truth], columns[name], k=k, reference=columns.get(r, r), **options)._fields
        for truth, name, k, r in zip(truths, names, ks, references, strict=True)
    ]


@pytest.mark.parametrize(
    ("y_true", "options"),
    [(["fat", "water"], {}), ("fat", {"k": [1, 2]}), ("fat", {"reference": [1, 2]})],
)
def test_lists_must_be_as_long_as_that_of_the_predictions(y_true, options):
    with pytest.raises(N4mError, match="lists 2 but y_pred 3"):
        score_frame(pd.DataFrame(TARGETS), y_true, ["pls", "svm", "net"], **options)


def test_a_number_names_a_column_only_among_names_of_its_kind():
    given = pd.DataFrame([[1, 2, 3]])
    assert score_frame(given, 0, 1, reference=2, metrics="q2").q2[0] == 0.75
    assert score_frame(given, 0, 1, reference=2.0, metrics="q2").q2[0] == 0
    with pytest.raises(N4mError, match="reference 7 is not a column"):
        score_frame(given, 0, 1, reference=7)


def test_by_may_name_levels_of_the_index():
    given = pd.DataFrame({"g": [2, 1, 2], "h": list("aab"), "y": 0, "p": [1, 2, 3]})
    expected = score_frame(given, "y", "p", by=["h", "g"])
    for indexed in (
        given.set_index("g"),
        given.set_index(["g", "h"]),
        given.set_index("g", drop=False),
    ):
        assert score_frame(indexed, "y", "p", by=["h", "g"]).equals(expected)
    lazy = dd.from_pandas(given.set_index("g"), 2)
    assert records(score_frame(lazy, "y", "p", by=["h", "g"])) == records(expected)


@pytest.mark.parametrize("name", ["*", "^y$"])
def test_a_name_that_polars_reads_as_a_pattern_is_refused_with_a_way_out(name):
    table = pa.table({"y": [1, 2], name: [2, 5]})
    with pytest.raises(N4mError, match="as a pattern"):
        score_frame(pl.from_arrow(table).lazy(), "y", name)
    assert score_frame(pl.from_arrow(table), "y", name)["mae"].to_list() == [2]
    assert score_frame(table, "y", name)["mae"].to_pylist() == [2]
