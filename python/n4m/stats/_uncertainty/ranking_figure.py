"""The ranking plot, which `n4m.stats.plot` exports."""

from typing import TYPE_CHECKING, Any

import numpy as np

from n4m._shared.binding import DEFAULT_RESAMPLING, N4mError
from n4m._shared.drawing import AS_TEXT, metric_label
from n4m.stats._uncertainty import figure
from n4m.stats._uncertainty.text import p_note, p_texts

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
    frame = figure.frame_of(table)
    name = next((x for x in frame.columns if f"{x}_low" in frame.columns), None)
    if name is None or not {"prediction", "p", "could_be_best"} <= set(frame.columns):
        raise N4mError("table must be one of rank_models")
    rows = figure.Layout.of(frame)
    [ax] = figure.panels_for(ax, 1, rows, width=5)
    numbers = figure.interval_in(frame, name)
    kept = np.asarray(frame.get_column("could_be_best").to_numpy(), bool)
    figure.draw_intervals(ax, rows.places, numbers, kept, figure.MODEL)
    figure.draw_intervals(ax, rows.places, numbers, ~kept, figure.MUTED)
    notes = [
        p_note(p) + ", could be best" * bool(is_kept)
        for p, is_kept in zip(p_texts(frame, "p", n_resamples), kept, strict=True)
    ]
    figure.write_beside(ax, rows.places, notes)
    ax.set_xlabel(metric_label(name), **AS_TEXT)
    return ax
