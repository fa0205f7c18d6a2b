"""The figure of --plot: a row of three panels for each prediction."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from n4m._shared.drawing import AS_TEXT, import_matplotlib
from n4m._shared.shell import printable, replacing
from n4m.stats._tables.query import TableQuery

from .. import plot

_Figure = import_matplotlib("figure").Figure
_MOST_PAIRS = 50  # a png file cannot be much taller


def save_figure(path: Path, query: TableQuery, rows: pa.Table, scores: pa.Table, log: bool) -> None:
    if len(query.pairs) > _MOST_PAIRS:
        raise ValueError(f"--plot draws at most {_MOST_PAIRS} predictions")
    every = rows.to_pandas()
    if query.by:  # in the order of the table
        in_order = pd.CategoricalDtype(_groups(scores.to_pandas(), query).unique())
        groups = _groups(every, query).astype(in_order).rename(", ".join(map(str, query.by)))

    figure = _Figure(figsize=(13, 4.2 * len(query.pairs)), layout="constrained")
    panels: Any = figure.subplots(len(query.pairs), 3, squeeze=False)
    for (left, middle, right), (truth, (name, *_), *_) in zip(panels, query.pairs, strict=True):
        pairs = (pair for pair in query.pairs if pair.y_true == truth)
        alike = (x for pair in pairs for x in (truth, pair.y_pred.name, pair.reference))
        used = every.dropna(subset=[x for x in {*alike, query.weights} if x is not None])
        if used.empty:
            raise ValueError("there is nothing to plot: every row has a missing value")
        pair = used[truth], used[name]
        shared: dict[str, Any] = {
            "groups": groups[used.index] if query.by else None,
            "weights": None if query.weights is None else used[query.weights],
        }
        plot.predicted_vs_observed(*pair, left, log=log, **shared)
        plot.residuals(*pair, middle, log=log, legend=False, **shared)
        plot.residual_qq(*pair, right, legend=False, **shared)
        left.set_title(printable(str(name)), loc="left", fontweight="bold", **AS_TEXT)
    # The warnings are of glyphs that a font lacks.
    with replacing(path) as draft, warnings.catch_warnings(action="ignore", category=UserWarning):
        try:
            figure.savefig(draft, dpi=130)
        except ArithmeticError as error:
            raise ValueError(f"the values are too large to plot ({error})") from None


def _groups(frame: pd.DataFrame, query: TableQuery) -> Any:
    columns: list[Any] = [frame[name].astype(object).fillna("NA") for name in query.by]
    first, *others = columns
    return first.str.cat(others, ", ") if others else first
