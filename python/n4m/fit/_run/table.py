"""Reads a run's table of predictions, with the columns that it takes from the data set."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from n4m._shared.binding import N4mError
from n4m._shared.files.options import Reading
from n4m._shared.files.table import read_file

from .._table.columns import find, find_any, folded

_NEEDS = "give the table of predictions that $TABLE wrote{}, and the run's .ext file as {}"
_CONTROL_STREAM = re.compile(r"^\s*\$PROB", re.MULTILINE | re.IGNORECASE)
_TABLE_FILE = re.compile(r"\$TAB[^$]*?\bFILE\s*=\s*([^\s;]+)", re.IGNORECASE)
_COMPARISON = re.compile("[=!<>]")
_PRINTED = 1e-4  # NONMEM prints five digits


class RunTable(NamedTuple):
    frame: pd.DataFrame
    notes: list[str]
    joined: list[Any]  # the columns that came from the other file


def is_of_nonmem(path: Any) -> bool:
    return _start_of(path).lstrip().startswith("TABLE NO.")


def _start_of(path: Any) -> str:
    """Nothing of a pipe, which can be read only once."""
    if not isinstance(path, str | os.PathLike) or not os.path.isfile(path):
        return ""
    with open(path, encoding="latin-1") as file:
        return file.read(100_000)


def read_predictions(path: Any, reading: Reading, where: Any, join: Any, on: Any) -> RunTable:
    tests = _listed(where)
    if join is None:
        if on is not None:
            raise ValueError("on names the key of a join, but there is no file to join")
        table = _predictions(path, reading, tests)
        return RunTable(table.frame, list(table.notes), [])

    of_data = replace(reading, sheet=None, all_rows=True)
    table, data = _predictions(path, reading, []), read_file(join, of_data)
    name, own = Path(join).name, set(map(folded, table.frame))
    rows = _rows_to_join(table.frame, data.frame, _listed(on), name, reading)
    added = [x for x in data.frame if folded(x) not in own]
    frame = pd.concat([table.frame, data.frame[added].iloc[rows].reset_index(drop=True)], axis=1)

    # The reader applies each test to the file that has its column.
    ours = [test for test in tests if folded(_COMPARISON.split(test)[0]) in own]
    theirs = [test for test in tests if test not in ours]
    chosen = _predictions(path, reading, ours) if ours else table
    kept = np.isin(table.lines, chosen.lines)
    notes = [*chosen.notes, f"joined the columns of {name}"]
    if theirs:
        passes = np.isin(data.lines[rows], read_file(join, of_data, where=theirs).lines)
        notes.append(f"left out {(kept & ~passes).sum()} rows that fail {' or '.join(theirs)}")
        kept &= passes
    return RunTable(frame[kept], notes, added)


def _listed(given: str | Iterable[str] | None) -> list[str]:
    return [] if given is None else [given] if isinstance(given, str) else list(given)


def _predictions(path: Any, reading: Reading, where: list[str]) -> Any:
    """Says what is needed if `path` is another part of the run."""
    start, run = _start_of(path), reading.option("run", "run1.ext")
    if _CONTROL_STREAM.search(start):
        tables = ", ".join(_TABLE_FILE.findall(start))
        needs = _NEEDS.format(tables and f" ({tables})", run)
        raise ValueError(f"{path} is a listing or a control stream of NONMEM; {needs}")
    if re.match(r"(TABLE NO.*\n)?\s*ITERATION\b.*OBJ\s*\n", start):
        raise ValueError(f"{path} holds only estimates; {_NEEDS.format('', run)}")
    try:
        return read_file(path, reading, where=where)
    except N4mError:
        if not os.path.isdir(path) or any(Path(path).rglob("*.parquet")):
            raise
    raise ValueError(
        f"{path} is a folder. For NONMEM, {_NEEDS.format('', run)}; for Monolix, give "
        "predictions.txt; for PEtab, give the YAML file and the simulation table"
    )


def _rows_to_join(
    table: pd.DataFrame, data: pd.DataFrame, on: list[str], name: str, reading: Reading
) -> Any:
    """The row of `data` for each row of `table`. Without a key, the two must run side by side."""
    shared = {x: y for x in table if (y := find_any(data, f"in {name},", [x])) is not None}
    if on:
        rows = _rows_by_key(table, data, on, name)
        checked = [x for x in shared if folded(x) == "id"]  # NM-TRAN may rewrite TIME and DV
    elif len(table) == len(data) and shared:
        rows, checked = np.arange(len(table)), list(shared)
    else:
        raise ValueError(
            f"name the column that ties the table to {name}, as in {reading.option('on', 'ROW')}; "
            f"they share {', '.join(map(repr, shared)) or 'none'}"
        )
    for column in checked:
        ours, theirs = table[column].to_numpy(), data[shared[column]].to_numpy()[rows]
        if ours.dtype.kind in "iuf" and theirs.dtype.kind in "iuf":  # NONMEM reads a gap as 0
            alike = np.isclose(np.nan_to_num(ours), np.nan_to_num(theirs), _PRINTED, 0)
        else:
            alike = ours.astype(str) == theirs.astype(str)
        for row in np.flatnonzero(~alike)[:1]:
            raise ValueError(
                f"row {row + 1} of the table has {column} {ours[row]}, but its row in {name} has "
                f"{theirs[row]}; check the file, and name a key as in {reading.option('on', 'ROW')}"
            )
    return rows


def _rows_by_key(table: pd.DataFrame, data: pd.DataFrame, on: list[str], name: str) -> Any:
    ours, theirs = (
        pd.DataFrame({i: frame[find(frame, f"in {title}, the key", x)] for i, x in enumerate(on)})
        for frame, title in ((table, "the table"), (data, name))
    )
    for i, key in enumerate(on):
        if pd.api.types.is_numeric_dtype(ours[i]):  # a data set may have comments among its rows
            ours[i] = ours[i].astype(float)
            theirs[i] = pd.to_numeric(theirs[i], errors="coerce").astype(float)
            _refuse_rounded(ours[i], theirs[i], key, name)
        else:
            theirs[i] = theirs[i].astype(str)

    def key_in(frame: pd.DataFrame, rows: Any) -> str:
        cells = frame[rows].iloc[0]
        return ", ".join(f"{x} {str(cells[i]).removesuffix('.0')}" for i, x in enumerate(on))

    theirs = theirs.assign(row=np.arange(len(theirs))).dropna().merge(ours.drop_duplicates())
    try:
        rows = ours.merge(theirs, "left", validate="many_to_one")["row"]
    except pd.errors.MergeError:
        raise ValueError(
            f"{name} has several rows with {key_in(theirs, theirs.duplicated(list(ours)))}; join "
            "on a column that numbers its rows, or on several columns"
        ) from None
    if (lacking := rows.isna()).any():
        raise ValueError(
            f"{name} has no row for {lacking.sum()} of the table's {len(rows)} rows, the first "
            f"with {key_in(ours, lacking)}; check that it is the data set of this run"
        )
    return rows.to_numpy(np.intp)


def _refuse_rounded(ours: "pd.Series[Any]", theirs: "pd.Series[Any]", key: str, name: str) -> None:
    """NONMEM prints rows 100,001 to 100,004 as 1.0000E+05, which would find the wrong row."""
    large = ours[ours >= 1e5]
    if large.duplicated().any() and not (large % 10).any() and theirs.isin(large + 1).any():
        raise ValueError(
            f"the table has {key} rounded to five digits, and {name} has more; write the table "
            "with FORMAT=s1PE15.8"
        )
