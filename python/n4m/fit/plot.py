"""Diagnostic plots of a `FitMetrics`. Needs the extra n4m-stats[plot].

Each function draws on the array of axes given, or on a new figure, and returns the axes. `log`
puts DV and the predictions on log axes, which is the default where the fit is on a log scale.
"""

import itertools
import numbers
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_list_like

from n4m._shared.drawing import AS_TEXT, Colouring, draw_legend, import_matplotlib, shown

from ._judging.fitted import Fitted, HasFit
from ._panels import (
    Axis,
    draw_agreement,
    draw_curve,
    draw_quantiles,
    draw_residuals,
    grid,
    residual_of,
    value_axis,
    x_axis,
)
from ._points import KINDS, rows_of_each
from ._table.columns import as_labels
from ._table.observations import UNNAMED

__all__ = ["curves", "goodness_of_fit"]

_MOST_PANELS = 100
_SMOOTH_POINTS = 200
_SOLVER_ERROR = 0.01  # of a curve's height, by which other steps may move a solution
Rows = NDArray[np.intp]


def goodness_of_fit(
    metrics: HasFit,
    ax: Any = None,
    *,
    log: bool | None = None,
    residual: Hashable = "IWRES",
    x: Hashable = "x",
    color_by: Hashable = None,
    panels_by: Hashable = None,
    only_residuals: bool = False,
) -> Any:
    """Draws four panels: DV against PRED and IPRED, and the residual against x and its prediction.

    Without a PRED of its own, with only one x, or with `only_residuals`, the residual's quantiles
    and its size take the free places.

    `residual` and `x` may name any column, such as "CWRES" and "TAD"; an `x` of text gets a box
    for each value. So may `color_by`, which is the observable if there are several, and else the
    kind. `panels_by` draws a row of panels for each value of a column.

    Returns the array of axes.

    >>> from n4m.fit import FitMetrics
    >>> fit = FitMetrics.from_frame({"TIME": [1, 2], "DV": [4, 2], "IPRED": [3, 2.5]}, k=1)
    >>> goodness_of_fit(fit)[0, 1].get_xlabel()
    'TIME'
    """
    fit = metrics._fitted
    if color_by is None:
        color_by = "observable" if fit.n_observables > 1 and panels_by is None else "kind"
    colours = _colouring(fit, color_by)
    time, (y, prediction, is_standardized) = x_axis(fit, x), residual_of(fit, residual)
    size, guides = Axis(np.abs(y.values), f"|{y.label}|"), (0, -2, 2) if is_standardized else (0,)

    def drawings(rows: Rows) -> list[Callable[[Any], None]]:
        def of(draw: Any, *axes: Axis, **options: Any) -> Callable[[Any], None]:
            chosen = (axis.of_rows(rows) for axis in axes)
            return lambda ax: draw(ax, *chosen, colours.of_rows(rows), **options)

        values = _values(fit, _is_log(fit, log, rows))
        predicted = values.get(prediction, values["IPRED"])
        roles = [] if only_residuals else fit.predictions
        found = [of(draw_agreement, values[role], values["DV"]) for role in roles]
        if len(np.unique(time.values[rows])) > 1:
            found.append(of(draw_residuals, time, y, guides=guides, is_time=True))
        found += [of(draw_residuals, predicted, y, guides=guides), of(draw_quantiles, y)]
        return [*found, of(draw_residuals, predicted, size, guides=guides[::2])][:4]

    parts = [("", np.arange(len(y.values)))] if panels_by is None else _parts(fit, panels_by)
    if ax is None and 4 * len(parts) > _MOST_PANELS:
        raise ValueError(
            f"panels_by gives {len(parts)} rows of panels; at most {_MOST_PANELS // 4} fit"
        )
    shape = (2, (4.4, 4.2)) if panels_by is None else (4, (3.4, 3.3))
    ax, panels = _axes(ax, 4 * len(parts), *shape)
    for i, (title, rows) in enumerate(parts):
        four = panels[4 * i : 4 * i + 4]
        for panel, draw in itertools.zip_longest(four, drawings(rows)):
            draw(panel) if draw else panel.set_visible(False)
        _set_title(four[0], shown(title), fontweight="bold", fontsize="medium")
        if color_by != "kind" or colours.codes[rows].any():
            shown_panels = (panel for panel in four if panel.get_visible())
            last = max(shown_panels, key=lambda panel: panel.get_position(original=True).x1)
            draw_legend(last, colours.of_rows(rows), beside=True)
    return ax


def curves(
    metrics: HasFit, ax: Any = None, *, mappings: Any = None, log: bool | None = None
) -> Any:
    """Draws a panel for each curve: DV as dots, IPRED as a line, and PRED dashed if it differs.

    A model in Python is simulated again between its points, for a smooth line.
    `mappings` chooses curves by name or by (experiment, name), one or a list.

    Returns the array of axes.

    >>> from n4m.fit import FitMetrics
    >>> fit = FitMetrics.from_frame({"ID": [7, 7], "DV": [4, 2], "IPRED": [3, 2.5]}, k=1)
    >>> curves(fit)[0, 0].get_title("left")
    'ID 7'
    """
    fit = metrics._fitted
    return _draw_curves(fit, _chosen(fit.rows_of_curves(), mappings), ax, log)


def _draw_curves(fit: Fitted, groups: list[tuple[Any, Rows]], ax: Any, log: bool | None) -> Any:
    if not groups or (ax is None and len(groups) > _MOST_PANELS):
        raise ValueError(
            f"there are {len(groups)} curves; choose from 1 to {_MOST_PANELS} with mappings="
        )
    ax, panels = _axes(ax, len(groups), min(len(groups), 4), (3.1, 2.5))
    x, colours = x_axis(fit, "x"), _colouring(fit, "kind")
    artists, all_series = [], {on: _values(fit, on) for on in (False, True)}
    for panel, (key, rows) in zip(panels, groups, strict=False):
        series = all_series[_is_log(fit, log, rows)]
        rows = rows[np.argsort(x.values[rows], kind="stable")]
        chosen = {role: axis.of_rows(rows) for role, axis in series.items()}
        smooth = {role: line for role in fit.predictions if (line := _smooth(fit, role, rows))}
        artists.append(draw_curve(panel, x.of_rows(rows), chosen, colours.of_rows(rows), smooth))
        kind = KINDS[colours.codes[rows].min()]
        title = _title(fit, *key) + ("" if kind == "training" else f" ({kind})")
        _set_title(panel, title, fontsize="small")
    # Labels go in afterwards, since a legend drops one that starts with an underscore.
    legend = panels[0].legend(artists[0], ["."] * len(series), fontsize="small")
    for text, axis in zip(legend.get_texts(), series.values(), strict=True):
        text.set(text=axis.label, **AS_TEXT)
    return ax


def _set_title(ax: Any, title: str, **style: Any) -> None:
    """Above any note on points that are not shown."""
    room = "\n" * len(ax.get_title("right").splitlines())
    ax.set_title(title and title + room, loc="left", **style, **AS_TEXT)


def _values(fit: Fitted, log: bool) -> dict[str, Axis]:
    return {role: value_axis(fit, role, log) for role in ("DV", *fit.predictions[::-1])}


def _is_log(fit: Fitted, log: bool | None, rows: Rows) -> bool:
    scale = fit.details.noise.scale if fit.details.noise else fit.details.dv_scale
    return bool(np.all((scale[rows] if np.ndim(scale) else scale) != "lin")) if log is None else log


def _smooth(fit: Fitted, role: str, rows: Rows) -> tuple[Any, Any] | None:
    """The model at many x, if it can be run so and then gives the same at the points."""
    measured = fit.points.measured
    if fit.between is None or not np.isfinite(x := measured.x[rows]).all() or not np.ptp(x):
        return None
    dense = np.union1d(x, np.linspace(x.min(), x.max(), _SMOOTH_POINTS))
    values = fit.parameter_set if role == "IPRED" else fit.population_parameter_set
    try:
        with np.errstate(all="ignore"):
            y = fit.between(values, measured.curve[rows[0]], dense)
    except Exception:  # the user's model need work only at the measured x
        return None
    at_points = fit.column(role)[rows]
    gaps = np.abs(y[np.searchsorted(dense, x)] - at_points)
    return (dense, y) if np.all(gaps <= _SOLVER_ERROR * np.abs(at_points).max()) else None


def _colouring(fit: Fitted, name: Hashable, role: str = "color_by") -> Colouring:
    if name == "kind":  # which keeps its colour whichever others are present
        measured = fit.points.measured
        return Colouring(measured.curves.kind[measured.curve], [str(kind) for kind in KINDS])
    return Colouring.of(pd.Series(as_labels(fit.column(name, role)), name=fit.name(str(name))))


def _parts(fit: Fitted, name: Hashable) -> list[tuple[str, Rows]]:
    """The rows of each value of a column, by its title."""
    each = rows_of_each(_colouring(fit, name, "panels_by").codes)
    labels = as_labels(fit.column(name))
    return [(_named(fit.name(str(name)), labels[rows[0]]), rows) for rows in each]


def _named(column: str, label: object) -> str:
    """As in "ID 1" or "ID A7", but a text needs no word such as "mapping" before it."""
    is_generic = column in ("mapping", "experiment", "observable", "kind")
    is_plain = is_generic and not isinstance(label, numbers.Number)
    return f"{label}" if is_plain else f"{column} {label}"


def _title(fit: Fitted, experiment: object, mapping: object) -> str:
    parts = [] if "mapping" in fit.details.lacks else [_named(fit.name("mapping"), mapping)]
    if "experiment" not in fit.details.lacks or experiment != UNNAMED:
        parts.append(_named(fit.name("experiment"), experiment))
    return (", " if len("".join(parts)) < 30 else "\n").join(map(shown, parts))


def _chosen(groups: list[tuple[Any, Rows]], mappings: Any) -> list[tuple[Any, Rows]]:
    if mappings is None:
        return groups
    wanted = (
        list(mappings) if is_list_like(mappings) and type(mappings) is not tuple else [mappings]
    )
    known = {name for key, _ in groups for name in (key, key[1])}
    for name in wanted:
        if name not in known:
            raise ValueError(f"mappings has {name!r}, which is no curve of this fit")
    chosen = set(wanted)
    return [(key, rows) for key, rows in groups if key in chosen or key[1] in chosen]


def _axes(ax: Any, count: int, columns: int, size: tuple[float, float]) -> tuple[Any, list[Any]]:
    """The axes to return, and the same as a flat list."""
    if ax is None:
        ax = grid(import_matplotlib("pyplot").figure, count, columns, size)
    panels = list(np.ravel(ax))
    if len(panels) < count:
        raise ValueError(f"ax has {len(panels)} axes, but this plot needs {count}")
    return ax, panels
