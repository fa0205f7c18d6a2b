"""The R package; r.R does the timing."""

import shutil
import sys
from collections.abc import Iterator

from measure import BUILD, HERE, Row, medians, output

from n4m.stats import __version__


def rows() -> Iterator[Row]:
    if not shutil.which("Rscript"):
        print("The section r is skipped, as R is not installed.", file=sys.stderr)
        return
    library = BUILD / "r/library"
    output("make", "-C", HERE.parent, "r")
    library.mkdir(parents=True, exist_ok=True)
    output("R", "CMD", "INSTALL", "-l", library, BUILD / f"n4mstats_{__version__}.tar.gz")
    printed = output("env", f"R_LIBS={library}", "Rscript", "--vanilla", HERE / "r.R")
    for line in printed.splitlines():
        work, peer, *cells = line.split("\t")
        times = [float(cell) for cell in cells]
        yield Row(work, peer, *medians(list(zip(times[::2], times[1::2], strict=True))))
