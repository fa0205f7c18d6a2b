"""`score_file` and `read_table`. They import Arrow and pandas only when they are called."""

import logging
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Unpack

from n4m._shared.binding import N4mError
from n4m._shared.shell import printable
from n4m.stats._tables.options import NAMING, TableOptions, takes_table_options
from n4m.stats._tables.query import TableQuery

if TYPE_CHECKING:
    import pandas as pd

_File: TypeAlias = str | os.PathLike[str]
_Column: TypeAlias = str | int

logger = logging.getLogger("n4m.stats")


def read_table(
    path: _File,
    columns: _Column | Iterable[_Column] | None = None,
    *,
    header: bool | int = True,
    separator: str | None = None,
    missing: str | Iterable[str | float] = (),
    decimal: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    visible_rows: bool = False,
    totals: Literal["keep", "drop"] | None = None,
    all_rows: bool = False,
) -> "pd.DataFrame":
    """Reads the table in a text, JSON, Parquet or Excel file, by the rules of docs/files.md.

    Args:
        columns: The names of the columns to read, in any letter case; by default all.
        header: Its line, from 1, or False if there is none. The columns are then "1", "2", ...
        missing: Further codes for a missing value, such as "<LOQ" or -999.
        separator, decimal, encoding, sheet: What the file leaves open.
        visible_rows: Leave out the rows that a sheet hides.
        totals: Keep or drop the rows that may be summaries.
        all_rows: Keep those, and rows that start with "#".

    Returns:
        A pandas frame. A column holds numbers if all its cells are numbers or missing, and
        otherwise text. Dose rows are kept. `attrs["notes"]` tells of them, and of each kind of
        line that was left out; the notes are also logged as warnings.

    Raises:
        N4mError: For a file that cannot be read for certain.

    >>> read_table("examples/theophylline.csv", ["subject", "conc"]).head(2)
       subject  conc
    0        1  0.74
    1        1  2.84
    """
    from n4m._shared.files import observations
    from n4m._shared.files.account import Account
    from n4m._shared.files.options import Reading, Wanted, texts
    from n4m._shared.files.table import all_batches, frame_of

    reading = Reading(
        header,
        texts(missing),
        decimal,
        encoding,
        sheet,
        visible_rows,
        all_rows,
        separator=separator,
        totals=totals,
    )
    if not (named := texts(columns)) and columns is not None:
        raise N4mError("columns names no column")
    wanted = Wanted(named, also=lambda names: () if named else names)
    batches = all_batches(path, reading, wanted, account := Account())
    frame, notes = frame_of(batches, named), account.notes()
    if observations.columns(batches[0].names, ()):
        notes.append(
            "kept any dose rows and censored points; score_file and FitMetrics leave them out, but "
            "score_frame does not"
        )
    return _with_notes(frame, notes)


@takes_table_options
def score_file(
    path_or_paths: _File | Iterable[_File],
    y_true: _Column | Sequence[_Column] | None,
    y_pred: Any,
    *,
    where: str | Iterable[str] = (),
    join: _File | None = None,
    on: _Column | Sequence[_Column] | None = None,
    unmatched: Literal["drop"] | None = None,
    header: bool | int = True,
    separator: str | None = None,
    missing: str | Iterable[str | float] = (),
    decimal: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    visible_rows: bool = False,
    totals: Literal["keep", "drop"] | None = None,
    all_rows: bool = False,
    **options: Unpack[TableOptions],
) -> "pd.DataFrame":
    """Scores the predictions in files, as the command does, without holding the rows in memory.

    The arguments that are not listed here are those of `score_frame` and `read_table`.

    Args:
        path_or_paths: A file, a folder of Parquet files, or several, whose rows are pooled.
        train: A file with the training series, for mase and rmsse. `where` does not apply to it.
        where: Comparisons that a row must pass, such as "TIME>0" or "split==test".
        join, on: A file with further columns, and the key columns that pair its rows. It holds
            each key once. "left:p" and "right:p" name a column that both files have.
        unmatched: "drop" leaves out the rows that have no partner there.
        all_rows: Also score totals, dose rows and censored points.

    Returns:
        The table of `score_frame`, as a pandas frame whose labels are text. `attrs["notes"]` tells
        what was left out and why; the notes are also logged as warnings.

    Raises:
        N4mError: For a file that cannot be read for certain, or a row that cannot be scored.

    >>> score_file("examples/tecator_oof.csv", "fat_true", "fat_pred", metrics="rmse").round(3)
      prediction    n  n_omitted   rmse
    0   fat_pred  215          0  2.669
    """
    from n4m._shared.files.options import Reading, texts

    from .scoring import Files, scored

    naming = options.keys() & {name for name in NAMING if name != "reference" or not header}
    named: Any = {name: _named(x) if name in naming else x for name, x in options.items()}
    query = TableQuery.checked(_named(y_true), _named(y_pred), named)
    is_one = isinstance(path_or_paths, str | os.PathLike)
    paths: Any = [path_or_paths] if is_one else path_or_paths
    reading = Reading(
        header,
        texts(missing),
        decimal,
        encoding,
        sheet,
        visible_rows,
        all_rows,
        separator=separator,
        totals=totals,
        unmatched=unmatched,
    )
    files = Files(list(paths), reading, texts(where), join, texts(on), options.get("train"))
    table, notes, *_ = scored(files, query)
    return _with_notes(table.to_pandas(), notes)


def _named(columns: Any) -> Any:
    """A file's columns are named by text, even those that are 1, 2 and so on."""
    if isinstance(columns, list | tuple | range):
        return list(map(_named, columns))
    if isinstance(columns, dict):
        return {name: _named(x) for name, x in columns.items()}
    return str(columns) if isinstance(columns, int) else columns


def _with_notes(frame: "pd.DataFrame", notes: list[str]) -> "pd.DataFrame":
    frame.attrs["notes"] = notes
    for note in notes:
        logger.warning("%s", printable(note))
    return frame
