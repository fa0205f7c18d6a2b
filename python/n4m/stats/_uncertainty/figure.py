"""The comparison plot, which `n4m.stats.plot` exports, and the parts that a ranking shares."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np

from n4m._shared.binding import DEFAULT_RESAMPLING, N4mError, describe
from n4m._shared.drawing import AS_TEXT, GUIDE, Values, import_matplotlib, metric_label, shown
from n4m.stats._uncertainty.text import p_note, p_texts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROWS = 100
_GAP = 0.6  # between groups, in rows
MODEL, MUTED = "C0", "0.45"


class Layout(NamedTuple):
    """Of a table's rows: the group and the prediction of each, and its height in the plot."""

    keys: list[tuple[Any, ...]]
    labels: list[str]
    places: Values

    @classmethod
    def of(cls, frame: Any) -> "Layout":
        keys = list(frame[:, : frame.columns.index("prediction") + 1].iter_rows())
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
    frame = frame_of(table)
    name = _metric_in(frame.columns, metric)
    keys, _, places = rows = Layout.of(frame)
    compares = f"{name}_diff" in frame.columns
    panels = panels_for(axes, 1 + compares, rows)

    is_baseline = np.zeros(len(keys), bool)
    if compares:
        differences = interval_in(frame, f"{name}_diff")
        p_values = p_texts(frame, f"{name}_p", n_resamples)
        is_baseline = (np.array(p_values) == "NaN") & (differences[0] == 0)
        names = {shown(key[-1]) for key, is_it in zip(keys, is_baseline, strict=True) if is_it}
        baseline = names.pop() if len(names) == 1 else "the baseline"
        draw_intervals(panels[1], places, differences, ~is_baseline, MODEL)
        panels[1].axvline(0, **GUIDE)
        panels[1].set_xlabel(f"{metric_label(name)} minus that of {baseline}", **AS_TEXT)
        notes = np.where(is_baseline, "baseline", list(map(p_note, p_values)))
        write_beside(panels[1], places, notes.tolist())
        panels[1].tick_params(labelleft=False)
    for some, colour in ((~is_baseline, MODEL), (is_baseline, MUTED)):
        draw_intervals(panels[0], places, interval_in(frame, name), some, colour)
    panels[0].set_xlabel(metric_label(name), **AS_TEXT)
    return panels


def frame_of(table: Any) -> Any:
    frame = nw.from_native(table).lazy().collect()
    if not 0 < len(frame) <= _MOST_ROWS:
        raise N4mError(f"the table has {len(frame)} rows; a plot shows from 1 to {_MOST_ROWS}")
    return frame


def interval_in(frame: Any, name: str) -> list[Values]:
    columns = (frame.get_column(name + end) for end in ("", "_low", "_high"))
    return [np.asarray(column.to_numpy(), np.float64) for column in columns]


def write_beside(ax: "Axes", places: Values, notes: Sequence[str]) -> None:
    for place, note in zip(places, notes, strict=True):
        ax.text(1.03, place, note, transform=ax.get_yaxis_transform(), va="center")


def _label(columns: Sequence[str], key: Sequence[Any]) -> str:
    """Such as "fold 3, PLS"."""
    pairs = zip(columns, key[:-1], strict=False)
    groups = [f"{shown(name)} {'NA' if x is None else shown(x)}" for name, x in pairs]
    return ", ".join([*groups, shown(key[-1])])


def _metric_in(columns: Sequence[str], metric: str | None) -> str:
    drawable = [name for name in columns if f"{name}_low" in columns]
    if not drawable or "prediction" not in columns:
        raise N4mError("table must be one of score_frame, with a confidence_level or a baseline")
    name = drawable[0] if metric is None else describe(metric).name
    if name not in drawable:
        raise N4mError(f"the table has no interval of {name}; add it to metrics", argument="metric")
    return name


def panels_for(axes: Any, count: int, rows: Layout, width: float = 3) -> "list[Axes]":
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


def draw_intervals(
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
