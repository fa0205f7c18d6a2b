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
from n4m.stats._uncertainty.results import Comparison, Intervals, ResampledP


def bootstrap(
    y_true: Any,
    y_pred: Any,
    *,
    metrics: MetricNames = DEFAULT_METRICS,
    cluster: Any = None,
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

    The interval joins BCa and bootstrap-t. It says how the score would vary with other rows,
    for a model that stays as it was fitted. The arguments not listed here are those of `score`.

    Args:
        cluster: A label for each row, such as its subject. Rows with one label are drawn together.
        block: For a time series, how many consecutive rows are drawn together.
        seed: The same rows, in the same order, with the same seed give the same bits everywhere.

    Returns:
        `Intervals`, a read-only dict with an `Interval` for each metric.

    Warns:
        IntervalWarning: If there are too few rows, clusters or blocks for the level, so that the
            ends are NaN, or if no resample goes beyond a score.

    >>> y = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]
    >>> p = [2, 1, 6, 2, 5, 6, 3, 5, 7, 3, 4, 9]
    >>> print(bootstrap(y, p)["rmse"])
    1.38 [0.91, 2.72]
    """
    options = Options.checked(metrics, k, nan_policy, season)
    resampling = Resampling.checked(confidence_level, n_resamples, seed, block)
    optional = {"weights": weights, "reference": reference, "y_train": y_train}
    arguments = given(y_true, {"y_pred": y_pred}, **optional)
    job = Job.checked(options, arguments, thread_limit(threads), resampling)
    grid = lined_up(arguments, axis, dim)
    fields = _resampled(job, arguments, grid, cluster)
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
    -0.92 [-1.89, 0.06], p = 0.09
    """
    name = describe(Options.checked(metric).metrics).name
    options = Options.checked(name, k, nan_policy, season)
    resampling = Resampling.checked(confidence_level, n_resamples, seed, block)
    optional = {"weights": weights, "reference": reference, "y_train": y_train}
    arguments = given(y_true, {"pred_a": pred_a, "pred_b": pred_b}, **optional)
    job = Job.checked(
        options, arguments, thread_limit(threads), resampling._replace(baselines=(1,))
    )
    both = _resampled(job, arguments, lined_up_pair(arguments, axis, dim), cluster)
    fields = both.each(lambda values: values[:1])
    _, difference = fields.names("estimate")
    telling.warn_of_notes(fields, [difference])
    telling.warn_of_undefined(fields, [difference])
    found = fields.of(difference)
    estimate, low, high, p = (found[role].item() for role in ("estimate", "low", "high", "p"))
    return Comparison(estimate, low, high, ResampledP.of(p, resampling.n_resamples))


def lined_up_pair(arguments: Arguments, axis: Any = 0, dim: Any = None) -> Grid:
    grid = lined_up(arguments, axis, dim)
    if grid.axes.size(grid.axes.kept) > 1:
        raise N4mError(
            f"the data has shape {grid.axes.shape}, but two predictions are compared on one "
            "column; pass one at a time, or use score_frame with a baseline",
            SHAPE_MISMATCH,
        )
    return grid


def _resampled(job: Job, arguments: Arguments, grid: Grid, cluster: Any) -> Fields:
    """As one tile in the order given, since which rows are drawn depends on their order."""
    has_blocks = job.resampling and job.resampling.block
    if (has_blocks or cluster is not None) and len(grid.axes.reduced) != 1:
        raise N4mError("cluster and block run along one axis, so reduce only one", SHAPE_MISMATCH)
    chunk = grids.chunk_of(tile := Tile.whole(grid.axes), grid.arrays)
    if cluster is not None and chunk.rows.n_rows:
        from n4m.stats._uncertainty.clusters import clusters_of  # which imports Narwhals

        chunk = chunk._replace(clusters=clusters_of(cluster, arguments, grid.axes))
    return Reducer(job, chunk).fields(grids.training_of(tile, grid.arrays.get("y_train"))).fields
