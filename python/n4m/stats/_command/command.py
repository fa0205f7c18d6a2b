"""Turns the command line into a call of `scored`, and writes the result."""

import argparse
import contextlib
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence

from n4m._shared.binding import N4mError
from n4m._shared.files.sources import column_names, files_of
from n4m._shared.shell import printable, reading_of, tell
from n4m.stats import IntervalWarning, format_intervals
from n4m.stats._engine.progress import progress_bar
from n4m.stats._files.scoring import Files, scored

from . import PROGRAM, gate
from .arguments import parsed
from .output import WRITERS
from .query import query_of

_OPTION_OF = {
    "y_train": "--train FILE",
    "y_upper": "--upper COL",
    "reference": "--reference COL",
    "k": "-k N",
}


def run(argv: Sequence[str] | None) -> int:
    """Returns the exit status."""
    arguments = parsed(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if arguments.format in (None, "table") else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace", write_through=False)
    try:
        return (_score if arguments.true or arguments.loss else _list_columns)(arguments)
    except N4mError as error:
        if error.kind != "needs_argument" or error.argument not in _OPTION_OF:
            raise
        raise ValueError(f"{error.metric} needs {_OPTION_OF[error.argument]}") from None


@contextlib.contextmanager
def _reading_bar(paths: Sequence[str]) -> Iterator[Callable[[int], object]]:
    """Counts bytes where their number is known."""
    files = [file for path in paths for file in files_of(path)]
    size = sum(map(os.path.getsize, files)) if all(map(os.path.isfile, files)) else None
    with progress_bar(total=size, unit="B" if size else " rows", unit_scale=True) as bar:
        yield bar.update


def _list_columns(arguments: argparse.Namespace) -> int:
    paths = [*arguments.files, *filter(None, [arguments.join])]
    names = (name for path in paths for name in column_names(path, reading_of(arguments)))
    print(*map(printable, dict.fromkeys(names)), sep="\n")
    tell(PROGRAM, "these are the columns; name two with --true and --pred")
    return 0


def _score(arguments: argparse.Namespace) -> int:
    query, reading, on = query_of(arguments), reading_of(arguments), tuple(arguments.on)
    files = Files(arguments.files, reading, arguments.where, arguments.join, on, arguments.train)
    tests = list(map(gate.requirement, arguments.require))
    if arguments.plot:
        from .figure import save_figure  # now, so that a missing extra shows before a long read
    bar = _reading_bar(arguments.files)
    with warnings.catch_warnings(record=True, action="always", category=IntervalWarning) as caught:
        result = table, notes, rows, _ = scored(files, query, bool(arguments.plot), bar)
    for note in [*notes, *(str(each.message) for each in caught)]:
        tell(PROGRAM, note)
    form = arguments.format or "table"
    shown, resampling = table, query.job.resampling
    if resampling and form in ("table", "markdown"):
        shown = format_intervals(table, n_resamples=resampling.n_resamples)
    WRITERS[form](shown, sys.stdout)
    if rows is not None:
        save_figure(arguments.plot, query, rows, table, arguments.log)
    sys.stdout.flush()
    failures = list(gate.failures(tests, query, result))
    for failure in failures:
        tell(PROGRAM, failure)
    return gate.FAILED if failures else 0
