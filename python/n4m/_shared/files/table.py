"""A file's table, whole, as a pandas frame."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from n4m._shared.binding import N4mError

from .account import Account
from .batch import Batch, Cells, Source, is_text
from .options import Reading, Wanted
from .sources import FileName, files_of, read_batches
from .spelling import WORDS, mark_of
from .text import matches, trimmed

if TYPE_CHECKING:
    import pandas as pd

# 007 and an integer too long for a double are labels.
_LABEL = r"^(0\d+|[+-]?\d{16,})$"
_WHOLE = r"^[+-]?\d+$"
_NUMBER = (
    r"[+\x{2212}-]?(inf(inity)?|((\d+|[1-9]\d{0,2}([.,' \x{a0}\x{202f}\x{2019}]\d{3})+)(MARK\d*)?"
    r"|MARK\d+)([ed][+-]?\d+)?|\d\.\d{3,}[+-][1-3]\d\d)"
)


def all_batches(
    path: FileName, reading: Reading, wanted: Wanted, account: Account, is_named: bool = False
) -> list[Batch]:
    """At least one. Messages name the file if it `is_named`, or one of many."""
    files, batches = files_of(path), list[Batch]()
    for file, partition in files.items():
        source = Source(reading, wanted, account, f"{file}: " * (is_named or len(files) > 1))
        batches += read_batches(file, source, partition)
    if not any(map(len, batches)):
        raise N4mError(
            "; ".join([f"{path if is_named else 'the table'} has no rows", *account.notes()])
        )
    return batches


def frame_of(batches: Sequence[Batch], names: Iterable[str] = ()) -> "pd.DataFrame":
    """Of these columns, or of all that were read. It ends the reading of their files."""
    import pandas as pd

    names = names or (x for b in batches for x in b.names if x in b.columns)
    parts = {
        (name, copy): [_copy(batch, name, copy) for batch in batches]
        for name in dict.fromkeys(names)
        for copy in range(max(len(batch.columns.get(name, ())) for batch in batches))
    }
    columns = _numbers(
        batches, {key: x for key, x in parts.items() if all(y.stored is None for y in x)}
    )
    for key in parts.keys() - columns.keys():
        columns[key] = _column(batches, key[0], parts[key])
    for source in {id(batch.source): batch.source for batch in batches}.values():
        source.finish()

    def is_kept(name: str, copy: int) -> bool:
        if copy and pd.Series(columns[name, copy]).equals(pd.Series(columns[name, 0])):
            return False
        return not re.fullmatch(r"Column \d+", name) or pd.notna(columns[name, copy]).any()

    kept = [key for key in parts if is_kept(*key)]
    frame = pd.DataFrame({i: columns[key] for i, key in enumerate(kept)})
    frame.columns = pd.Index([name for name, _ in kept])
    return frame


def _copy(batch: Batch, name: str, copy: int) -> Cells:
    copies = batch.columns.get(name) or [Cells(pa.repeat("", len(batch)))]
    return copies[min(copy, len(copies) - 1)]


def _are_numbers(text: pa.Array, batch: Batch) -> NDArray[np.bool_]:
    missing = "|".join(map(re.escape, [*WORDS["missing"], *batch.source.reading.missing]))
    number = _NUMBER.replace("MARK", f"[{batch.source.reading.decimal or '.,'}]")
    is_number = matches(text, f"(?i)^({number}|{missing})$") & ~matches(text, _LABEL)
    return np.asarray(is_number | np.asarray(text.is_null()))


def _numbers(batches: Sequence[Batch], parts: dict[Any, list[Cells]]) -> dict[Any, Any]:
    """The columns of text that hold only numbers. All are read at once, as there may be many."""

    def flat(i: int, keys: list[Any]) -> pa.Array:
        return trimmed(pa.concat_arrays([parts[key][i].text for key in keys]))

    keys = list(parts)
    for i, batch in enumerate(batches):
        if keys:
            are_numbers = _are_numbers(flat(i, keys), batch).reshape(len(keys), -1).all(1)
            keys = list(itertools.compress(keys, np.ravel(are_numbers)))
    if not keys:
        return {}
    values, is_whole = [], np.ones(len(keys), bool)
    for i, batch in enumerate(batches):

        def place(cell: int, batch: Batch = batch) -> str:
            return batch.place(cell % len(batch), keys[cell // len(batch)][0])

        read, faults = batch.source.numbers.read(text := flat(i, keys), None, place, True)
        for cell in np.flatnonzero(faults)[:1].tolist():
            problem = batch.source.numbers.problem(text[cell].as_py())
            if (mark := mark_of(text[cell].as_py())) != batch.source.numbers.mark and mark:
                option = batch.source.reading.option("decimal", mark)
                problem += f"; name it, as in {option}, and a column with the other is text"
            raise N4mError(f"{place(cell)}: {problem}")
        values.append(read.reshape(len(keys), -1))
        is_whole &= (np.floor(values[-1]) == values[-1]).all(1)
        if whole := list(itertools.compress(keys, is_whole)):
            is_whole[is_whole] = matches(flat(i, whole), _WHOLE).reshape(len(whole), -1).all(1)
    columns = zip(keys, np.hstack(values), is_whole, strict=True)
    return {key: x.astype(np.int64) if whole else x for key, x, whole in columns}


def _column(batches: Sequence[Batch], name: str, cells: list[Cells]) -> Any:
    """One of labels, or with values that the file stores with their types."""
    parts = [replace(x, columns={name: [y]}) for x, y in zip(batches, cells, strict=True)]
    if all(x.text is None for x in cells):
        stored: list[Any] = [x.stored for x in cells]
        tables = [pa.table([x.cast(pa.string()) if is_text(x) else x], [name]) for x in stored]
        return pa.concat_tables(tables, promote_options="permissive")[name].to_pandas()
    written = [trimmed(x.text) for x in cells if x.text is not None]
    if not all(_are_numbers(text, batches[0]).all() for text in written):
        return pa.chunked_array(part.labels(name).cast(pa.string()) for part in parts).to_pandas()
    values = np.concatenate([part.numbers(name) for part in parts])
    is_whole = all(matches(x, _WHOLE).all() for x in written) and (values % 1 == 0).all()
    return values.astype(np.int64) if is_whole else values
