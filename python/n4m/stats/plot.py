"""Diagnostic plots of predictions. Needs the extra n4m-stats[plot].

`comparison` and `ranking` draw a table of scores. Each other function draws on `ax`, or on a new
figure, the rows that `score` would count. `groups` has a label for each row, and colours the
points. More than 20,000 points are drawn as a density. With a `color` or a `label`, several
predictions can share one `ax`.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from n4m._shared.binding import (
    DEFAULT_METRICS,
    SHAPE_MISMATCH,
    Doubles,
    MetricNames,
    N4mError,
    NanPolicy,
)
from n4m._shared.drawing import (
    AS_TEXT,
    GUIDE,
    Colouring,
    Series,
    draw_identity,
    draw_points,
    draw_qq,
    metric_label,
    name_of,
    new_axes,
    shown,
)
from n4m._shared.input.arguments import check_labels, to_rows
from n4m.stats._arrays.calibration import calibration as shares_below
from n4m.stats._arrays.score import score
from n4m.stats._results.scores import Scores
from n4m.stats._uncertainty.figure import comparison, ranking

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "bland_altman",
    "calibration",
    "comparison",
    "predicted_vs_observed",
    "ranking",
    "residual_qq",
    "residuals",
]

_RESIDUAL = "residual (predicted − observed)"
_MOST_MARKERS = 50
_SCORES = "scores"  # by which a later call finds their text


class _Data(NamedTuple):
    y: Doubles
    p: Doubles
    d: Doubles
    colouring: Colouring | Series | None
    scores: Scores


def _counted(
    y_true: Any, y_pred: Any, groups: Any, series: Series, weights: Any, **options: Any
) -> _Data:
    is_series = any(part is not None for part in series)
    if is_series and groups is not None:
        raise N4mError("groups colours the points, so it cannot go with color or label")
    rows = to_rows(y_true, y_pred, weights)
    y, p = (np.asarray(x, np.float64).ravel() for x in rows[:2])
    if max(len(y), len(p)) > rows.n_rows:
        raise N4mError("a plot takes one column; draw each on axes of its own", SHAPE_MISMATCH)
    scores = score(y, p, weights=rows.weights, **options)
    kept = ~(np.isnan(y) | np.isnan(p)) & (rows.weights is None or rows.weights[:, 0] > 0)
    if groups is not None and len(groups) != len(y):
        raise N4mError(f"groups has {len(groups)} labels for {len(y)} rows", SHAPE_MISMATCH)
    check_labels({"y_true": y_true, "y_pred": y_pred, "groups": groups})
    by_group = None if groups is None else Colouring.of(groups).of_rows(kept)
    colouring = series if is_series else by_group
    with np.errstate(over="ignore"):
        return _Data(y[kept], p[kept], (p - y)[kept], colouring, scores)


def predicted_vs_observed(
    y_true: Any,
    y_pred: Any,
    ax: "Axes | None" = None,
    *,
    groups: Any = None,
    color: Any = None,
    label: object = None,
    weights: Any = None,
    log: bool = False,
    legend: bool = True,
    folds: float | Sequence[float] = (),
    metrics: MetricNames = DEFAULT_METRICS,
    k: int | None = None,
    nan_policy: NanPolicy = "raise",
) -> "Axes":
    """Draws the predictions against the truth, with the identity line. Returns the axes.

    The scores shown are of all rows, also of those that log axes leave out. `folds=2` adds the
    lines of half and twice the truth; it may be a list.

    >>> predicted_vs_observed([1, 2, 4], [1, 3, 4], label="PLS", folds=2).get_xlabel()
    'observed'
    """
    factors = np.ravel(folds).tolist()
    if not all(isinstance(fold, int | float) and 1 < fold < math.inf for fold in factors):
        raise N4mError(f"folds must be numbers above 1, not {folds!r}")
    data = _counted(
        y_true,
        y_pred,
        groups,
        Series(color, label),
        weights,
        metrics=metrics,
        k=k,
        nan_policy=nan_policy,
    )
    ax = new_axes(ax)
    labels = name_of(y_true, "observed"), _predicted(y_pred, label)
    draw_points(ax, data.y, data.p, data.colouring, labels, (log, log), legend)
    draw_identity(ax, factors)
    _write_scores(ax, data.scores, label)
    return ax


def _predicted(y_pred: Any, label: object) -> str:
    """An axis that several predictions share is named after none of them."""
    return name_of(y_pred, "predicted") if label is None else "predicted"


def _write_scores(ax: "Axes", scores: Scores, label: object) -> None:
    """Below those of any earlier prediction on these axes."""
    lines = [] if label is None else [shown(label)]
    lines += [f"{metric_label(x)} = {value:.4g}" for x, value in scores.items()]
    lines += [f"n = {scores.n:,}"] + [f"{scores.n_omitted:,} omitted"] * bool(scores.n_omitted)
    for earlier in [text for text in ax.texts if text.get_gid() == _SCORES]:
        lines = [earlier.get_text(), "", *lines]
        earlier.remove()
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8}
    text = ax.text(0.04, 0.96, "\n".join(lines), transform=ax.transAxes, va="top", bbox=box)
    text.set(gid=_SCORES, fontsize="medium" if label is None else "small", **AS_TEXT)


def residuals(
    y_true: Any,
    y_pred: Any,
    ax: "Axes | None" = None,
    *,
    groups: Any = None,
    color: Any = None,
    label: object = None,
    weights: Any = None,
    log: bool = False,
    legend: bool = True,
    nan_policy: NanPolicy = "raise",
) -> "Axes":
    """Draws prediction - truth against the prediction, and returns the axes.

    `log` puts the prediction on a log axis.

    >>> residuals([1, 2, 4], [1, 3, 4]).get_ylabel()
    'residual (predicted − observed)'
    """
    data = _counted(y_true, y_pred, groups, Series(color, label), weights, nan_policy=nan_policy)
    ax = new_axes(ax)
    labels = _predicted(y_pred, label), _RESIDUAL
    draw_points(ax, data.p, data.d, data.colouring, labels, (log, False), legend)
    ax.axhline(0, **GUIDE)
    return ax


def bland_altman(
    y_true: Any,
    y_pred: Any,
    ax: "Axes | None" = None,
    *,
    groups: Any = None,
    nan_policy: NanPolicy = "raise",
) -> "Axes":
    """Draws the difference of two methods against their mean, and returns the axes.

    The lines are the `bias`, and the limits of agreement `loa_lower` and `loa_upper`.

    >>> bland_altman([1, 2, 4], [1, 3, 4]).get_xlabel()
    'mean of observed and predicted'
    """
    limits = ("loa_upper", "bias", "loa_lower")
    data = _counted(
        y_true, y_pred, groups, Series(None, None), None, metrics=limits, nan_policy=nan_policy
    )
    ax, names = new_axes(ax), (name_of(y_true, "observed"), name_of(y_pred, "predicted"))
    labels = "mean of {} and {}".format(*names), "{1} − {0}".format(*names)
    draw_points(ax, data.y / 2 + data.p / 2, data.d, data.colouring, labels, (False, False), True)
    for word, (metric, value) in zip(
        ("+1.96 SD", "bias", "−1.96 SD"), data.scores.items(), strict=True
    ):
        if math.isfinite(value):
            ax.axhline(value, **GUIDE, linestyle="-" if metric == "bias" else "--")
            ax.text(
                1.01, value, f"{word}\n{value:.3g}", transform=ax.get_yaxis_transform(), va="center"
            )
    return ax


def calibration(
    y_true: Any,
    forecast: Any = None,
    ax: "Axes | None" = None,
    *,
    color: Any = None,
    label: object = None,
    **options: Any,
) -> "Axes":
    """Draws the share of truths below each level of a forecast, and returns the axes.

    It takes the arguments of `n4m.stats.calibration`, or the table that this gave. A calibrated
    forecast follows the diagonal, and one that is too narrow is flatter.

    >>> from n4m.stats import Quantiles
    >>> calibration([1, 2], Quantiles({0.1: [0, 0], 0.9: [3, 1]})).get_xlabel()
    'level'
    """
    table = y_true if forecast is None else shares_below(y_true, forecast, **options)
    if not {"level", "share"} <= set(getattr(table, "columns", ())):
        raise N4mError("give a truth and a forecast, or the table of n4m.stats.calibration")
    ax = new_axes(ax)
    ax.plot([0, 1], [0, 1], **GUIDE)
    name, marker = None if label is None else shown(label), "o" * (len(table) <= _MOST_MARKERS)
    ax.plot(
        table["level"],
        table["share"],
        marker=marker,
        markersize=4,
        color=color,
        label=name,
        clip_on=False,
    )
    ax.set(xlim=(0, 1), ylim=(0, 1), aspect=1, xlabel="level", ylabel="share of truths below it")
    if label is not None:
        for text in ax.legend(loc="upper left").get_texts():
            text.set(**AS_TEXT)
    return ax


def residual_qq(
    y_true: Any,
    y_pred: Any,
    ax: "Axes | None" = None,
    *,
    groups: Any = None,
    color: Any = None,
    label: object = None,
    weights: Any = None,
    legend: bool = True,
    nan_policy: NanPolicy = "raise",
) -> "Axes":
    """Draws the sorted residuals against normal quantiles, and returns the axes.

    The line goes through their quartiles. Of many residuals it draws a few thousand quantiles,
    among them both tails in full.

    >>> residual_qq([1, 2, 4], [1, 3, 4]).get_xlabel()
    'normal quantile'
    """
    data = _counted(y_true, y_pred, groups, Series(color, label), weights, nan_policy=nan_policy)
    ax = new_axes(ax)
    draw_qq(ax, data.d, data.colouring, _RESIDUAL, legend)
    return ax
