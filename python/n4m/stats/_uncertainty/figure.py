"""The plots of a table of intervals, which `n4m.stats.plot` exports."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from n4m._shared.binding import DEFAULT_RESAMPLING, N4mError, describe
from n4m._shared.drawing import AS_TEXT, GUIDE, Values, import_matplotlib, metric_label, shown
from n4m.stats._uncertainty.text import frame_of, keys_of, p_note, p_texts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROWS = 100
_GAP = 0.6  # between groups, in rows
_MODEL, _MUTED = "C0", "0.45"


class _Layout(NamedTuple):
    """Of a table's rows: the group and the prediction of each, and its height in the plot."""

    keys: list[tuple[Any, ...]]
    labels: list[str]
    places: Values

    @classmethod
    def of(cls, frame: Any) -> "_Layout":
        keys = keys_of(frame)
        groups = [repr(key[:-1]) for key in keys]
        is_new = [False, *(a != b for a, b in itertools.pairwise(groups))]
        places = np.arange(len(keys)) + _GAP * np.cumsum(is_new) * (not all(is_new[1:]))
        return cls(keys, [_label(frame.columns, key) for key in keys], places)


def comparison(
    table: Any,
    axes: "Sequence[Axes] | None" = None,
    *,
    metric: str | None = None,
    n_resamples: int = DEFAULT_RESAMPLING.n_resamples,
) -> "list[Axes]":
    """Draws each score of a table with its interval, and returns a list of the axes.

    Args:
        table: One of `score_frame`, with intervals. If it has a baseline, a second panel shows each
            difference from that, with its p-value.
        axes: One for each panel, or else they are those of a new figure.
        metric: The one to draw; by default the first.
        n_resamples: That of the table, which tells how small a p-value can be.

    >>> from n4m.stats import read_table, score_frame
    >>> oof = read_table("examples/tecator_oof.csv")
    >>> table = score_frame(oof, "fat_true", "fat_pred", baseline="fat_ref")
    >>> [ax.get_xlabel() for ax in comparison(table)]
    ['RMSE', 'RMSE minus that of fat_ref']
    """
    frame = _drawable_frame(table)
    name = _metric_in(frame.columns, metric)
    keys, _, places = rows = _Layout.of(frame)
    compares = f"{name}_diff" in frame.columns
    panels = _panels_for(axes, 1 + compares, rows)

    is_baseline = np.zeros(len(keys), bool)
    if compares:
        differences = _interval_in(frame, f"{name}_diff")
        p_values = p_texts(frame, f"{name}_p", n_resamples)
        is_baseline = (np.array(p_values) == "NaN") & (differences[0] == 0)
        names = {shown(key[-1]) for key, is_it in zip(keys, is_baseline, strict=True) if is_it}
        baseline = names.pop() if len(names) == 1 else "the baseline"
        _draw_intervals(panels[1], places, differences, ~is_baseline, _MODEL)
        panels[1].axvline(0, **GUIDE)
        panels[1].set_xlabel(f"{metric_label(name)} minus that of {baseline}", **AS_TEXT)
        notes = np.where(is_baseline, "baseline", list(map(p_note, p_values)))
        _write_beside(panels[1], places, notes.tolist())
        panels[1].tick_params(labelleft=False)
    for some, colour in ((~is_baseline, _MODEL), (is_baseline, _MUTED)):
        _draw_intervals(panels[0], places, _interval_in(frame, name), some, colour)
    panels[0].set_xlabel(metric_label(name), **AS_TEXT)
    return panels


def ranking(
    table: Any, ax: "Axes | None" = None, *, n_resamples: int = DEFAULT_RESAMPLING.n_resamples
) -> "Axes":
    """Draws each model of a table of `rank_models` with its interval, and returns the axes.

    Those that could be best are in colour, and the others grey. `n_resamples` is that of the table.

    >>> import pandas as pd
    >>> table = pd.DataFrame({"prediction": ["PLS", "ridge"], "rank": [1, 2], "mae": [2.0, 2.6]})
    >>> table = table.assign(mae_low=[1.8, 2.3], mae_high=[2.3, 3.0], p=[1, 0.004])
    >>> ranking(table.assign(could_be_best=[True, False])).get_xlabel()
    'MAE'
    """
    frame = _drawable_frame(table)
    name = next(iter(_with_intervals(frame.columns)), None)
    if name is None or not {"prediction", "p", "could_be_best"} <= set(frame.columns):
        raise N4mError("table must be one of rank_models")
    rows = _Layout.of(frame)
    [ax] = _panels_for(ax, 1, rows, width=5)
    numbers = _interval_in(frame, name)
    kept = np.asarray(frame.get_column("could_be_best").to_numpy(), bool)
    _draw_intervals(ax, rows.places, numbers, kept, _MODEL)
    _draw_intervals(ax, rows.places, numbers, ~kept, _MUTED)
    notes = [
        p_note(p) + ", could be best" * bool(is_kept)
        for p, is_kept in zip(p_texts(frame, "p", n_resamples), kept, strict=True)
    ]
    _write_beside(ax, rows.places, notes)
    ax.set_xlabel(metric_label(name), **AS_TEXT)
    return ax


def _drawable_frame(table: Any) -> Any:
    frame = frame_of(table)
    if not 0 < len(frame) <= _MOST_ROWS:
        raise N4mError(f"the table has {len(frame)} rows; a plot shows from 1 to {_MOST_ROWS}")
    return frame


def _interval_in(frame: Any, name: str) -> list[Values]:
    columns = (frame.get_column(name + end) for end in ("", "_low", "_high"))
    return [np.asarray(column.to_numpy(), np.float64) for column in columns]


def _write_beside(ax: "Axes", places: Values, notes: Sequence[str]) -> None:
    for place, note in zip(places, notes, strict=True):
        ax.text(1.03, place, note, transform=ax.get_yaxis_transform(), va="center")


def _label(columns: Sequence[str], key: Sequence[Any]) -> str:
    """Such as "fold 3, PLS"."""
    pairs = zip(columns, key[:-1], strict=False)
    groups = [f"{shown(name)} {'NA' if x is None else shown(x)}" for name, x in pairs]
    return ", ".join([*groups, shown(key[-1])])


def _with_intervals(columns: Sequence[str]) -> list[str]:
    return [name for name in columns if f"{name}_low" in columns]


def _metric_in(columns: Sequence[str], metric: str | None) -> str:
    drawable = _with_intervals(columns)
    if not drawable or "prediction" not in columns:
        raise N4mError("table must be one of score_frame, with a confidence_level or a baseline")
    name = drawable[0] if metric is None else describe(metric).name
    if name not in drawable:
        raise N4mError(f"the table has no interval of {name}; add it to metrics", argument="metric")
    return name


def _panels_for(axes: Any, count: int, rows: _Layout, width: float = 3) -> "list[Axes]":
    _, labels, places = rows
    if axes is None:
        size = width * count + 1 + 0.07 * max(map(len, labels)), 1.1 + 0.32 * (places[-1] + 1)
        axes = import_matplotlib("pyplot").subplots(1, count, figsize=size, layout="constrained")[1]
    panels = list(np.ravel(axes))
    if len(panels) != count:
        raise N4mError(f"axes has {len(panels)}, but this table needs {count}", argument="axes")
    for ax in panels:
        ax.set_yticks(places, labels, **AS_TEXT)
        ax.set_ylim(places[-1] + 0.6, -0.6)
        ax.tick_params(axis="y", length=0)
        ax.grid(axis="y", color="0.92")
        ax.set_axisbelow(True)
    return panels


def _draw_intervals(
    ax: "Axes", places: Values, numbers: Sequence[Values], rows: Values, colour: str
) -> None:
    """A row that lacks an end says so, since a lone point would look certain."""
    estimate, low, high = numbers
    has_ends = np.isfinite(low) & np.isfinite(high)
    whole = rows & has_ends
    ax.hlines(places[whole], low[whole], high[whole], colour, linewidth=1.8, zorder=4)
    ax.plot(estimate[rows], places[rows], "o", color=colour, markersize=5.5, zorder=5)
    for place in places[rows & ~has_ends]:
        style: dict[str, Any] = {"ha": "right", "fontsize": "x-small", "color": "firebrick"}
        ax.text(0.99, place - 0.15, "no interval", transform=ax.get_yaxis_transform(), **style)
