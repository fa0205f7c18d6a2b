"""The sheet of a workbook that has the wanted columns."""

import itertools
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from n4m._shared.binding import N4mError

from .batch import Batch, Cells, Source
from .header import SEARCHED_LINES, Header, Lines, find_header
from .lines import Sorter
from .spelling import is_number
from .text import Mask, Row, counted, folded, listed, quoted, shown
from .totals import leave_out_total
from .workbook import Sheet, Workbook

_SEARCHED_CELLS = 100_000


def batches(file: BinaryIO, source: Source) -> Iterator[Batch]:
    book, reading = Workbook(file), source.reading
    if reading.visible_rows and not book.tells_hidden_rows:
        raise N4mError(f"{reading.option('visible_rows')} needs the workbook saved as xlsx")
    name, sheet, head, line = _choose(book, source)
    if not book.is_visible[name] and reading.sheet is None:
        source.remark(f"read the hidden sheet {quoted(name)}, as no other has the columns")
    header = Header(head, None, line, source, is_quoted=False)
    sorter = Sorter(source, header, {i: row for i, row in head.items() if i < (line or 0)})
    rows, top = sheet.rows, line or 0
    for i, columns in () if reading.keeps_totals else sorted(sheet.totals.items()):
        filled = {j for j in header.keys.values() if rows[i][j] != ""}
        if i >= top and filled and filled <= columns:
            leave_out_total(source, i + 1, _texts(rows[i]))
            rows[i] = [""] * len(rows[i])
    hidden = [i for i in sheet.hidden if top <= i < len(rows) and any(_texts(rows[i]))]
    if hidden and reading.visible_rows:
        source.account.leave_out_rows("that the sheet hides", len(hidden))
        for i in hidden:
            rows[i] = [""] * len(rows[i])
    elif hidden:
        source.remark(
            f"read {counted(len(hidden), 'row')} that the sheet hides; "
            f"{reading.option('visible_rows')} reads only the visible rows"
        )
    yield from sorter.batches(_Block(rows[top:], sorter), top + 1)


def _choose(book: Workbook, source: Source) -> tuple[str, Sheet, Lines, int | None]:
    wish, titles = source.reading.sheet, list(book.is_visible)
    names = [name for name in titles if wish is None or folded(name) == folded(str(wish))]
    if not names:
        raise N4mError(
            f"no sheet is named {quoted(str(wish))}; the sheets are {listed(titles, 50)}"
        )
    tables, failures = [], []
    for name in names:
        sheet = book.sheet(name)
        count = min(SEARCHED_LINES, 12 + _SEARCHED_CELLS // max([1, *map(len, sheet.rows[:1])]))
        rows = enumerate(map(_texts, sheet.rows[: count + source.reading.header]), 1)
        head = {i: row for i, row in rows if "".join(row).strip()}
        n_numbers = sum(any(map(is_number, row)) for row in head.values())
        try:
            tables.append(
                (n_numbers > 0, (name, sheet, head, find_header({None: head}, source)[1]))
            )
        except N4mError as error:
            failures.append((n_numbers, error))
    if not tables:
        raise max(failures, key=itemgetter(0))[1]
    best = [table for has_numbers, table in tables if has_numbers] or [x for _, x in tables]
    if len(best) > 1:
        titles = [table[0] for table in best]
        option = source.reading.option("sheet", titles[0])
        raise N4mError(f"the sheets {listed(titles)} all have such a table; choose, as in {option}")
    return best[0]


class _Text(str):
    """A cell as it is shown, which still has its value."""

    value: Any


def _texts(row: list[Any]) -> Row:
    cells = [x if type(x) is str else _Text(shown(_whole(x))) for x in row]
    for cell, value in zip(cells, row, strict=True):
        if type(cell) is _Text:
            cell.value = value
    return cells


def _whole(value: Any) -> Any:
    """A sheet stores every number as a double."""
    return (
        int(value) if type(value) is float and value.is_integer() and abs(value) < 2**53 else value
    )


class _Block:
    """Rows are plain if their first key is a number."""

    def __init__(self, rows: list[list[Any]], sorter: Sorter) -> None:
        self._rows, self._sorter = rows, sorter
        header, j = sorter.header, next(iter(sorter.header.keys.values()), 0)
        names = {getattr(cell, "value", None) for cell in header.cells}
        self.is_odd = np.array(
            [
                type(x[j]) is not float or x[j] in names or (type(x[0]) is str and x[0][:1] == "#")
                for x in rows
            ],
            bool,
        )
        self.is_blank, self.is_empty = np.zeros((2, len(rows)), bool)
        for i in np.flatnonzero(self.is_odd).tolist():
            self.is_blank[i] = rows[i].count("") == len(rows[i])
        self.is_odd &= ~self.is_blank

    def row(self, i: int) -> tuple[Row, int]:
        return _texts(self._rows[i]), 1

    def columns(self, is_plain: Mask, others: dict[int, Row]) -> dict[int, Cells]:
        every, is_row = self._rows.copy(), is_plain.copy()
        for i, row in others.items():
            every[i], is_row[i] = [getattr(x, "value", x) for x in row], True
        rows = list(itertools.compress(every, is_row.tolist()))
        keys = self._sorter.header.keys.values()
        return {j: _cells(list(map(itemgetter(j), rows)), j in keys) for j in self._sorter.needed}


def _cells(values: list[Any], is_key: bool) -> Cells:
    kinds = set(map(type, values))
    if kinds == {float}:
        numbers = np.fromiter(values, float, len(values))
        is_whole = (np.abs(numbers) < 2**53).all() and (numbers == np.trunc(numbers)).all()
        if is_whole or is_key:
            return Cells(stored=pa.array(numbers.astype(np.int64) if is_whole else numbers))
    if kinds == {str}:
        return Cells(pa.array(values, pa.string()))
    return Cells.of(list(map(_whole, values)))
