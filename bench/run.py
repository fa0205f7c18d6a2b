"""Prints the benchmark as Markdown, and draws build/speed.png. It needs Linux.

A section is a module of this folder with a function rows(), which yields its rows of the table.
"""

import argparse
import importlib
import platform
import re
import resource
from importlib.metadata import version
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from measure import BUILD, HERE, Row
from threadpoolctl import threadpool_limits

from n4m.stats import kernel, score

FIRST = ["large", "kinds", "cells", "small", "wasm"]
FOUND = {path.stem for path in HERE.glob("*.py") if "\ndef rows(" in path.read_text()}
SECTIONS = FIRST + sorted(FOUND.difference(FIRST))
PAGE, FIGURE = HERE.parent / "docs/speed.md", HERE.parent / "docs/images/speed.png"
PACKAGES = "NumPy", "scikit-learn", "SciPy", "Numba", "Polars", "pandas"
HEADINGS = "Work", "Peer", "Ours", "Theirs", "Ratio", "In doubt", "Our ulps", "Their ulps"

# The work and the peer of the rows that the page leads with, and that the figure shows.
LEADING = [
    ("3·10⁷ pairs", "scikit-learn"),
    ("3·10⁷ pairs", "NumPy"),
    ("3·10⁷ pairs", "Numba, mean first"),
    ("100 pairs from Python", "NumPy"),
    ("5·10⁶ rows in 1,000 groups, all threads", "Polars"),
    ("float32 grid of 100 × 250 × 400, over time", "NumPy"),
    ("MASE of 30,000 series, 8 models, 3 cutoffs", "utilsforecast on Polars"),
    ("200,000 ensembles of 50, `crps`", "properscoring"),
    ("9,999 resamples of 10,000 pairs", "SciPy's bootstrap, percentile"),
    ("ranking 20 models on 2,000 rows", "arch's MCS"),
    ("CSV, 5·10⁶ rows, by a text key", "Polars group_by"),
    ("10⁶ pairs in WebAssembly", "a JavaScript loop"),
]


def duration(seconds: float) -> str:
    unit, name = (1, "s") if seconds >= 1 else (1e-3, "ms") if seconds >= 1e-3 else (1e-6, "µs")
    return f"{seconds / unit:.3g} {name}"


def figure_of(x: float | None) -> str:
    return "" if x is None else f"{x:,.0f}" if x >= 100 else f"{x:.3g}" if x >= 10 else f"{x:.2g}"


def cells_of(row: Row) -> tuple[str, ...]:
    doubt = f"{row.doubt.in_doubt:,} of {row.doubt.cells:,}" if row.doubt.cells else ""
    times = duration(row.ours), duration(row.theirs), figure_of(row.ratio)
    return row.work, row.peer, *times, doubt, figure_of(row.our_ulps), figure_of(row.their_ulps)


def line_of(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def table_of(rows: list[Row], width: int = len(HEADINGS)) -> str:
    lines = [HEADINGS, ["---"] * width, *map(cells_of, rows)]
    return "".join(f"{line_of(*cells[:width])}\n" for cells in lines)


def draw(rows: list[Row], path: Path) -> None:
    figure = Figure(figsize=(9, 0.8 + 0.27 * len(rows)), layout="constrained")
    ax, places = figure.add_subplot(xscale="log"), range(len(rows))
    colours = ["#c44e52" if row.ratio < 1 else "#4c72b0" for row in rows]
    bars = ax.barh(places, [row.ratio - 1 for row in rows], left=1, color=colours, height=0.6)
    ax.bar_label(bars, [figure_of(row.ratio) for row in rows], padding=3, fontsize=8)
    labels = [f"{row.work}: {row.peer}".replace("`", "") for row in rows]
    ax.set_yticks(places, labels, fontsize=8)
    ax.margins(x=0.08)
    ax.xaxis.set_major_formatter("{x:g}×")
    ax.axvline(1, color="0.3", linewidth=0.8)
    ax.set(xlabel="the peer's time over ours", ylim=(len(rows) - 0.5, -0.5))
    figure.savefig(path, dpi=100)


def extra_memory() -> str:
    """The growth of peak memory, so it must come before any larger allocation."""
    notes = []
    for power in (7, 8):
        y = np.ones(10**power)
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        score(y, y[::-1], weights=y)
        notes.append(
            f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before} kB at 10^{power}"
        )
    return f"Extra memory of a weighted call: {', '.join(notes)} pairs."


def machine() -> str:
    cpus = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return (
        f"Measured on {len(cpus)} × {''.join(cpus[:1])} with the {kernel()} kernel, "
        f"Python {platform.python_version()}, {packages}."
    )


def publish(rows: list[Row], note: str) -> None:
    """Replaces the page's figure, its two tables and the note on the machine."""
    by_name = {(row.work, row.peer): row for row in rows}
    leading = [by_name[name] for name in LEADING]
    draw(leading, FIGURE)
    tables = iter([table_of(leading, 5), table_of([row for row in rows if row not in leading])])
    text = re.sub(r"^(\|.*\n)+", lambda _: next(tables), PAGE.read_text(), flags=re.M)
    PAGE.write_text(re.sub(r"^Measured on .*", lambda _: note, text, flags=re.M))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"some of: {' '.join(SECTIONS)}")
    parser.add_argument("--publish", action="store_true", help="write the manual's page")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections).difference(SECTIONS):
        parser.error(f"there is no section {min(unknown)}; they are: {' '.join(SECTIONS)}")
    if arguments.publish and arguments.sections:
        parser.error("--publish needs all sections, so name none")
    note, rows = f"{machine()} {extra_memory()}", []
    print(note, table_of([]), sep="\n\n", end="")
    for section in map(importlib.import_module, arguments.sections or SECTIONS):
        with threadpool_limits(1, "blas"):
            for row in section.rows():
                rows.append(row)
                print(line_of(*cells_of(row)), flush=True)
    draw([row for row in rows if not row.peer.startswith("our ")] or rows, BUILD / "speed.png")
    if arguments.publish:
        publish(rows, note)


if __name__ == "__main__":
    main()
