"""Groups go by the value of their keys, whatever type holds them."""

import datetime
from collections import Counter

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from n4m._shared.input import keys
from n4m.stats import N4mError, score_frame
from n4m.stats._engine import reducer


def counts(table, by="g"):
    """Each key with its number of rows, in the order of the result."""
    result = score_frame(table, "y", "y", by=by)
    if isinstance(result, pd.DataFrame):
        found = [None if pd.isna(key) else key for key in result[by]]
        return list(zip(found, result["n"], strict=True))
    rows = result.to_pylist() if isinstance(result, pa.Table) else result.to_dicts()
    return [(row[by], row["n"]) for row in rows]


def table_of(column):
    make = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "pyarrow": pa.table}
    return make[type(column).__module__.partition(".")[0]]({"g": column, "y": np.ones(len(column))})


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
@pytest.mark.parametrize("hold", [pd.Series, pl.Series, pa.array])
def test_integers_of_every_width_and_spread(dtype, hold):
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    for values in (
        [3, 1, 3],
        [high, high - 2, high],
        [low + 1, low],
        [high, 0, low, 0],
        [0, 99, 127],
    ):
        table = table_of(hold(np.array(values, dtype)))
        assert counts(table) == sorted(Counter(values).items())


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([7, -3, 7]),
        pd.Series([10**15 + 7, 10**15, 10**15 + 7]),
        pd.Series(["b", "a", "b"], dtype="category"),
        pl.Series([7, 3, 7]),
        pl.Series(["b", "a", "b"], dtype=pl.Enum(["a", "b"])),
        pa.array([7, 3, 7]),
    ],
)
def test_close_integers_and_categories_are_not_hashed(monkeypatch, column):
    monkeypatch.delattr(pd, "factorize")
    monkeypatch.delattr(keys, "_of_arrow")
    assert [n for _, n in counts(table_of(column))] == [1, 2]


def coded(indices, labels):
    return pa.DictionaryArray.from_arrays(pa.array(indices, pa.int8()), pa.array(labels))


BIG = 2**53
DAY = datetime.date(2020, 1, 1)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (coded([0, 1, 2, None], [np.nan, None, 1.0]), [(1, 1), (None, 3)]),
        (coded([0, 1, 2, 3, None], ["b", None, "a", "b"]), [("a", 1), ("b", 2), (None, 2)]),
        (pa.chunked_array([coded([0, 1], ["b", "a"]), coded([0], ["a"])]), [("a", 2), ("b", 1)]),
        (pa.chunked_array([coded([0, 1], ["b", None]), coded([0], ["b"])]), [("b", 2), (None, 1)]),
        (pa.array([0.0, -0.0, np.nan, None]), [(0, 2), (None, 2)]),
        (pa.array([BIG + 1, None, BIG]), [(BIG, 1), (BIG + 1, 1), (None, 1)]),
        (pa.array([True, None, False]), [(False, 1), (True, 1), (None, 1)]),
        (pa.array([None, None]), [(None, 2)]),
        (pa.array([None, None], pa.string()), [(None, 2)]),
        (
            pl.Series([2**100, None, -(2**100)], dtype=pl.Int128),
            [(-(2**100), 1), (2**100, 1), (None, 1)],
        ),
        (pl.Series(["b", None, "a"], dtype=pl.Categorical), [("a", 1), ("b", 1), (None, 1)]),
        (pl.Series([DAY, None, DAY]), [(DAY, 2), (None, 1)]),
        (pl.Series([-0.0, 0.0]), [(0, 2)]),
        (pd.Series(["b", None, "a"], dtype="category"), [("a", 1), ("b", 1), (None, 1)]),
        (pd.Series([BIG + 1, None, BIG], dtype="Int64"), [(BIG, 1), (BIG + 1, 1), (None, 1)]),
        (pd.Series([2, 1, 2], dtype=">i4").astype("i4"), [(1, 1), (2, 2)]),
        (pd.Series([-0.0, 0.0, np.nan]), [(0, 2), (None, 1)]),
    ],
)
def test_keys_go_by_value(monkeypatch, column, expected):
    table = table_of(column)
    assert counts(table) == expected
    if isinstance(table, pa.Table):
        monkeypatch.setattr(reducer, "LEAST_VALUES", 1)
        monkeypatch.setattr(reducer, "ROWS_PER_GROUP", 0)
        assert counts(table.to_reader(1)) == expected


def test_dask_partitions_of_unlike_key_types_lose_no_digit():
    parts = [table_of(pd.Series(values)) for values in ([BIG, BIG + 1], [np.nan], [BIG])]
    frame = dd.from_delayed(list(map(dask.delayed, parts)), parts[0], verify_meta=False)
    assert counts(frame) == [(BIG, 2), (BIG + 1, 1), (None, 1)]


def test_several_keys_sort_by_the_first():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(-40, 40, (300, 3)), columns=list("abc")).assign(y=1)
    result = score_frame(frame, "y", "y", by=list("abc")).set_index(list("abc"))
    assert list(result["n"].items()) == list(frame.groupby(list("abc")).size().items())


@pytest.mark.parametrize("hold", [pd.Series, pl.Series, pa.array])
def test_lists_are_no_keys(hold):
    with pytest.raises(N4mError, match="cannot be hashed"):
        counts(table_of(hold([[1], [2]])))
