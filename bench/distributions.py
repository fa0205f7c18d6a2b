"""CRPS and WIS on one thread, against the fastest peers that score ensembles and quantiles."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import properscoring
import scoringrules
from measure import Row, race
from utilsforecast.losses import mqloss

from n4m.stats import Ensemble, Quantiles, score

ROUNDS = 5
HUB_LEVELS = (0.01, 0.025, *(k / 20 for k in range(1, 20)), 0.975, 0.99)


def ours(metric: str, y: Any, forecast: Ensemble | Quantiles, weights: Any = None) -> Any:
    return score(y, forecast, metrics=metric, weights=weights, nan_policy="omit", threads=1)[metric]


def by_level(levels: tuple[float, ...], columns: Any) -> Quantiles:
    return Quantiles(dict(zip(levels, columns, strict=True)))


def crps(y: Any, members: Any) -> Any:
    return properscoring.crps_ensemble(y, members).mean()


def wis(y: Any, quantiles: Any, levels: Any) -> Any:
    return scoringrules.crps_quantile(y, quantiles, levels, backend="numba").mean()


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    for n, m in (10**6, 10), (500_000, 20), (200_000, 50), (10_000, 1000):
        y = rng.normal(size=n)
        x = y[:, None] + rng.normal(size=(n, m))
        times = race(partial(ours, "crps", y, Ensemble(x)), partial(crps, y, x), ROUNDS)
        yield Row(f"{n:,} ensembles of {m:,}, `crps`", "properscoring", *times)
    for n, levels in (10**6, tuple(k / 10 for k in range(1, 10))), (400_000, HUB_LEVELS):
        y, work = rng.normal(size=n), f"{n:,} forecasts of {len(levels)} quantiles"
        x = np.sort(y[:, None] + rng.normal(size=(n, len(levels))))
        plain = by_level(levels, x.T)
        calls = partial(ours, "wis", y, plain), partial(wis, y, x, np.array(levels))
        yield Row(f"{work}, `wis`", "scoringrules", *race(*calls, ROUNDS))
        gaps = np.where(rng.random(x.shape) < 0.01 / len(levels), np.nan, x)
        for kind, other in {
            "float32": partial(ours, "wis", y.astype("f4"), by_level(levels, x.astype("f4").T)),
            "1% omitted": partial(ours, "wis", y, by_level(levels, gaps.T)),
            "weighted": partial(ours, "wis", y, plain, rng.random(n)),
        }.items():
            yield Row(f"{work}, {kind}", "our plain `wis`", *race(other, calls[0], ROUNDS))
        columns = {str(level): column.copy() for level, column in zip(levels, x.T, strict=True)}
        frame = pl.DataFrame({"unique_id": np.zeros(n, np.int32), "y": y, **columns})
        theirs = partial(mqloss, frame, {"model": list(columns)}, np.array(levels))
        times = race(partial(ours, "wis", y, by_level(levels, columns.values())), theirs, ROUNDS)
        yield Row(f"{work} in columns, `wis`", "utilsforecast", *times)
