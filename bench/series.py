"""A backtest of many series, scored by MASE and averaged."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from measure import Row, race
from utilsforecast.losses import mase

from n4m.stats import score_frame

N_SERIES, LENGTH, HORIZON, SEASON = 30_000, 120, 12, 12
MODELS = [f"model {i}" for i in range(8)]


def _backtest() -> tuple[pl.DataFrame, pl.DataFrame]:
    rng = np.random.default_rng(0)
    ids = pl.Series([f"series {i}" for i in range(N_SERIES)])
    months = (np.datetime64("2010-01") + np.arange(LENGTH)).astype("datetime64[us]")
    history = pl.DataFrame(
        {
            "unique_id": ids.gather(np.arange(N_SERIES).repeat(LENGTH)),
            "ds": np.tile(months, N_SERIES),
            "y": (
                rng.lognormal(3, 1, (N_SERIES, 1)) * rng.lognormal(0, 0.2, (N_SERIES, LENGTH))
            ).ravel(),
        }
    )
    windows = (
        history.filter(pl.col("ds").is_between(months[at + 1], months[at + HORIZON])).with_columns(
            cutoff=months[at]
        )
        for at in LENGTH - 1 - HORIZON * np.arange(1, 4)
    )
    data = pl.concat(windows).sort("unique_id", "cutoff", "ds")
    forecasts = {name: data["y"] * rng.lognormal(0, 0.2, len(data)) for name in MODELS}
    return data.with_columns(**forecasts), history


def rows() -> Iterator[Row]:
    data, history = _backtest()

    def utilsforecast() -> pl.DataFrame:
        means: pl.DataFrame = mase(data, MODELS, SEASON, history).select(MODELS).mean()
        return means

    keys: dict[str, Any] = {"mean_over": "unique_id", "time": "ds", "cutoff": "cutoff"}
    ours = partial(
        score_frame, data, "y", MODELS, metrics="mase", train=history, season=SEASON, **keys
    )
    np.testing.assert_allclose(ours()["mase"], utilsforecast().row(0))
    work = "MASE of 30,000 series, 8 models, 3 cutoffs"
    yield Row(work, "utilsforecast on Polars", *race(ours, utilsforecast))
