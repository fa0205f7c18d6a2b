"""Intervals from thousands of resamples, and the ranking of many models."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from arch.bootstrap import MCS
from measure import Row, race
from peers import Array
from samples import ordinary
from scipy import stats

from n4m.stats import bootstrap, rank_models

_VALUES_IN_CACHE = 50_000


def _three_scores(y: Array, p: Array, axis: int) -> Array:
    d = p - y
    mse = np.vecdot(d, d) / d.shape[axis]  # SciPy resamples along the last axis
    return np.stack([np.sqrt(mse), np.abs(d, out=d).mean(axis), 1 - mse / y.var(axis)])


def _mape(y: Array, p: Array, axis: int) -> Any:
    d = p - y
    return np.abs(np.divide(d, y, out=d), out=d).mean(axis)


def _median_ae(y: Array, p: Array, axis: int) -> Any:
    d = p - y
    return np.median(np.abs(d, out=d), axis, overwrite_input=True)


def _scipy(y: Array, p: Array, statistic: Any, method: str, n_resamples: int) -> Any:
    """In batches that stay in the cache."""
    batch = max(_VALUES_IN_CACHE // len(y), 1)
    return stats.bootstrap(
        (y, p),
        statistic,
        paired=True,
        vectorized=True,
        batch=batch,
        method=method,
        n_resamples=n_resamples,
    )


def _intervals(n: int, metrics: str, statistic: Any, method: str, n_resamples: int = 9999) -> Row:
    y, p = ordinary(n)
    ours = partial(bootstrap, y, p, metrics=metrics, n_resamples=n_resamples, threads=1)
    times = race(ours, partial(_scipy, y, p, statistic, method, n_resamples), 5 if n == 1000 else 3)
    work = f"{n_resamples:,} resamples of {n:,} pairs" + f", {metrics}" * ("," not in metrics)
    return Row(work, f"SciPy's bootstrap, {method}", *times)


def _ranking(n: int, n_models: int, n_resamples: int = 9999) -> Row:
    """Both draw single rows, and use the max statistic."""
    y, _ = ordinary(n)
    spreads = np.linspace(1, 1.2, n_models)[:, None]
    models = y + spreads * np.random.default_rng(0).standard_normal((n_models, n))
    table = pd.DataFrame(np.c_[y, models.T])
    options: dict[str, Any] = {"metric": "mse", "n_resamples": n_resamples, "threads": 1}
    ours = partial(rank_models, table, 0, list(table)[1:], **options)

    def theirs() -> None:
        losses = np.ascontiguousarray(((models - y) ** 2).T)
        MCS(losses, 0.05, n_resamples, block_size=1, method="max", bootstrap="circular").compute()

    return Row(f"ranking {n_models} models on {n:,} rows", "arch's MCS", *race(ours, theirs, 3))


def rows() -> Iterator[Row]:
    for n in (1000, 10_000):
        for method in ("BCa", "percentile"):
            yield _intervals(n, "rmse,mae,r2", _three_scores, method)
    yield _intervals(100_000, "rmse,mae,r2", _three_scores, "percentile")
    yield _intervals(10_000, "mape", _mape, "percentile")
    yield _intervals(10_000, "median_ae", _median_ae, "percentile")
    yield _ranking(2000, 20)
