"""Dask, on a real cluster of two worker processes on loopback."""

import os
import signal

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from n4m.stats import N4mError, score, score_frame

Y, P, W = np.random.default_rng(0).lognormal(0, 2, (3, 20_000))
METRICS = "rmse,mae,r2,pearson_r,gmfe,max_error"


@pytest.fixture(scope="module", autouse=True)
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as workers, Client(workers) as client:
        yield client


def test_arrays_give_the_bits_in_memory_however_they_are_chunked():
    lazy = score(da.from_array(Y, 700), da.from_array(P, 3100), weights=W, metrics=METRICS)
    assert lazy == score(Y, P, weights=W, metrics=METRICS)
    y, p = Y.reshape(-1, 4), P.reshape(-1, 4)
    assert score(da.from_array(y, (999, 3)), p) == score(y, p)


def test_chunks_of_unknown_or_no_size():
    y, p = da.from_array(np.sort(Y), 2000), da.from_array(P, 2000)
    kept = np.sort(Y) > 1
    assert score(y[y > 1], p[y > 1]) == score(np.sort(Y)[kept], P[kept])


def test_frames_and_series_give_the_bits_in_memory():
    frame = pd.DataFrame({"g": np.arange(len(Y)) % 7, "y": Y, "p": P, "w": W}).reset_index(
        names="i"
    )
    lazy, options = dd.from_pandas(frame, 20), {"by": "g", "metrics": METRICS}
    table = score_frame(lazy[lazy["i"] > 2500], "y", ["p", "w"], **options)
    expected = score_frame(frame[frame.index > 2500], "y", ["p", "w"], **options)
    pd.testing.assert_frame_equal(table, expected, check_exact=True)
    assert score(lazy["y"], lazy["p"]) == score(Y, P)


def test_all_names_the_metrics_that_it_does_in_memory():
    assert score(Y, da.from_array(P, 500), metrics="all") == score(Y, P, metrics="all")


def test_errors_are_those_in_memory():
    p = P.copy()
    p[[12_345, 19_000]] = np.nan
    with pytest.raises(N4mError, match="y_pred is missing at row 12345;"):
        score(Y, da.from_array(p, 500))
    with pytest.raises(N4mError, match="shape"):
        score(Y[1:], da.from_array(P))


def test_a_worker_killed_in_the_middle_changes_no_bit(tmp_path):
    marker = tmp_path / "killed"

    def piece(values, fatal):
        if fatal and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return values

    pieces = [dask.delayed(piece)(values, i == 10) for i, values in enumerate(np.split(Y, 20))]
    y = da.concatenate([da.from_delayed(each, (1000,), float) for each in pieces])
    assert score(y, P, metrics=METRICS) == score(Y, P, metrics=METRICS)
    assert marker.exists()
