"""The report as one HTML file, which holds its plots and loads nothing."""

import base64
import io
import re
import warnings
from collections.abc import Hashable, Iterator
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from n4m._shared.drawing import import_matplotlib
from n4m._shared.shell import printable

from .. import plot
from .._judging.fitted import Fitted
from .._panels import category_axis, draw_residuals, grid, residual_of
from .contents import MOST_STRATA, Contents, residuals_of, worst_first
from .sections import MOST_CURVES, following, leading, title_of
from .words import Section

_MOST_ROWS_OF_OBSERVABLES = 4  # more are told apart by colour
_PANEL = 3.2, 3.1  # inches
_LONGEST_WORD = 10
_NUMBER = re.compile(r"(?:[-+\d.e ,\[\]]|nan|inf){0,30}")
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 72rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { font-size: 1.15rem; margin: 1.8rem 0 .4rem }
ul { margin: .4rem 0; padding-left: 1.2rem }
section { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums;
  margin-bottom: .8rem }
th, td { padding: .2rem .55rem; text-align: left; border-bottom: 1px solid #ddd }
th { border-bottom-color: #222 }
.number { text-align: right; white-space: nowrap }
.word { white-space: nowrap }
img { max-width: 100% }
</style>"""


def as_html(contents: Contents, log: bool | None, x: Hashable) -> str:
    title = escape(title_of(contents.fit))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of glyphs a font lacks
        parts = [
            *(_HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>"),
            *map(_section, leading(contents)),
            *_goodness_of_fit(contents, log, x),
            *map(_section, following(contents)),
            *_curves(contents.fit, log),
        ]
    return "\n".join([*parts, "</html>\n"])


def _section(section: Section, more: str = "") -> str:
    lines = "".join(f"<li>{escape(line)}</li>" for line in section.lines)
    body = f"<ul>{lines}</ul>" * bool(lines) + "".join(map(_table, section.tables)) + more
    return f"<section><h2>{escape(section.title)}</h2>{body}</section>"


def _style(cells: list[str]) -> str:
    """Only long labels wrap, so that the table fits the page."""
    if all(map(_NUMBER.fullmatch, cells)):
        return ' class="number"'
    return ' class="word"' * (max(map(len, cells)) <= _LONGEST_WORD)


def _table(table: pd.DataFrame) -> str:
    styles = [_style(cells.tolist()) for _, cells in table.items()]

    def row(tag: str, cells: Any) -> str:
        pairs = zip(styles, cells, strict=True)
        return f"<tr>{''.join(f'<{tag}{style}>{escape(x)}</{tag}>' for style, x in pairs)}</tr>"

    rows = "\n".join(row("td", cells) for cells in table.to_numpy())
    return f"<table><thead>{row('th', table.columns)}</thead><tbody>{rows}</tbody></table>"


def _figure(title: str, caption: str, axes: Any) -> str:
    axes.flat[0].figure.savefig(png := io.BytesIO(), format="png", dpi=90)
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    title = printable(title)
    return _section(Section(title, [caption]), f'<img alt="{escape(title)}" src="{source}">')


def _grid(count: int, columns: int, size: tuple[float, float]) -> Any:
    return grid(import_matplotlib("figure").Figure, count, columns, size)


def _goodness_of_fit(contents: Contents, log: bool | None, x: Hashable) -> Iterator[str]:
    fit, by = contents.fit, contents.by
    panels_by: Hashable = None
    rows, color_by = 1, by
    if 1 < fit.n_observables <= _MOST_ROWS_OF_OBSERVABLES:
        rows, panels_by = fit.n_observables, "observable"
    elif by is not None and (n := len(pd.unique(fit.column(by)))) <= MOST_STRATA:
        rows, panels_by, color_by = n, by, "observable" if fit.n_observables > 1 else None
    if log is None and panels_by != "observable" and _have_other_sizes(fit):
        log = True
    options: dict[str, Any] = {"log": log, "x": x, "panels_by": panels_by, "color_by": color_by}

    first, *others = residuals_of(fit)
    axes = plot.goodness_of_fit(fit, _grid(4 * rows, 4, _PANEL), residual=first, **options)
    yield _figure("Goodness of fit", "Red is a smoother. Dashed lines mark a twofold error.", axes)
    many = ["observable"] * (fit.n_observables > _MOST_ROWS_OF_OBSERVABLES)
    for name in dict.fromkeys([*many, *([] if by is None else [by])]):
        yield _by_group(fit, first, name)
    for name in others:
        axes = _grid(4 * rows, 4, _PANEL)
        plot.goodness_of_fit(fit, axes, residual=name, only_residuals=True, **options)
        is_standardized = residual_of(fit, name).is_standardized
        caption = "About 95% should lie within ±2." if is_standardized else "Red is a smoother."
        yield _figure(fit.name(name), caption, axes)


def _have_other_sizes(fit: Fitted) -> bool:
    """Whether linear axes would leave the smaller observables in a corner."""
    sizes = pd.Series(fit.column("DV")).groupby(fit.column("observable")).median()
    return bool(0 < 100 * sizes.min() < sizes.max())


def _by_group(fit: Fitted, residual: Any, name: Hashable) -> str:
    groups, (y, _, is_standardized) = plot._colouring(fit, name), residual_of(fit, residual)
    x = category_axis(groups, groups.title or "")
    width = min(4 * _PANEL[0], 3 + 0.9 * len(groups.labels))
    axes = _grid(1, 1, (width, 3 + 0.06 * max(map(len, groups.labels))))
    draw_residuals(axes[0, 0], x, y, groups, (0, -2, 2) if is_standardized else (0,))
    return _figure(f"{fit.name(residual)} by {name}", "Boxes mark the median and quartiles.", axes)


def _curves(fit: Fitted, log: bool | None) -> Iterator[str]:
    if fit.is_mixed and "mapping" in fit.details.lacks:  # one line would join all subjects
        return
    curves, table = fit.rows_of_curves(), worst_first(fit)[0]
    panel_of = np.empty(len(table), np.intp)
    for panel, (_, rows) in enumerate(curves):
        panel_of[fit.points.measured.curve[rows]] = panel
    worst = [curves[panel] for panel in pd.unique(panel_of[table.index])[:MOST_CURVES]]
    axes = plot._draw_curves(fit, worst, _grid(len(worst), min(len(worst), 4), (3.2, 2.4)), log)
    yield _figure(
        "Data and predictions", f"{len(worst)} of {len(curves)} curves, worst first.", axes
    )
