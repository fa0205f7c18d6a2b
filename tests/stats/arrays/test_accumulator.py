"""The accumulator."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from n4m.stats import Accumulator, N4mError, score


@pytest.mark.parametrize(
    ("options", "batch", "message"),
    [
        ({"metrics": "rmse"}, {}, "metrics"),
        ({"metrics": "rmse,mae,bias"}, {}, "metrics"),
        ({"k": 1}, {}, "differ in k"),
        ({"nan_policy": "omit"}, {}, "nan_policy"),
        ({}, {"weights": [1]}, "weights"),
        ({}, {"reference": [1]}, "reference"),
    ],
)
def test_unlike_accumulators_do_not_merge(options, batch, message):
    accumulator = Accumulator().update([1], [2])
    before = accumulator.to_bytes()
    with pytest.raises(N4mError, match=message):
        accumulator.merge(Accumulator(**options).update([1], [2], **batch))
    assert accumulator.to_bytes() == before


def test_a_failed_update_changes_nothing():
    accumulator = Accumulator().update([1], [2])
    before, y = accumulator.to_bytes(), np.ones(3_000_000, np.int64)
    y[-1] = 2**53 + 1
    with pytest.raises(N4mError, match="row 2999999"):
        accumulator.update(y, y)
    assert accumulator.to_bytes() == before


def test_a_reset_keeps_only_the_options():
    fresh = Accumulator("mase", nan_policy="omit", season=2)
    used = Accumulator("mase", nan_policy="omit", season=2)
    used.update([[1, 2]], [[3, 4]], weights=[2], y_train=[[1, 1], [2, 2], [4, 4]])
    assert used.reset().to_bytes() == fresh.to_bytes()
    assert used.update([1], [2], y_train=[0, 0, 4]).result().mase == 0.25


def test_what_cannot_stream_says_so():
    with pytest.raises(N4mError, match="median_ae cannot stream"):
        Accumulator(["median_ae"])
    with pytest.raises(N4mError, match="no rows"):
        Accumulator().update([], []).result()


def test_threads_that_share_an_accumulator_lose_nothing():
    y, p = np.random.default_rng(0).normal(size=(2, 400, 5000))
    shared = Accumulator()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(shared.update, y, p))
    assert shared.result() == score(y.ravel(), p.ravel())
