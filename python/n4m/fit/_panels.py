"""The single panels of the plots of a fit."""

import math
import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from n4m._shared.binding import Doubles
from n4m._shared.drawing import (
    AS_TEXT,
    GUIDE,
    Colouring,
    draw_identity,
    draw_points,
    draw_qq,
    drawable,
    import_matplotlib,
    shown,
)

from ._judging.fitted import Fitted
from ._noise import from_scale
from ._points import places_in, rows_of_each
from ._sums import flattened
from ._table.columns import folded
from ._ticks import tidy_ticks

_OF_POPULATION = re.compile("[cep]?w?resi?|npde?")
_STANDARDIZED = re.compile(".*(wre|npd).*")
_QUARTILES, _MOST_TICKS = (0.25, 0.5, 0.75), 60
_SPAN, _NODES = 0.75, 25  # of the smoother: the share of the points in a window, and the windows


class Axis(NamedTuple):
    values: Doubles
    label: str
    log: bool = False
    categories: Sequence[str] = ()  # if the values are places among these

    def of_rows(self, rows: Any) -> "Axis":
        return self._replace(values=self.values[rows])


class Residual(NamedTuple):
    axis: Axis
    prediction: str  # the one that it belongs to
    is_standardized: bool


def grid(figure: Callable[..., Any], count: int, columns: int, size: tuple[float, float]) -> Any:
    """An array of axes on a new figure, of which `count` are visible."""
    rows = math.ceil(count / columns)
    figsize = size[0] * columns, size[1] * rows
    axes = figure(figsize=figsize, layout="constrained").subplots(rows, columns, squeeze=False)
    for unused in axes.flat[count:]:
        unused.set_visible(False)
    return axes


def value_axis(fit: Fitted, role: str, log: bool) -> Axis:
    """DV or a prediction, as a value and never as its logarithm."""
    scale, name = fit.details.dv_scale, shown(fit.name(role))
    label = {"lin": name, "log": f"exp({name})", "log10": f"10^{name}"}[scale]
    return Axis(from_scale(fit.column(role), scale), label, log)


def x_axis(fit: Fitted, x: Hashable) -> Axis:
    if x != "x":
        values, label = fit.column(x, "x"), shown(fit.name(str(x)))
        if pd.api.types.infer_dtype(values) in ("string", "boolean", "mixed", "mixed-integer"):
            return category_axis(Colouring.of(values), label)
        return Axis(flattened(values, f"the column {x!r}"), label)
    try:
        if "x" not in fit.details.lacks:
            return Axis(flattened(fit.column("x"), "x"), shown(fit.name("x")))
    except ValueError:  # such as dates, or the names of visits
        pass
    return Axis(places_in(fit.points.measured.curve), "point number")


def category_axis(groups: Colouring, label: str) -> Axis:
    return Axis(groups.codes.astype(np.float64), label, categories=groups.labels)


def residual_of(fit: Fitted, name: Hashable) -> Residual:
    values, key = flattened(fit.column(name, "residual"), f"the column {name!r}"), folded(name)
    prediction = "PRED" if _OF_POPULATION.fullmatch(key) else "IPRED"
    if key in ("res", "ires") or (key == "iwres" and fit.is_unweighted):
        label = f"{shown(fit.name('DV'))} − {shown(fit.name(prediction))}, unweighted"
        return Residual(Axis(values, label), prediction, False)
    if key == "iwres":
        return Residual(
            Axis(values, shown(fit.name("IWRES"))), "IPRED", fit.details.is_standardized
        )
    return Residual(Axis(values, shown(name)), prediction, bool(_STANDARDIZED.fullmatch(key)))


def draw_agreement(ax: Any, x: Axis, y: Axis, colours: Colouring) -> None:
    drawn = draw_points(ax, x.values, y.values, colours, (x.label, y.label), (x.log, y.log), False)
    draw_identity(ax, folds=[2])
    _label_folds(ax)
    _draw_smoother(ax, x.of_rows(drawn), y.of_rows(drawn))
    tidy_ticks(ax)


def _label_folds(ax: Any) -> None:
    """Each where its line leaves the panel."""
    low, high = ax.get_xlim()
    if high / 2 > max(low, 0):
        style = {"textcoords": "offset points", "fontsize": "small", "color": GUIDE["color"]}
        ax.annotate("2×", (high / 2, high), (-9, -2), ha="right", va="top", **style)
        ax.annotate("½×", (high, high / 2), (-2, -14), ha="right", va="top", **style)


def draw_residuals(
    ax: Any, x: Axis, y: Axis, colours: Colouring, guides: tuple[float, ...], is_time: bool = False
) -> None:
    places, ticks = _with_steady_state(x.values) if is_time else (x.values, {})
    if x.categories:  # spread evenly, by multiples of the golden ratio
        places = places + (places_in(places) * 0.618034 + 0.5) % 1 * 0.5 - 0.25
    drawn = draw_points(ax, places, y.values, colours, (x.label, y.label), (x.log, False), False)
    tidy_ticks(ax)
    _set_ticks(ax, ticks)
    for height in guides:
        ax.axhline(height, linestyle=":" if height else "-", **GUIDE)
    drawn &= np.isfinite(x.values)
    (_draw_boxes if x.categories else _draw_smoother)(ax, x.of_rows(drawn), y.of_rows(drawn))


def _draw_boxes(ax: Any, x: Axis, y: Axis) -> None:
    """The median and the quartiles of each category."""
    each = rows_of_each(x.values)
    places = np.array([x.values[rows[0]] for rows in each])
    low, median, high = np.reshape([np.quantile(y.values[i], _QUARTILES) for i in each], (-1, 3)).T
    ax.use_sticky_edges = False
    ax.bar(places, high - low, 0.7, low, fill=False, edgecolor=GUIDE["color"], zorder=4)
    ax.hlines(median, places - 0.35, places + 0.35, "crimson", linewidth=1.6, zorder=4)
    ticks = range(0, len(x.categories), math.ceil(len(x.categories) / _MOST_TICKS))
    labels = [x.categories[tick] for tick in ticks]
    is_long = len(labels) * max(map(len, labels)) > 3.5 * ax.xaxis.get_tick_space()
    ax.set_xticks(ticks, labels, rotation=90 * is_long, fontsize="small", **AS_TEXT)


def draw_quantiles(ax: Any, y: Axis, colours: Colouring) -> None:
    drawn = drawable(ax, y.values, y.values, (False, False))
    draw_qq(ax, y.values[drawn], colours.of_rows(drawn), y.label, legend=False)
    tidy_ticks(ax)


def draw_curve(
    ax: Any, x: Axis, series: dict[str, Axis], colours: Colouring, smooth: dict[str, Any]
) -> list[Any]:
    """`series` has DV, IPRED and perhaps PRED, in the order of x. Returns the artist of each.

    `smooth` has the x and y of a finer line, for the predictions that have one.
    """
    log, (places, ticks) = series["DV"].log, _with_steady_state(x.values)
    y = np.array([axis.values for axis in series.values()])
    drawn = drawable(ax, np.tile(places, len(y)), y.ravel(), (False, log)).reshape(y.shape)
    colour = colours.colours(colours.codes.min())
    in_line = np.isfinite(x.values)
    in_line &= len(np.unique(x.values[in_line])) > 1
    dv, *predictions = np.where(drawn, y, np.nan)
    artists = [ax.scatter(places, dv, 16, colours.colours(colours.codes), zorder=3)]
    styles = {"color": colour}, {"color": "0.4", "linewidth": 1, "linestyle": "--"}
    for role, values, style in zip([*series][1:], predictions, styles, strict=False):
        along, heights = smooth.get(role) or (places[in_line], values[in_line])
        if log and role in smooth and drawn.any():  # or its way down to 0 would take the panel
            heights = np.where(heights >= y[drawn].min() / 2, heights, np.nan)
        artists += ax.plot(along, heights, label=series[role].label, **style)
        if not in_line.all():
            ax.plot(places[~in_line], values[~in_line], "_", markersize=22, color=style["color"])
    if log and drawn.any():
        ax.set_yscale("log")
    tidy_ticks(ax)
    _set_ticks(ax, ticks)
    ax.set_xlabel(x.label, **AS_TEXT)
    ax.set_ylabel(series["DV"].label, **AS_TEXT)
    return artists


def _set_ticks(ax: Any, ticks: dict[float, str]) -> None:
    if ticks:
        ax.set_xticks(list(ticks), list(ticks.values()))


def _with_steady_state(x: Doubles) -> tuple[Doubles, dict[float, str]]:
    """Places a time of infinity to the right of all others, under a tick of its own."""
    steady, finite = x == np.inf, x[np.isfinite(x)]
    if not steady.any():
        return x, {}
    ticks, place = [], 0.0
    if len(finite):
        low, high = finite.min(), finite.max()
        candidates = import_matplotlib("ticker").MaxNLocator(4).tick_values(low, high)
        ticks = [tick for tick in candidates if low <= tick <= high] if low < high else [low]
        place = high + ((high - low) or abs(high) or 1) / 3
    return np.where(steady, place, x), {tick: f"{tick:g}" for tick in ticks} | {place: "∞"}


def _draw_smoother(ax: Any, x: Axis, y: Axis) -> None:
    """Loess: at each node, a straight line through the nearest points with tricube weights."""
    u, v = (np.log(axis.values) if axis.log else axis.values for axis in (x, y))
    if len(u) < 8 or len(np.unique(u)) < 4:
        return
    # Nodes stand on points, since a line across a gap in the data would go anywhere.
    ordered = np.sort(u)
    even = np.searchsorted(ordered, np.linspace(ordered[0], ordered[-1], _NODES)).clip(
        0, len(u) - 1
    )
    nodes = np.union1d(ordered[even], ordered[np.linspace(0, len(u) - 1, _NODES).astype(int)])
    heights = np.empty(len(nodes))
    with np.errstate(all="ignore"):
        for i, node in enumerate(nodes):
            reach = np.abs(offsets := u - node)
            weights = (1 - np.minimum(reach / np.quantile(reach, _SPAN), 1) ** 3) ** 3
            weights /= weights.sum()
            centred = offsets - (centre := weights @ offsets)
            slope = np.nan_to_num((weights * centred) @ v / (weights @ centred**2))
            heights[i] = weights @ v - slope * centre
        line = (np.exp(z) if axis.log else z for z, axis in ((nodes, x), (heights, y)))
        ax.plot(*line, color="crimson", linewidth=1.6, zorder=4, label="smoother", scaley=False)
