"""Sorts the lines of a text or a sheet: each is blank, a row, or left out for a reason."""

import bisect
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

import numpy as np

from n4m._shared.binding import N4mError

from .batch import Batch, Cells, Source
from .header import FIRST_CELLS, Header, Lines, uncommented
from .options import places_of
from .spelling import WORDS, is_comment, is_missing, is_nonmem_title, is_number
from .streams import refuse_blank_lines
from .text import Mask, Row, folded

ROW, EMPTY, NEW_HEADER = "row", "as empty", "for repeating the header"
NOTE, UNITS, OTHER_TABLE = "as a title or note", "as units", "as part of another table"


class Block(Protocol):
    """Lines that a library has split. Those that are neither blank nor odd are rows, once the table
    has begun. Blank lines that have separators are `is_empty` too."""

    is_blank: Mask
    is_empty: Mask
    is_odd: Mask

    def row(self, i: int) -> tuple[Row, int]:
        """The cells that start on line i, and how many lines they take."""

    def columns(self, is_plain: Mask, others: dict[int, Row]) -> dict[int, Cells]:
        """Of the plain lines and the other rows, in their order."""


class Sorter:
    def __init__(self, source: Source, header: Header, above: Lines) -> None:
        self.header, self._source, self._table = header, source, 0
        self._folded = list(map(folded, header.cells))
        self._order: list[int] = []  # of the columns below a header that has another
        self._has_rows = self._is_elsewhere = self._follows_title = False
        self._n_blank = 0
        self.titles: set[str] = set()
        starts = [line for line, row in above.items() if is_nonmem_title(row)] or [0]
        for line, row in above.items():
            is_elsewhere = starts[0] < line < starts[-1]
            if not is_elsewhere and source.reading.header is True:
                self._check_title(line, row)
            self.titles.add(_text(row))
            source.leave_out(OTHER_TABLE if is_elsewhere else NOTE, line, row)

        # Where a summary may have its label. Without scored columns, a column of ids is a key too.
        wanted, reading = source.wanted, source.reading
        # Right of the numbers, a column without a name ends the table.
        named, start = [bool(x.strip()) for x in header.cells], min(header.keys.values(), default=0)
        gaps = (j for j in range(start + 1, len(named)) if named[j - 1] > named[j])
        end = next(gaps, len(header.names) - 1) + 1
        firsts = set(range(min(end, FIRST_CELLS)))
        firsts -= set(header.keys.values() if wanted.scored else ())
        firsts -= {j for js in places_of(wanted.grouped, header.names).values() for j in js}
        self._firsts = [] if reading.keeps_totals or source.is_nonmem else sorted(firsts)
        self.needed = {*self._firsts, *(j for js in header.places.values() for j in js)}

    def batches(self, block: Block, first: int) -> Iterator[Batch]:
        """`first` is the number of the block's first line."""
        is_blank, is_empty = block.is_blank, block.is_empty.copy()
        is_plain, odd = ~(is_blank | block.is_odd), np.flatnonzero(block.is_odd).tolist()
        others: dict[int, Row] = {}
        starts, i = [], 0
        while i < len(is_plain):
            if self._has_rows and not (self._is_elsewhere or self._follows_title or self._order):
                if (k := bisect.bisect_left(odd, i)) == len(odd):
                    break
                i = odd[k]
            elif is_blank[i]:
                i += int(is_blank[i:].argmin()) or len(is_plain)
                continue
            row, n_lines = block.row(i)
            kind = self._kind(first + i, row, is_blank[i - 1] if i else self._n_blank > 0)
            is_plain[i + (kind == ROW and not self._order) : i + n_lines] = False
            is_empty[i : i + n_lines] = False
            if kind != ROW:
                self._source.leave_out(kind, first + i, row)
                starts += [first + i] * (kind == NEW_HEADER and not self._source.is_nonmem)
            elif not is_plain[i]:
                others[i] = self._aligned(first + i, row)
            self._has_rows |= kind == ROW
            i += n_lines
        for i in np.flatnonzero(is_empty)[:1].tolist():
            self._source.leave_out(EMPTY, first + i, block.row(i)[0], int(is_empty.sum()))
        n_blank = len(is_blank) if is_blank.all() else int(is_blank[::-1].argmin())
        self._n_blank = n_blank + self._n_blank * (n_blank == len(is_blank))
        refuse_blank_lines(self._n_blank)

        cells = block.columns(is_plain, others)
        is_plain[list(others)] = True
        lines = first + np.flatnonzero(is_plain)
        yield from self._by_table(lines, cells, lambda line: block.row(line - first)[0], starts)

    def _by_table(
        self,
        lines: np.typing.NDArray[np.int64],
        cells: dict[int, Cells],
        cells_of: Callable[[int], Row],
        starts: Iterable[int],
    ) -> Iterator[Batch]:
        header = self.header
        columns = {name: [cells[j] for j in places] for name, places in header.places.items()}
        firsts = {j: cells[j] for j in self._firsts}
        ends = [0, *np.searchsorted(lines, list(starts)).tolist(), len(lines)]
        for k, (start, end) in enumerate(itertools.pairwise(ends)):
            self._table += k > 0
            whole = Batch(
                self._source,
                header.names,
                lines,
                columns,
                self._table,
                header.keys,
                firsts,
                cells_of,
            )
            if start < end:
                yield whole[start:end] if len(ends) > 2 else whole

    def _aligned(self, line: int, row: Row) -> Row:
        if self._order and len(row) >= len(self._order):
            n = len(self._order)
            shift = len(self.header.names) - n  # for row names
            row = [*row[:shift], *(row[shift + j] for j in self._order), *row[shift + n :]]
        aligned = self.header.aligned(row)
        if aligned is None or len(row) < len(self._order):
            raise N4mError(f"{self._source.unit} {line} {self.header.misfit(row)}")
        return aligned

    def _kind(self, line: int, row: Row, follows_blank: bool) -> str:
        header, text = self.header, _text(row)
        if not text:
            return EMPTY
        follows_title, self._follows_title = self._follows_title, is_nonmem_title(row)
        if self._follows_title:
            return NOTE
        cells = uncommented(row, header.separator)
        if folded(cells[0]) in self._folded and (order := self._order_of(cells)) is not None:
            if order != self._order and not self._has_rows:
                raise N4mError(self._second_header(line, row))
            self._order, self._is_elsewhere = order, False
            self._has_rows &= self._source.is_nonmem
            return NEW_HEADER
        has_number = any(map(is_number, row))
        self._is_elsewhere |= follows_title and not has_number
        if self._is_elsewhere:
            return OTHER_TABLE
        aligned = header.aligned(row)
        if header.has_comments and re.match(WORDS["comment"], row[0]):
            if is_comment(row) or not (aligned and has_number):
                return NOTE
            if not self._source.reading.all_rows:
                raise N4mError(
                    f"{self._source.unit} {line} starts with '#', but could be data; add a space "
                    f"to make a note, or score it with {self._source.reading.option('all_rows')}"
                )
        filled = [cell.strip() for cell in row if cell.strip()]
        numeric = (
            [aligned[j].strip() for j in header.numeric if j < len(aligned)] if aligned else []
        )
        if re.match(WORDS["note"], text) and (numeric or not aligned):
            is_prose = header.separator == " " and sum(map(is_number, numeric)) < 2
            if is_prose or not (has_number or (aligned and len(filled) > 1)):
                return NOTE
        if text in self.titles and not (aligned and has_number):
            return NOTE
        if has_number:
            return ROW
        may_be_units = self._source.wanted.may_have_units and not self._has_rows
        if may_be_units and _are_units(list(filter(None, numeric)), row):
            return UNITS
        # With two numbers or two names, it may belong to a table of another layout.
        pieces = re.split(r"[\s,;|]+", text)
        n_names = len({*map(folded, [*pieces, *filled])} & {*self._folded})
        if sum(map(is_number, pieces)) > 1 or n_names > 1:
            return ROW
        is_apart = not aligned or (follows_blank and len(filled) == 1 and bool(numeric))
        return NOTE if is_apart and (" " in text or not re.match("[^`=_-]", text)) else ROW

    def _order_of(self, cells: Row) -> list[int] | None:
        """None unless the cells are the header's, and empty if they have its order."""
        theirs = list(map(folded, cells))
        if theirs == self._folded and not all(map(is_number, cells)):
            return []
        if sorted(theirs) != sorted(self._folded) or all(map(is_number, cells)):
            return None
        return list(map(theirs.index, self._folded))

    def _check_title(self, line: int, row: Row) -> None:
        """Sorting a file moves its header, and brings the headers of joined files together."""
        if self._order_of(row):
            raise N4mError(self._second_header(line, row))
        if len(row) == 1 and self._order_of(re.split(r"[\t,;|]", row[0])) is not None:
            raise N4mError(
                f"{self._source.quote(line, row)} starts a table with another separator; save "
                "each as a file of its own"
            )
        is_long = len(row) > len(self.header.names) and self.header.separator != " "
        aligned = row if is_long else self.header.aligned(row) or ()
        cells = [aligned[j] for j in self.header.numeric if j < len(aligned)]
        count = sum(map(is_number, cells))
        is_data = count > 1 or (
            count and all(map(str.strip, cells)) and self.header.separator != " "
        )
        pieces = re.split(r"[\s,;|]+", _text(row))
        if (is_data or (len(pieces) > 1 and all(map(is_number, pieces)))) and not is_comment(row):
            raise N4mError(
                f"{self._source.quote(line, row)} could be data but stands above the header; move "
                "the header to the top or, if the line is a title, use "
                + self._source.reading.header_option(self.header.line)
            )

    def _second_header(self, line: int, row: Row) -> str:
        return (
            f"{self._source.quote(line, row)} is a second header with another order, and no rows "
            "stand between them; put each above its own rows"
        )


def _are_units(cells: Row, row: Row) -> bool:
    """Dashes may stand for missing values, unless they fill the whole row."""
    if not cells or any(map(is_missing, cells)):
        return False
    is_rule = not any(map(str.isalnum, "".join(cells))) and "%" not in cells
    return all(
        re.fullmatch(WORDS["unit"], x.strip()) for x in (filter(None, row) if is_rule else cells)
    )


def _text(row: Row) -> str:
    return " ".join(" ".join(row).split())
