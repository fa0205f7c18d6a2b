"""What the commands share: one-line errors, the options for files, and safe output."""

import argparse
import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .files.options import Reading

_DRAFTS = ".n4m-"


def run_command(program: str, body: Callable[[], int | None]) -> int:
    """Returns the exit status. Import heavy modules in `body`, so that Ctrl-C is quiet then too."""
    try:
        if sys.stdout is None:
            raise OSError("standard output is closed")
        status = body()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has seen enough; keep Python from flushing to it again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError, ImportError, MemoryError) as error:
        tell(program, str(error) or "out of memory")
        return 1
    return status or 0


def tell(program: str, message: str) -> None:
    if sys.stderr is not None:  # or print would write among the results
        print(f"{program}: {printable(message)}", file=sys.stderr)


def printable(text: str) -> str:
    """A terminal would obey control characters."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write to, whose file replaces `path` only if all goes well, and takes its
    mode."""
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=_DRAFTS) as folder:
            yield (draft := Path(folder, path.name))
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        if _DRAFTS not in str(error.filename):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None


class Once(argparse.Action):
    """An option that takes a value, and refuses a second rather than forget the first."""

    def __call__(self, parser: Any, namespace: Any, value: Any, option: Any = None) -> None:
        if getattr(namespace, self.dest) is not None:
            parser.error(f"{option} can be given only once")
        setattr(namespace, self.dest, value)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how to read the file")
    add = group.add_mutually_exclusive_group().add_argument
    add("--no-header", action="store_true", help="the columns have no names; call them 1, 2, ...")
    add("--header-line", action=Once, type=int, metavar="N", help="the line that has the names")
    add = group.add_argument
    add("--separator", action=Once, metavar="SIGN|tab|space", help="what splits the cells")
    add("--missing", action="append", metavar="TEXT", help="a missing-value code (repeatable)")
    add("--decimal", action=Once, choices=(".", ","), metavar=".|,", help="the decimal mark")
    add("--encoding", action=Once, metavar="NAME", help="default: UTF-8")
    add("--sheet", action=Once, metavar="NAME", help="the sheet of a workbook")
    add("--visible-rows", action="store_true", help="leave out the rows that a sheet hides")
    add("--totals", action=Once, choices=("keep", "drop"), help="rows that may be summaries")
    add("--unmatched", action=Once, choices=("drop",), help="rows without a partner in a join")
    add("--all-rows", action="store_true", help="keep totals, dose rows and censored points")


def reading_of(arguments: argparse.Namespace) -> "Reading":
    from .files.options import Reading

    return Reading(
        not arguments.no_header if arguments.header_line is None else arguments.header_line,
        arguments.missing,
        arguments.decimal,
        arguments.encoding or "utf-8",
        arguments.sheet,
        arguments.visible_rows,
        arguments.all_rows,
        in_shell=True,
        separator=arguments.separator,
        totals=arguments.totals,
        unmatched=arguments.unmatched,
    )
