"""Gives a run's table the columns that only its data set has."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from n4m._shared.files.batch import Batch, Cells
from n4m._shared.files.conditions import Condition
from n4m._shared.files.partners import Side, partners_of
from n4m._shared.files.selection import passing
from n4m._shared.files.table import frame_of

from .._table.columns import PRINTED, find, folded

_ROW_NUMBER = ""  # which no column of a text or a sheet is called


def side_of(name: str, batches: list[Batch], conditions: Sequence[Condition]) -> Side:
    """Files without a key run side by side, so the number of each row serves as one."""
    end = 0
    for batch in batches:
        numbers = np.arange(end, end := end + len(batch))
        batch.columns[_ROW_NUMBER] = [Cells(stored=pa.array(numbers))]
    return Side(name, [passing(batch, conditions) for batch in batches], batches)


def joined(table: Side, data: Side, on: Sequence[str]) -> tuple[pd.DataFrame, list[Any]]:
    """The rows that have a partner, and the names of the columns that came from `data`."""
    ours, theirs = frame_of(table.chosen), frame_of(data.chosen)
    shared = [x for x in ours if folded(x) in map(folded, theirs)]
    added = [x for x in dict.fromkeys(theirs) if folded(x) not in map(folded, shared)]
    advice = f"as in {table.every[0].source.reading.option('on', 'ROW')}"
    if not on and not (shared and sum(map(len, table.every)) == sum(map(len, data.every))):
        raise ValueError(
            f"name the column that ties the table to {data.name}, {advice}; they share "
            + (", ".join(map(repr, shared)) or "none")
        )
    for key in on:
        _refuse_rounded(ours[find(ours, "on", key)], data, key)
    partners = partners_of(table, data, on or [_ROW_NUMBER], is_data_set=True)
    ours = ours[np.asarray(partners.is_valid())]
    theirs = theirs.take(np.asarray(partners.drop_null())).set_axis(ours.index)
    for name in (x for x in shared if not on or folded(x) == "id"):  # NM-TRAN may rewrite TIME
        a, b = ours[name], theirs[find(theirs, f"in {data.name},", name)]
        if a.dtype.kind in "iuf":  # NONMEM reads 007 as 7, and a gap as 0
            alike = np.isclose(a.fillna(0), pd.to_numeric(b, errors="coerce").fillna(0), PRINTED, 0)
        else:
            alike = a.to_numpy().astype(str) == b.to_numpy().astype(str)
        for row in ours.index[~alike][:1]:
            raise ValueError(
                f"row {row + 1} of the table has {name} {a[row]}, but its row in "
                f"{data.name} has {b[row]}; check the file, and name a key {advice}"
            )
    return pd.concat([ours, theirs[added]], axis=1), added


def _refuse_rounded(keys: "pd.Series[Any]", data: Side, key: str) -> None:
    """NONMEM prints rows 100,001 to 100,004 as 1.0000E+05, which would find the wrong row."""
    large = keys[keys >= 1e5] if keys.dtype.kind in "iuf" else keys[:0]
    is_round = large.duplicated().any() and not (large % 10).any()
    if is_round and any(np.isin(x.lenient(key)[0], large + 1).any() for x in data.every):
        raise ValueError(
            f"the table has {key} rounded to five digits, and {data.name} has more; write the "
            "table with FORMAT=s1PE15.8"
        )
