"""`score` and `score_interval`, and the way from arrays to the reducer."""

import functools
import numbers
from collections.abc import Iterable
from typing import Any

from numpy import ndarray

from n4m._shared.binding import (
    MetricNames,
    N4mError,
    NanPolicy,
    Options,
    thread_limit,
)
from n4m._shared.input.arguments import Arguments, Cells, given, lined_up
from n4m._shared.input.containers import is_dask_array, is_dask_frame
from n4m._shared.input.predictions import Bounds, role_of
from n4m._shared.input.tiles import Tile
from n4m.stats._arrays import datasets, grids, lazy, shortcut
from n4m.stats._engine.reducer import Job
from n4m.stats._results.scores import Scores, renamed, scores_of


def score(
    y_true: Any,
    y_pred: Any,
    *,
    metrics: MetricNames | None = None,
    weights: Any = None,
    reference: Any = None,
    k: int | None = None,
    y_train: Any = None,
    season: int = 1,
    axis: int | tuple[int, ...] | None = 0,
    dim: Any = None,
    nan_policy: NanPolicy = "raise",
    threads: int | None = None,
) -> Scores:
    """Scores predictions exactly: each metric is its formula on the given numbers, rounded once.

    Args:
        y_true, y_pred: Real numbers in a list or in a NumPy, pandas, Polars, Arrow, xarray, torch
            or Dask container. An axis that remains may have length 1 in one of them, so
            `score(y[:, None], candidates)` scores many predictions against one truth. A prediction
            may be `Bounds`, `Quantiles` or an `Ensemble`. With None as the truth, it is a loss of
            your own for each row, whose metric is "mean".
        metrics: Names from `METRICS`, or "all" for all that the other arguments allow. By default
            rmse, mae and r2; for a wrapped prediction, wis, crps, or coverage and width.
        weights: Finite and >= 0; a row of weight 0 does not count. A vector runs along the reduced
            axis, and other shapes broadcast.
        reference: The predictor to compare with, such as the mean of the training folds. It may be
            a number.
        k: The number of fitted parameters, for r2_adjusted, aic, bic and aicc.
        y_train, season: The series that the model was trained on, and how far back its naive
            forecast looks, for mase and rmsse. It is in the order of time, or labelled with dates.
        axis: The axis or axes to reduce, or None for all.
        dim: For xarray, the same by name, or `...` for all.
        nan_policy: "raise" makes a missing value an error; "omit" leaves its row out, for all
            predictions of that truth.
        threads: The most threads to use. No result depends on it.

    Returns:
        `Scores` of floats, or of arrays in the shape of the axes that remain. A Dataset of xarray
        is scored variable by variable, and each score is then a Dataset too.

    Raises:
        N4mError: For input that cannot be scored. An undefined score is NaN, not an error.

    >>> score([1, 2, 4, 5], [2, 3, 5, 6]).r2
    0.6
    >>> score([[1], [2]], [[1, 2, 4], [2, 3, 5]]).mae
    array([0., 1., 3.])
    """
    if dim is None:
        plain = [ndarray, y_true, y_pred, weights, reference, None, None, y_train]
        if scores := shortcut.scores(plain, metrics, k, season, nan_policy, axis, threads):
            return scores
    options = Options.checked(metrics, k, nan_policy, season)
    optional = {"weights": weights, "reference": reference, "y_train": y_train}
    return _scores(options, given(y_true, {"y_pred": y_pred}, **optional), axis, dim, threads)


def score_interval(
    y_true: Any,
    lower: Any,
    upper: Any,
    *,
    level: float,
    weights: Any = None,
    axis: int | tuple[int, ...] | None = 0,
    dim: Any = None,
    nan_policy: NanPolicy = "raise",
    threads: int | None = None,
) -> Scores:
    """Scores prediction intervals that should hold the truth in a share `level` of the rows.

    The other arguments are those of `score`. A lower bound above its upper is an error.

    Returns:
        `Scores` with `coverage`, the share from 0 to 1 that lies within its bounds or on one; the
        mean `width`; and `interval_score`, the mean of the width plus 2 / (1 - level) times the
        distance by which the truth is missed.

    >>> dict(score_interval([1, 5], [0, 2], [2, 4], level=0.5))
    {'coverage': 0.5, 'width': 2.0, 'interval_score': 4.0}
    """
    if not (isinstance(level, float | numbers.Real) and 0 < float(level) < 1):
        raise N4mError(f"level must be a number between 0 and 1, such as 0.9, not {level!r}")
    metrics, scores = _of_intervals(float(level)), None
    if dim is None and upper is not None:
        plain = [ndarray, y_true, lower, weights, None, upper, None, None]
        scores = shortcut.scores(plain, metrics, None, 1, nan_policy, axis, threads)
    if scores is None:
        arguments = given(y_true, {"y_pred": Bounds(lower, upper)}, weights=weights)
        scores = _scores(Options.checked(metrics, None, nan_policy), arguments, axis, dim, threads)
    return renamed(scores, ("coverage", "width", "interval_score"))


@functools.lru_cache(maxsize=64)
def _of_intervals(level: float) -> str:
    return f"coverage,width,interval_score({level!r})"


def _scores(options: Options, arguments: Arguments, axis: Any, dim: Any, threads: Any) -> Scores:
    if datasets.are_among(arguments):
        return datasets.scores(arguments, lambda each: _scores(options, each, axis, dim, threads))
    job = Job.checked(options, list(map(role_of, arguments)), thread_limit(threads))
    parts, cells = reduced(job, arguments, axis, dim)
    return scores_of(grids.assembled(parts), cells)


def reduced(
    job: Job, arguments: Arguments, axis: Any, dim: Any
) -> tuple[Iterable[tuple[Tile, Any]], Cells]:
    """The outcome of each set of columns, and what the columns are."""
    if any(map(is_dask_frame, arguments.values())):
        return lazy.of_series(job, arguments, axis, dim)
    grid = grids.in_memory_order(job, lined_up(arguments, axis, dim))
    source = lazy if any(map(is_dask_array, grid.arrays.values())) else grids
    return source.reduced(job, grid), grid.cells
