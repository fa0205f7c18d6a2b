"""Prints speed beside error, and draws build/speed.png. Name sections to run only those."""

import platform
import re
import resource
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from measure import Row
from peers import BUILD
from races import SECTIONS

from n4m.stats import kernel, score


def duration(seconds: float) -> str:
    unit, name = (1, "s") if seconds >= 1 else (1e-3, "ms") if seconds >= 1e-3 else (1e-6, "µs")
    return f"{seconds / unit:.3g} {name}"


def figure_of(x: float | None) -> str:
    return "" if x is None else f"{x:,.0f}" if x >= 100 else f"{x:.3g}" if x >= 10 else f"{x:.2g}"


def target_of(row: Row) -> float | None:
    return row.target and row.target[kernel() != "avx512"]


def is_missed(row: Row) -> bool:
    return row.ratio < (target_of(row) or 0)


def line(row: Row) -> str:
    target = figure_of(target_of(row)) + " (missed)" * is_missed(row)
    cells = (
        row.work,
        row.peer,
        duration(row.ours),
        duration(row.theirs),
        figure_of(row.ratio),
        target,
    )
    return "| " + " | ".join([*cells, figure_of(row.our_ulps), figure_of(row.their_ulps)]) + " |"


def draw(rows: list[Row]) -> None:
    figure = Figure(figsize=(9, 0.8 + 0.27 * len(rows)), layout="constrained")
    ax, places = figure.subplots(), range(len(rows))
    colours = ["#c44e52" if is_missed(row) else "#4c72b0" for row in rows]
    bars = ax.barh(places, [row.ratio - 1 for row in rows], left=1, color=colours, height=0.6)
    ax.bar_label(bars, [figure_of(row.ratio) for row in rows], padding=3, fontsize=8)
    ax.plot([target_of(row) or np.nan for row in rows], places, "k|", markersize=11, label="target")
    ax.set_yticks(places, [f"{row.work}: {row.peer}" for row in rows], fontsize=8)
    ax.axvline(1, color="0.3", linewidth=0.8)
    ax.set(
        xscale="log",
        xlabel="the peer's time over ours",
        ylim=(len(rows) - 0.5, -0.5),
        xlim=(0.2, None),
    )
    ax.legend(loc="upper right")
    figure.savefig(BUILD / "speed.png", dpi=100)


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


def main() -> None:
    cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{len(cpu)} × {''.join(cpu[:1])}, {kernel()}, Python {platform.python_version()}.")
    print(extra_memory())
    print(
        "\n| Work | Peer | Ours | Theirs | Ratio | Target | Our ulps | Their ulps |\n"
        + "|---" * 8
        + "|"
    )
    rows = []
    for name in sys.argv[1:] or SECTIONS:
        for row in SECTIONS[name]():
            print(line(row), flush=True)
            rows.append(row)
    draw([row for row in rows if row.target and not row.peer.startswith("our 3")] or rows)


if __name__ == "__main__":
    main()
