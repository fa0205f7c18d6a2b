"""The report as one HTML file, which holds its plots and loads nothing."""

import base64
import io
import warnings
from collections.abc import Iterator
from html import escape
from typing import Any

from n4m._shared.drawing import import_matplotlib

from .. import plot
from .._judging.fitted import HasFit
from .._panels import grid
from .._table.columns import find_any
from .sections import Section, sections, title_of

_MOST_CURVES = 60
_MOST_ROWS_OF_PANELS = 8  # more observables are told apart by colour
_OWN_RESIDUALS = ("CWRES", "CWRESI", "WRES"), ("NPDE",)  # of each, the first that the table has
_PANEL = 3.4, 3.3  # inches
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 64rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { font-size: 1.15rem; margin: 1.8rem 0 .4rem }
ul { margin: .4rem 0; padding-left: 1.2rem }
section { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap;
  margin-bottom: .8rem }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #ddd }
th { border-bottom-color: #222 }
img { max-width: 100% }
</style>"""


def as_html(metrics: HasFit) -> str:
    *leading, curves = map(_section, sections(metrics._fitted))
    title = escape(title_of(metrics._fitted))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of glyphs a font lacks
        figures = list(_figures(metrics))
    parts = [_HEAD, f"<title>{title}</title>", f"<h1>{title}</h1>", *leading, *figures, curves]
    return "\n".join([*parts, "</html>\n"])


def _section(section: Section, more: str = "") -> str:
    lines = "".join(f"<li>{escape(line)}</li>" for line in section.lines)
    tables = "".join(table.to_html(index=False, border=0) for table in section.tables)
    return f"<section><h2>{escape(section.title)}</h2><ul>{lines}</ul>{tables}{more}</section>"


def _figure(title: str, caption: str, axes: Any) -> str:
    axes.flat[0].figure.savefig(png := io.BytesIO(), format="png", dpi=90)
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return _section(Section(title, [caption]), f'<img alt="{escape(title)}" src="{source}">')


def _figures(metrics: HasFit) -> Iterator[str]:
    fit, new = metrics._fitted, import_matplotlib("figure").Figure
    in_rows = 1 < fit.n_observables <= _MOST_ROWS_OF_PANELS
    own = (find_any(fit.details.columns, "residual", names) for names in _OWN_RESIDUALS)
    numeric = (name for name in own if name and fit.column(name).dtype.kind in "iuf")
    residuals = [name for name in numeric if fit.column(name).any()]  # NONMEM may write only zeros
    rows, by = (fit.n_observables, "observable") if in_rows else (1, None)
    axes = plot.goodness_of_fit(metrics, grid(new, 4 * rows, 4, _PANEL), panels_by=by)
    yield _figure("Goodness of fit", "Red is a smoother. Dashed lines mark a twofold error.", axes)
    for name in residuals:
        axes = grid(new, 4 * rows, 4, _PANEL)
        plot.goodness_of_fit(metrics, axes, residual=name, panels_by=by, only_residuals=True)
        yield _figure(str(name), "About 95% should lie between the dotted lines at ±2.", axes)

    curves = fit.rows_of_curves()
    count = min(len(curves), _MOST_CURVES)
    axes = plot._draw_curves(fit, curves[:count], grid(new, count, min(count, 4), (3.4, 2.4)), None)
    yield _figure("Data and predictions", f"{count} of {len(curves)} curves.", axes)
