"""`bootstrap` and `compare`."""

from typing import Any

from n4m._shared.binding import (
    DEFAULT_METRICS,
    DEFAULT_RESAMPLING,
    SHAPE_MISMATCH,
    Fields,
    MetricNames,
    N4mError,
    NanPolicy,
    Options,
    Resampling,
    describe,
    thread_limit,
)
from n4m._shared.input.arguments import Arguments, Grid, given, lined_up
from n4m._shared.input.tiles import Tile
from n4m.stats._arrays import grids
from n4m.stats._engine.reducer import Job, Reducer
from n4m.stats._results.scores import scores_of
from n4m.stats._uncertainty import telling
from n4m.stats._uncertainty.results import Comparison, Intervals
from n4m.stats._uncertainty.units import with_units


def bootstrap(
    y_true: Any,
    y_pred: Any,
    *,
    metrics: MetricNames = DEFAULT_METRICS,
    cluster: Any = None,
    time: Any = None,
    block: int | None = None,
    confidence_level: float = DEFAULT_RESAMPLING.confidence_level,
    n_resamples: int = DEFAULT_RESAMPLING.n_resamples,
    seed: int = DEFAULT_RESAMPLING.seed,
    weights: Any = None,
    reference: Any = None,
    k: int | None = None,
    y_train: Any = None,
    season: int = 1,
    axis: int | tuple[int, ...] | None = 0,
    dim: Any = None,
    nan_policy: NanPolicy = "raise",
    threads: int | None = None,
) -> Intervals:
    """Gives each score a confidence interval, from resamples of the rows.

    The interval is BCa, widened for few rows. It says how the score would vary with other rows,
    for a model that stays as it was fitted. The arguments not listed here are those of `score`.

    Args:
        cluster: A label for each row, such as its subject. Rows with one label are drawn together.
            For xarray, it may be the name of a dimension or a coordinate.
        time: The time of each row, in the same forms; an index or a coordinate of dates serves too.
            Runs of consecutive times are then drawn, and the order of the rows does not matter.
        block: How many consecutive times, or else rows, are drawn together. With times, it is
            chosen from the data unless it is given.
        seed: The same rows, in the same order, with the same seed give the same bits everywhere.

    Returns:
        `Intervals`, a read-only dict with an `Interval` for each metric.

    Warns:
        IntervalWarning: If there are too few rows, clusters or blocks for the level, so that the
            ends are NaN, or if no resample goes beyond a score.

    >>> y = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]
    >>> p = [2, 1, 6, 2, 5, 6, 3, 5, 7, 3, 4, 9]
    >>> print(bootstrap(y, p)["rmse"])
    1.38 [0.91, 2.16]
    """
    options = Options.checked(metrics, k, nan_policy, season)
    resampling = Resampling.checked(confidence_level, n_resamples, seed, block)
    optional = {"weights": weights, "reference": reference, "y_train": y_train}
    arguments = given(y_true, {"y_pred": y_pred}, **optional)
    job = Job.checked(options, arguments, thread_limit(threads), resampling)
    grid = lined_up(arguments, axis, dim)
    fields = _resampled(job, arguments, grid, cluster, time)
    telling.warn_of_notes(fields, fields.names("estimate"))
    notes = fields.names("note")
    return Intervals(scores_of({x: fields[x] for x in fields if x not in notes}, grid.cells))


def compare(
    y_true: Any,
    pred_a: Any,
    pred_b: Any,
    *,
    metric: str = "rmse",
    cluster: Any = None,
    time: Any = None,
    block: int | None = None,
    confidence_level: float = DEFAULT_RESAMPLING.confidence_level,
    n_resamples: int = DEFAULT_RESAMPLING.n_resamples,
    seed: int = DEFAULT_RESAMPLING.seed,
    weights: Any = None,
    reference: Any = None,
    k: int | None = None,
    y_train: Any = None,
    season: int = 1,
    axis: int | tuple[int, ...] | None = 0,
    dim: Any = None,
    nan_policy: NanPolicy = "raise",
    threads: int | None = None,
) -> Comparison:
    """Returns the score of `pred_a` minus that of `pred_b`, with its interval and a p-value.

    Both are scored on the same resamples, and "omit" leaves a row out of both. The p-value is the
    share of swaps of the two predictions, within rows, clusters or blocks, that give a difference
    at least as large. All swaps are tried if they are no more than `n_resamples`. For median_ae
    and for a metric that centres or ranks the predictions, such as rpd, it comes from the
    interval instead. The other arguments are those of `bootstrap`.

    >>> y = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]
    >>> a = [2, 1, 6, 2, 5, 6, 3, 5, 7, 3, 4, 9]
    >>> print(compare(y, a, [4] * 12, metric="mae"))
    -0.92 [-1.83, 0.08], p = 0.09
    """
    name = describe(Options.checked(metric).metrics).name
    options = Options.checked(name, k, nan_policy, season)
    resampling = Resampling.checked(confidence_level, n_resamples, seed, block)
    optional = {"weights": weights, "reference": reference, "y_train": y_train}
    arguments = given(y_true, {"pred_a": pred_a, "pred_b": pred_b}, **optional)
    job = Job.checked(
        options, arguments, thread_limit(threads), resampling._replace(baselines=(1,))
    )
    both = _resampled(job, arguments, lined_up_pair(arguments, axis, dim), cluster, time)
    fields = both.each(lambda values: values[:1])
    _, difference = fields.names("estimate")
    telling.warn_of_notes(fields, [difference])
    telling.warn_of_undefined(fields, [difference])
    found = fields.of(difference)
    return Comparison(*(found[role].item() for role in ("estimate", "low", "high", "p")))


def lined_up_pair(arguments: Arguments, axis: Any = 0, dim: Any = None) -> Grid:
    grid = lined_up(arguments, axis, dim)
    if grid.axes.size(grid.axes.kept) > 1:
        raise N4mError(
            f"the data has shape {grid.axes.shape}, but two predictions are compared on one "
            "column; pass one at a time, or use score_frame with a baseline",
            SHAPE_MISMATCH,
        )
    return grid


def _resampled(job: Job, arguments: Arguments, grid: Grid, cluster: Any, time: Any) -> Fields:
    """As one tile in the order given, since which rows are drawn depends on their order."""
    chunk = grids.chunk_of(tile := Tile.whole(grid.axes), grid.arrays)
    if job.resampling and chunk.rows.n_rows:
        chunk = with_units(chunk, arguments, grid, cluster, time, job.resampling.block)
    training = grids.training_of(tile, grid.arrays.get("y_train"), grid.training_times)
    return Reducer(job, chunk).fields(training).fields
