"""Two t-tests for differences that depend on each other."""

import math
import numbers
from typing import Any

import numpy as np

from n4m._shared.binding import (
    SHAPE_MISMATCH,
    Doubles,
    Groups,
    N4mError,
    NanPolicy,
    Options,
    describe,
    has_trait,
    lib,
    metrics_with,
    score_rows,
    whole_number,
)
from n4m._shared.extras import import_extra
from n4m._shared.input.arguments import check_labels, given
from n4m._shared.input.convert import to_floats
from n4m._shared.input.tiles import Tile
from n4m._shared.input.times import dates_along
from n4m.stats._arrays.score import score
from n4m.stats._uncertainty.resample import lined_up_pair
from n4m.stats._uncertainty.results import Significance

# Differences that vary by less than this share of their mean may vary by rounding alone.
_ROUNDING = 1e-5


def _t_test(mean: float, standard_error: float, n: int) -> Significance:
    """Differences that do not vary say nothing of chance, unless they are all 0."""
    tail = import_extra("scipy.special", "scipy").stdtr
    if standard_error * math.sqrt(n) <= _ROUNDING * abs(mean):
        return Significance(0.0, 1.0) if mean == 0 else Significance(math.nan, math.nan)
    statistic = mean / standard_error
    return Significance(statistic, float(2 * tail(n - 1, -abs(statistic))))


def diebold_mariano(
    y_true: Any,
    pred_a: Any,
    pred_b: Any,
    *,
    loss: str = "mse",
    horizon: int = 1,
    nan_policy: NanPolicy = "raise",
) -> Significance:
    """Returns the Diebold-Mariano statistic of two forecasts of a series, and its p-value.

    The statistic is negative if `pred_a` has the smaller loss. Its variance has Bartlett weights
    and the small-sample correction of Harvey, Leybourne and Newbold (1997). Both results are NaN
    if the losses differ by a constant other than 0. Needs the extra n4m-stats[scipy].

    Args:
        y_true, pred_a, pred_b: Vectors in the order of time, or labelled with dates.
        loss: A metric that is a mean over the rows, such as "mse", "mae" or "pinball(0.9)".
        horizon: How many steps ahead the forecasts look. Rows that are at least so far apart count
            as independent.
        nan_policy: With "omit", a row that lacks a value leaves a gap in the series.

    >>> test = diebold_mariano([0] * 6, [3, 0] * 3, [0, 1] * 3, loss="mae", horizon=2)
    >>> round(test.statistic, 6), round(test.p_value, 7)
    (2.236068, 0.0755868)
    """
    arguments = given(y_true, {"pred_a": pred_a, "pred_b": pred_b})
    difference = _loss_differences(arguments, loss, nan_policy)
    present = ~np.isnan(difference)
    n, horizon = int(present.sum()), whole_number(horizon, "horizon")
    if not 1 <= horizon < n:
        raise N4mError(
            f"horizon is {horizon}, but it must be at least 1 and below the number of rows, {n}",
            argument="horizon",
        )
    difference = np.ldexp(difference, -math.frexp(np.abs(difference[present]).max())[1])
    mean = score(np.zeros(n), difference[present], metrics="bias").bias
    # Bartlett's weighted autocovariances add up to the squares of the moving sums.
    running = np.cumsum(np.pad(np.where(present, difference - mean, 0), (horizon, horizon - 1)))
    squares = math.fsum((running[horizon:] - running[:-horizon]) ** 2)
    return _t_test(mean, math.sqrt(squares / horizon / ((n - horizon) * (n - horizon + 1))), n)


def _loss_differences(arguments: Any, loss: str, nan_policy: NanPolicy) -> Doubles:
    """NaN where a row is left out."""
    name = describe(Options.checked(loss).metrics).name
    if not has_trait(name, lib.N4M_STATS_MEAN_LOSS):
        losses = ", ".join(metrics_with(lib.N4M_STATS_MEAN_LOSS))
        raise N4mError(
            f"loss must be a mean over the rows ({losses}), not {loss!r}", argument="loss"
        )
    grid = lined_up_pair(arguments)
    rows = (tile := Tile.whole(grid.axes)).rows(grid.arrays)
    each_row = Groups(np.arange(rows.n_rows, dtype=np.int32), rows.n_rows)
    try:
        fields = score_rows(Options.checked(name, None, nan_policy), rows, each_row)
    except N4mError as error:
        raise tile.blame(error) from None
    for cell in np.flatnonzero((fields["n"] > 0) & ~np.isfinite(fields[name]))[:1].tolist():
        row, side = divmod(cell, 2)
        raise N4mError.about(
            ("pred_a", "pred_b")[side], f"has no finite {name}", "choose another loss", row=row
        )
    difference: Doubles = fields[name][0::2] - fields[name][1::2]
    if (times := dates_along(grid.labels_of_rows)) is None:
        return difference
    if len(np.unique(times.values[~np.isnan(times.values)])) < rows.n_rows:
        raise N4mError(
            "a date of y_true is missing or repeats, but the test is for one series; compare "
            "draws all rows of one time together"
        )
    return difference[np.argsort(times.values)]


def corrected_t_test(
    scores_a: Any, scores_b: Any, *, n_train: float, n_test: float
) -> Significance:
    """Returns the t statistic of two models' scores on the same splits, and its p-value.

    Splits share their training rows, so a plain t-test over them is overconfident. This one has
    the correction of Nadeau and Bengio (2003). The statistic has the sign of a's mean score minus
    b's. Both results are NaN if the scores differ by a constant other than 0. Needs the extra
    n4m-stats[scipy].

    Args:
        scores_a, scores_b: A score for each fold of each repeat, in the same order.
        n_train, n_test: How many rows a split trains on and tests on; on average, if that varies.

    >>> test = corrected_t_test([3, 5, 4, 6, 7], [2, 3, 4, 4, 4], n_train=80, n_test=20)
    >>> round(test.statistic, 3), round(test.p_value, 3)
    (2.092, 0.105)
    """
    for name, size in {"n_train": n_train, "n_test": n_test}.items():
        if not (isinstance(size, numbers.Real) and 0 < float(size) < math.inf):
            raise N4mError(f"{name} must be a number of rows above 0, not {size!r}", argument=name)
    both = {"scores_a": scores_a, "scores_b": scores_b}
    check_labels(both)
    a, b = (_finite(to_floats(scores, name), name) for name, scores in both.items())
    if a.shape != b.shape or a.size < 2:
        raise N4mError(
            f"scores_a has shape {a.shape} and scores_b {b.shape}; they need a score for each of "
            "the same splits, and at least two",
            SHAPE_MISMATCH,
        )
    mean, spread = score(b, a, metrics="bias,sep", axis=None).values()
    return _t_test(mean, spread * math.sqrt(1 / a.size + n_test / n_train), a.size)


def _finite(scores: Any, name: str) -> Any:
    for row, *_ in np.argwhere(~np.isfinite(np.atleast_1d(scores)))[:1].tolist():
        raise N4mError.about(name, "is missing or infinite", "every split needs a score", row=row)
    return scores
