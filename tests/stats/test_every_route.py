"""The same tables give the same bits, or the same kind of error, through every source.

tests/r and tests/js send them through R and JavaScript.
"""

import _thread
import threading

import dask.array as da
import dask.dataframe as dd
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

from n4m._shared.files import streams
from n4m._shared.input import tiles
from n4m.stats import (
    Accumulator,
    Bounds,
    Ensemble,
    N4mError,
    Quantiles,
    bootstrap,
    score,
    score_file,
    score_frame,
)
from n4m.stats._arrays import shortcut
from suite.tables import PREDICTIONS, TABLES, exact_maes, expected, outcome

OF_TABLES = {
    "polars": pl.from_pandas,
    "arrow": pa.table,
    "lazy": lambda frame: pl.from_pandas(frame).lazy(),
    "duckdb": lambda frame: duckdb.from_arrow(pa.table(frame)),
    "batches": lambda frame: pa.table(frame).to_reader(len(frame) // 7 + 1),
    "dask": lambda frame: dd.from_pandas(frame, 5),
}


def accumulated(y, p, weights, metrics, nan_policy):
    total = Accumulator(metrics, nan_policy=nan_policy)
    for rows in np.array_split(np.arange(len(y)), 3)[::-1]:
        part = Accumulator(metrics, nan_policy=nan_policy)
        total.merge(
            part.update(y[rows], p[rows], weights=None if weights is None else weights[rows])
        )
    return total.result()


def held_as(hold):
    return lambda y, p, weights, **options: score(
        hold(y), hold(p), weights=None if weights is None else hold(weights), **options
    )


def in_xarray(y, p, weights, **options):
    weights = None if weights is None else xr.DataArray(weights, dims="row")
    y, p = xr.DataArray(y[:, 0], dims="row"), xr.DataArray(p.T, dims=["model", "row"])
    return score(y, p, weights=weights, **options)


OF_ARRAYS = {
    "shortcut": held_as(np.asarray),
    "lists": held_as(np.ndarray.tolist),
    "tiles": held_as(np.ma.masked_array),
    "pandas": held_as(lambda x: pd.DataFrame(x) if x.ndim > 1 else pd.Series(x)),
    "dask arrays": held_as(lambda x: da.from_array(x, (len(x) // 3 + 1, 2)[: x.ndim])),
    "dask frames": held_as(lambda x: dd.from_array(x, len(x) // 3 + 1)),
    "xarray": in_xarray,
    "accumulator": accumulated,
}


@pytest.fixture(autouse=True)
def in_pieces(monkeypatch, summed_pieces):
    monkeypatch.setattr(tiles, "TILE_VALUES", 200)
    monkeypatch.setattr(tiles, "_LEAST_ROWS", 150)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1 << 16)


def test_the_reference_is_exact_and_has_every_kind_of_outcome():
    outcomes = list(map(expected, TABLES))
    assert {x for x in outcomes if isinstance(x, str)} >= {"missing", "infinite", "negative"}
    for table, fields in zip(TABLES, outcomes, strict=True):
        if not isinstance(fields, str):
            assert fields[2 + table.metrics.split(",").index("mae")] == list(exact_maes(table))


@pytest.mark.parametrize("source", [*OF_TABLES, "csv", "parquet"])
def test_a_source_of_tables(source, tmp_path, summed_pieces):
    def scored():
        if source not in OF_TABLES:
            getattr(table.frame, f"to_{source}")(tmp_path / "rows", index=False)
            return score_file(tmp_path / "rows", "y", PREDICTIONS, **table.options)
        result = score_frame(OF_TABLES[source](table.frame), "y", PREDICTIONS, **table.options)
        return result.collect() if source == "lazy" else result

    for table in TABLES:
        assert outcome(table, scored) == expected(table), table[1:]
    assert summed_pieces or source not in ("batches", "dask", "csv")


@pytest.mark.parametrize("source", OF_ARRAYS)
def test_a_source_of_arrays(source, summed_pieces):
    def scored():
        y, p, w = (table.frame[names].to_numpy() for names in (["y"], PREDICTIONS, "w"))
        options = {name: table.options[name] for name in ("metrics", "nan_policy")}
        return OF_ARRAYS[source](y, p, w if table.weighted else None, **options)

    for table in TABLES:
        table = table._replace(grouped=False)
        if not (source == "accumulator" and "median_ae" in table.metrics):
            assert outcome(table, scored) == expected(table), table[1:]
    assert summed_pieces or source in ("shortcut", "lists", "pandas", "xarray")


def test_candidates_are_scored_on_the_same_rows():
    y, p = np.c_[[1, 2, 3, 50]], np.c_[[1.125, 2.125, 3.125, 45], [2, 3, 4, np.nan]]
    assert score(y, p, nan_policy="omit").rmse.tolist() == [0.125, 1]
    assert bootstrap(np.tile(y, (9, 1)), np.tile(p, (9, 1)), nan_policy="omit").n.tolist() == [
        27,
        27,
    ]
    assert score(np.broadcast_to(y * 1.0, p.shape), p, nan_policy="omit").n.tolist() == [4, 3]


@pytest.mark.parametrize("hold", [np.asarray, np.ma.masked_array, lambda x: da.from_array(x, 2)])
@pytest.mark.parametrize("model_axis", [1, 2])
def test_the_models_of_a_grid_share_the_rows_of_each_place(hold, model_axis):
    rng = np.random.default_rng(0)
    y, p = rng.random((9, 1, 20)), rng.random((9, 3, 20))
    p[rng.random(p.shape) < 0.1] = np.nan
    each_lacks = np.where(np.isnan(p).any(axis=1, keepdims=True), np.nan, p)
    y, p, each_lacks = (np.moveaxis(x, 1, model_axis) for x in (y, p, each_lacks))
    right = score(y + 0 * p.round().astype(bool), each_lacks, nan_policy="omit")
    assert score(hold(y), hold(p), nan_policy="omit") == right
    assert Accumulator(nan_policy="omit").update(hold(y), hold(p)).result() == right


SHAPES = [(), (6,), (6, 1), (6, 2), (6, 6), (1,), (1, 2), (5,), (2, 3), (6, 2, 1)]


def test_the_shortcut_takes_only_what_the_long_way_takes(monkeypatch):
    rng, take, taken = np.random.default_rng(0), shortcut.scores, []

    def argument(*likely):
        shape = SHAPES[rng.choice([*likely * 9, *range(len(SHAPES))])]
        x = np.asarray(
            rng.integers(1, 50, shape), rng.choice(["f8", "f4", "i8", "i4", "u1", ">f8"])
        )
        return [x, x, x.tolist(), np.asfortranarray(x), x[::-1] if shape else x][rng.integers(5)]

    def prediction():
        x = argument(1, 1, 2, 3)
        kinds = [
            lambda: Bounds(x, np.add(x, 1)),
            lambda: Ensemble(argument(2, 3, 4), axis=rng.choice([-1, -1, 0])),
            lambda: Quantiles({0.9: x, 0.5: np.flip(x), rng.choice([0.1, 2]): x}),
        ]
        return kinds[kind]() if (kind := rng.integers(6)) < 3 else x

    monkeypatch.setattr(shortcut, "scores", lambda *_: None)
    for _ in range(8000):
        y, p = argument(1, 2, 3) if rng.random() < 0.9 else None, prediction()
        names = ("weights", "reference", "y_train")
        others = {name: argument(0, 1, 1) if rng.random() < 0.2 else None for name in names}
        axis, (w, reference, y_train) = [0, None][rng.random() < 0.3], others.values()
        arguments = [np.ndarray, y, p, w, reference, None, None, y_train]
        if quick := take(arguments, "all", 2, 1, "raise", axis, 1):
            slow = score(y, p, metrics="all", k=2, axis=axis, **others)
            assert (quick, repr(quick), type(quick.n)) == (slow, repr(slow), type(slow.n))
            taken.append(type(p) if y is not None else None)
    assert len(taken) > 150
    assert {np.ndarray, list, Bounds, Ensemble, Quantiles, None} <= set(taken)


@pytest.mark.parametrize("hold", [list, np.array, pd.Series])
def test_an_integer_that_would_round_is_one_kind_of_error(hold):
    with pytest.raises(N4mError, match="9007199254740993 at row 1") as caught:
        score(hold([1, 2**53 + 1]), [1, 2])
    assert caught.value.kind == "inexact"


@pytest.mark.parametrize("metrics", ["all", "rmse"])
def test_ctrl_c_stops_a_score_of_a_hundred_billion_pairs(metrics):
    y = np.random.default_rng(0).normal(size=2 * 10**6)
    p = np.lib.stride_tricks.sliding_window_view(y[: 10**6 + 10**5 - 1], 10**5)
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        score(y[-(10**6) :, None], p, metrics=metrics)
    assert score([1, 2], [2, 3]).mae == 1
