"""Input as people hold it."""

import datetime
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from n4m._shared.input import tiles
from n4m.stats import Accumulator, N4mError, regression_scores, score

Y, P = [10, 120, 30, 7], [30, 100, 31, 7]


def floats(values):
    return np.array(values, float)


def misaligned(values):
    return np.frombuffer(b"x" + floats(values).tobytes(), float, offset=1)


class HasArray:
    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.array(self.values)


HOLDERS = {
    **{
        t: lambda v, t=t: np.array(v, t)
        for t in ("u1", "i1", ">i4", "u8", "f2", "f4", ">f8", "g", "O")
    },
    **{
        f"pandas {t}": lambda v, t=t: pd.Series(v, dtype=t)
        for t in ("float32", "Int64", "Float64", "int8[pyarrow]", "category", "Sparse[float]")
    },
    "list": list,
    "tuple": tuple,
    "decimals": lambda v: list(map(Decimal, v)),
    "fractions": lambda v: list(map(Fraction, v)),
    "reversed": lambda v: floats(v[::-1])[::-1],
    "strided": lambda v: floats([v, v]).T.copy()[:, 1],
    "misaligned": misaligned,
    "masked": np.ma.array,
    "column": lambda v: floats(v)[:, None],
    "pandas": lambda v: pd.Series(floats(v)),
    "polars": pl.Series,
    "polars floats": lambda v: pl.Series(floats(v)),
    "repeated floats": lambda v: np.broadcast_to(np.array(v, "f4")[:, None], (len(v), 2))[:, 1],
    "polars Int128": lambda v: pl.Series(v, dtype=pl.Int128),
    "arrow": pa.array,
    "arrow chunks": lambda v: pa.chunked_array([v[:1], v[1:]]),
    "arrow dictionary": lambda v: pa.array(v).dictionary_encode(),
    "__array__": HasArray,
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_every_container_gives_the_same_scores(hold):
    y, p = floats(Y), floats(P)
    assert score(hold(Y), p, metrics="all") == score(y, p, metrics="all")
    assert score(y, hold(P), weights=hold(Y)) == score(y, p, weights=y)
    assert Accumulator().update(hold(Y), hold(P)).result() == score(y, p)
    assert regression_scores(hold(Y), hold(P)) == regression_scores(y, p)


GAPS = {
    "nan": floats([3, np.nan, 5, 8]),
    "None": [3, None, 5, 8],
    "pandas.NA": [3, pd.NA, 5, 8],
    "masked": np.ma.masked_equal([3, -9999, 5, 8], -9999),
    "masked infinity": np.ma.masked_invalid([3, np.inf, 5, 8]),
    "masked rows": list(np.ma.masked_equal([[3], [-9999], [5], [8]], -9999)),
    "nullable": pd.Series([3, None, 5, 8], dtype="Int64"),
    "pandas arrow": pd.Series([3, None, 5, 8], dtype="double[pyarrow]"),
    "polars": pl.Series([3, None, 5, 8]),
    "arrow": pa.array([3, None, 5, 8]),
}


@pytest.mark.parametrize("y", GAPS.values(), ids=GAPS)
def test_a_missing_value_is_named_or_omitted(y):
    with pytest.raises(N4mError, match=r"y_true is missing at row 1;.*omit") as caught:
        score(y, [3, 4, 6, 8])
    assert (caught.value.status, caught.value.row) == (1, 1)
    scores = score(y, [3, 4, 6, 8], nan_policy="omit")
    assert (scores.rmse, scores.n, scores.n_omitted) == (0.5773502691896257, 3, 1)


ODD = 2**53 + 1


@pytest.mark.parametrize(
    "y",
    [
        [0.5, ODD],
        [1, 10**400],
        [1, Decimal(ODD)],
        np.array([1, ODD]),
        np.array([1, 2**63 - 1]),
        np.array([1, 2**64 - 1], "u8"),
        pd.Series([None, ODD], dtype="Int64"),
        pl.Series([None, ODD]),
        pa.array([None, ODD]),
        pd.DataFrame({"a": [0.5, 1.5], "b": [1, ODD]}),
    ],
)
def test_an_integer_that_would_round_is_refused(y):
    with pytest.raises(N4mError, match=r"y_true has .* at row 1; a double cannot hold"):
        score(y, np.ones(np.shape(y)), nan_policy="omit")


def test_large_integers_that_fit_are_taken():
    assert score(np.array([-(2**63), 2**60]), [-(2.0**63), 2**60]).rmse == 0


@pytest.mark.parametrize(
    "y",
    [
        ["1", "2"],
        [1, "2"],
        np.array([b"1", b"2"]),
        pd.Series(["1", "2"]),
        pl.Series(["1", "2"]),
        [1j, 2],
        np.array([1, 2], "M8[D]"),
        np.array([1, 2], "m8[s]"),
        pd.Series(pd.to_datetime([1, 2], utc=True)),
        [datetime.date(2020, 1, 1)] * 2,
        {1: 2, 3: 4},
    ],
)
def test_what_is_no_real_number_is_refused(y):
    with pytest.raises(N4mError, match=r"^y_pred") as caught:
        score([1, 2], y)
    assert caught.value.status == 4


@pytest.mark.parametrize(
    ("y", "p"),
    [
        ((3,), (2,)),
        ((3,), (1,)),
        ((3,), (1, 3)),
        ((3, 2), (3,)),
        ((), ()),
    ],
)
def test_rows_are_never_broadcast(y, p):
    for function in (score, regression_scores):
        with pytest.raises(N4mError, match="shape") as caught:
            function(np.ones(y), np.ones(p))
        assert caught.value.status == 3


@pytest.mark.parametrize("function", [score, regression_scores])
@pytest.mark.parametrize("empty", [[], np.ones(0)])
def test_no_rows_are_an_error(function, empty):
    with pytest.raises(N4mError) as caught:
        function(empty, empty)
    assert caught.value.status == 1


@pytest.mark.parametrize(
    "hold", [list, floats, np.asfortranarray, pd.DataFrame, lambda v: pl.DataFrame(v, orient="row")]
)
def test_columns_are_scored_apart(hold):
    y, p = [(1, 100), (2, 200), (3, 300)], [(2, 107), (3, 193), (4, 307)]
    assert score(hold(y), hold(p)).rmse.tolist() == [1, 7]
    assert score(hold(y), hold(p), metrics="sse", weights=[1, 0, 2]).sse.tolist() == [3, 147]


def test_a_gap_spoils_only_its_column():
    y, p = [[1, np.nan], [np.nan, np.nan], [3, np.nan]], np.ones((3, 2))
    with pytest.raises(N4mError, match="row 0, column 1"):
        score(y, p)
    scores = score(y, p, nan_policy="omit")
    assert scores == {"rmse": [2**0.5, np.nan], "mae": [1, np.nan], "r2": [-1, np.nan]}
    assert (scores.n.tolist(), scores.n_omitted.tolist()) == ([2, 0], [1, 3])


def test_labels_that_disagree_are_an_error():
    y = pd.Series([10.0, 20, 40], index=[2, 0, 1])
    with pytest.raises(N4mError, match=r"by position.*to_numpy.*by label"):
        score(y, pd.Series([10.0, 20, 40]))
    with pytest.raises(N4mError, match="weights have different indexes"):
        score(y, y, weights=y.sort_index())
    assert score(y, y.set_axis(y.index.astype("Int64"))).rmse == 0
    for table in (pd.DataFrame, pl.DataFrame, pa.table):
        with pytest.raises(N4mError, match="different orders"):
            score(table({"a": Y, "b": P}), table({"b": P, "a": Y}))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": ["rmse", "rmsd"]}, "rmsd.*sse, mse, rmse"),
        ({"metrics": []}, "empty"),
        ({"metrics": 5}, "metrics must be"),
        ({"metrics": "rmse\0"}, "unknown"),
        ({"metrics": "sep", "weights": P}, "sep has no weighted form"),
        ({"metrics": "q2"}, "q2 needs a reference"),
        ({"metrics": "aic"}, "aic needs k"),
        ({"k": 1.5}, "k must be a whole number"),
        ({"k": -1}, "k is -1"),
        ({"nan_policy": "drop"}, "nan_policy must be"),
        ({"threads": "2"}, "threads must be"),
        ({"weights": [-0.25, 3, 3, 1]}, "weights is negative at row 0"),
        ({"weights": [0] * 4}, "all zero"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(N4mError, match=message):
        score(floats(Y), floats(P), **options)


@pytest.mark.parametrize("columns", [(), (3,)])
def test_converting_in_pieces_changes_nothing(monkeypatch, summed_pieces, columns):
    y, p = np.random.default_rng(0).integers(1, 99, (2, 10000, *columns))
    masked = np.ma.array(y, mask=np.zeros_like(y))
    masked[9000] = np.ma.masked
    calls = [{}, {"metrics": "all"}, {"metrics": "all", "weights": p, "reference": y[::-1]}]
    whole = [score(masked, p, nan_policy="omit", **options) for options in calls]
    monkeypatch.setattr(tiles, "TILE_VALUES", 100)
    assert [score(masked, p, nan_policy="omit", **options) for options in calls] == whole
    assert len(summed_pieces) > 2
    with pytest.raises(N4mError, match="row 9000" + ", column 0" * len(columns)):
        score(masked, p)


@pytest.mark.parametrize(
    ("make", "allowed"),
    [
        (lambda x: x, 1e5),
        (lambda x: x.astype("f4"), 1e5),
        (lambda x: x[::-2], 1e5),
        (lambda x: x.reshape(-1, 8), 1e5),
        (pd.Series, 1e5),
        (lambda x: pd.DataFrame(x.reshape(-1, 8)), 1e5),
        (lambda x: x.astype("i2"), 4e7),
    ],
)
def test_input_is_not_copied_whole(make, allowed):
    x = make(np.ones(8_000_000))
    tracemalloc.start()
    score(x, x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < allowed


@pytest.mark.skipif(np.finfo(np.longdouble).nmant <= 52, reason="longdouble is a double here")
@pytest.mark.parametrize("rest", [1, None])
def test_a_longdouble_is_never_rounded(rest):
    with pytest.raises(N4mError, match="row 0; a double cannot hold it"):
        score([np.longdouble(1) / 3, rest], [1, 1], nan_policy="omit")
    assert score([np.longdouble(0.5), rest], [1, 1], metrics="sse", nan_policy="omit").sse == 0.25
