"""Accumulators of several columns, and of batches with labels."""

import os
import pickle
import signal
import threading
import warnings

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from n4m.stats import Accumulator, N4mError, score

Y, P = np.random.default_rng(0).normal(size=(2, 30, 2, 3))


@pytest.mark.parametrize("hold", [np.asarray, np.asfortranarray, lambda x: da.from_array(x, 2)])
def test_columns_accumulate_apart(hold):
    first = Accumulator().update(hold(Y[:4]), hold(P[:4]))
    first.merge(Accumulator().update(Y[4:], P[4:]))
    assert first.result() == pickle.loads(pickle.dumps(first)).result() == score(Y, P)
    flat = Accumulator.from_bytes(first.to_bytes()).result()
    assert flat == score(Y.reshape(30, 6), P.reshape(30, 6))


def test_one_column_gives_floats():
    assert Accumulator().update([[1], [2]], [[2], [3]]).update([5], [6]).result().mae == 1.0


def test_labels_last_through_merges_and_pickles():
    y, p = (xr.DataArray(x, {"x": ["a", "b"]}, ["time", "x", "z"]) for x in (Y, P))
    first, second = (
        Accumulator().update(y[rows], p[rows].T, dim="time") for rows in (slice(9), slice(9, None))
    )
    merged = Accumulator().merge(first).merge(pickle.loads(pickle.dumps(second)))
    xr.testing.assert_identical(merged.result().r2, score(y, p).r2)


TABLE = pd.DataFrame({"a": [1.0], "b": [2.0]})


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        (TABLE[["b", "a"]], "in the same order"),
        (np.ones((1, 3)), "columns"),
        (np.ones((1, 1, 2)), "columns"),
        (np.ones(2), "column"),
    ],
)
def test_a_batch_of_other_columns_is_refused(batch, message):
    accumulator = pickle.loads(pickle.dumps(Accumulator().update(TABLE, TABLE + 1)))
    with pytest.raises(N4mError, match=message):
        accumulator.update(batch, batch)
    assert accumulator.result() == score(TABLE, TABLE + 1)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("n", [4000, 100_000])
def test_a_fork_during_an_update_gives_a_whole_accumulator(n):
    shared, y, done = Accumulator(), np.arange(float(n)), threading.Event()
    shared.update(y, y + 1)

    def keep_updating():
        while not done.is_set():
            shared.update(y, y + 1)

    thread = threading.Thread(target=keep_updating)
    thread.start()
    try:
        for _ in range(5):
            with warnings.catch_warnings(action="ignore"):  # of forking beside threads
                child = os.fork()
            if not child:
                try:
                    signal.signal(signal.SIGALRM, signal.SIG_DFL)
                    signal.alarm(20)
                    scores = shared.update(y, y + 1).result()
                    os._exit(scores.mae != 1 or scores.n % n != 0)
                finally:
                    os._exit(2)
            assert os.waitpid(child, 0)[1] == 0
    finally:
        done.set()
        thread.join()
