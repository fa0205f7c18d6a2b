"""Reads a run's table of predictions, with the columns that it takes from the data set."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from n4m._shared.binding import N4mError
from n4m._shared.files.account import Account
from n4m._shared.files.batch import Batch
from n4m._shared.files.conditions import Condition
from n4m._shared.files.options import Reading, Wanted, texts
from n4m._shared.files.selection import passing
from n4m._shared.files.table import all_batches, frame_of

from .join import joined, side_of

_NEEDS = "give the table of predictions that $TABLE wrote{}, and the run's .ext file as {}"
_CONTROL_STREAM = re.compile(r"^\s*\$PROB", re.MULTILINE | re.IGNORECASE)
_TABLE_FILE = re.compile(r"\$TAB[^$]*?\bFILE\s*=\s*([^\s;]+)", re.IGNORECASE)


class RunTable(NamedTuple):
    frame: pd.DataFrame
    notes: list[str]
    joined: list[Any]  # the columns that came from the other file
    is_of_nonmem: bool  # as its title says


def start_of(path: Any) -> str:
    """Nothing of a pipe, which can be read only once."""
    if not isinstance(path, str | os.PathLike) or not os.path.isfile(path):
        return ""
    with open(path, encoding="latin-1") as file:
        return file.read(100_000)


def read_predictions(path: Any, reading: Reading, where: Any, join: Any, on: Any) -> RunTable:
    if join is None and (on is not None or reading.unmatched):
        raise ValueError("on and unmatched belong to a join, but there is no file to join")
    conditions, account = [Condition.parse(x, reading) for x in texts(where)], Account()
    tested, keys = tuple(x.column for x in conditions), texts(on)
    required = tested if join is None else keys
    wanted = Wanted(required, also=lambda names: [*names, *tested], grouped=tested)
    table, added = _predictions(path, reading, wanted, account), list[Any]()
    if join is None:
        frame = frame_of([passing(batch, conditions) for batch in table])
    else:
        data = all_batches(join, replace(reading, sheet=None, all_rows=True), wanted, account, True)
        theirs = [x for x in conditions if x.column not in table[0].columns]
        # This refuses a tested column that both files lack.
        Wanted(tested).places_in([*table[0].names, *data[0].names])
        sides = side_of("the table", table, conditions), side_of(Path(join).name, data, theirs)
        frame, added = joined(*sides, keys)
        account.remarks.append(f"joined the columns of {Path(join).name}")
    if not len(frame):
        raise N4mError("; ".join(["the table has no rows", *account.notes()]))
    return RunTable(frame, account.notes(), added, table[0].source.is_nonmem)


def _predictions(path: Any, reading: Reading, wanted: Wanted, account: Account) -> list[Batch]:
    """Says what is needed if `path` is another part of the run."""
    start, run = start_of(path), reading.option("run", "run1.ext")
    if _CONTROL_STREAM.search(start):
        tables = ", ".join(_TABLE_FILE.findall(start))
        needs = _NEEDS.format(tables and f" ({tables})", run)
        raise ValueError(f"{path} is a listing or a control stream of NONMEM; {needs}")
    if re.match(r"(TABLE NO.*\n)?\s*ITERATION\b.*OBJ\s*\n", start):
        raise ValueError(f"{path} holds only estimates; {_NEEDS.format('', run)}")
    try:
        return all_batches(path, reading, wanted, account)
    except N4mError:
        if not os.path.isdir(path) or any(Path(path).rglob("*.parquet")):
            raise
    raise ValueError(
        f"{path} is a folder. For NONMEM, {_NEEDS.format('', run)}; for Monolix, give "
        "predictions.txt; for PEtab, give the YAML file and the simulation table"
    )
