"""Sorts the rows of a text file or a sheet into data, headers, titles and blanks."""

import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from .chunks import CHUNK_ROWS, TextChunk
from .header import Wanted
from .numbers import NumberReader, looks_like_number

NumberedRow: TypeAlias = tuple[int, list[str]]

_NUMBER_STARTS = frozenset("0123456789+-.,")
_MOST_TITLE_ROWS = 50


class RowSorter:
    """Tables may follow each other, each with its titles and its header.

    Where runs of spaces are the separator (`packed`), an empty cell leaves no trace, so a short row
    cannot be read.
    """

    def __init__(
        self,
        wanted: Wanted,
        titles: Iterable[Sequence[str]],
        reader: NumberReader,
        unit: str,
        packed: bool = False,
    ) -> None:
        self._wanted, self._reader, self._unit, self._packed = wanted, reader, unit, packed
        self._title_shapes = {_shape(row) for row in titles if row}
        self._title_starts = {shape[0] for shape in self._title_shapes if shape}
        self._places: dict[str, list[int]] = {}
        self._header: list[str] = []
        self._lines: list[int] = []
        self._cells: list[tuple[str, ...]] = []

    def chunks(self, rows: Iterable[NumberedRow]) -> Iterator[TextChunk]:
        """The first of the rows is a header."""
        held: list[NumberedRow] = []  # titles, if a header comes next
        for line, row in rows:
            if not self._is_plain_data(row):
                if not any(cell.strip() for cell in row):
                    continue
                if places := self._wanted.places_in(row):
                    held.clear()
                    if places != self._places:
                        yield from self._flush()
                    self._start_table(row, places)
                    continue
                if self._could_be_title(row) and len(held) < _MOST_TITLE_ROWS:
                    held.append((line, row))
                    continue
            while held:
                self._add(*held.pop(0))
            self._add(line, row)
            if len(self._lines) >= CHUNK_ROWS:
                yield from self._flush()
        for line, row in held:
            self._add(line, row)
        yield from self._flush()

    def _start_table(self, header: list[str], places: dict[str, list[int]]) -> None:
        self._header, self._places = header, places
        self._truth = places[self._wanted.required[0]][0]
        # With one place alone, itemgetter would give no tuple.
        self._pick = operator.itemgetter(*(i for each in places.values() for i in each), 0)

    def _is_plain_data(self, row: list[str]) -> bool:
        """A quick test that spares most rows the others."""
        return (
            0 < len(row) == len(self._header)
            and row[self._truth][:1] in _NUMBER_STARTS
            and row[self._truth] != self._header[self._truth]
            and row[0] not in self._title_starts
        )

    def _could_be_title(self, row: list[str]) -> bool:
        if not row[0].strip() or looks_like_number(row[0]):
            return False
        if _shape(row) in self._title_shapes:
            return True
        if not self._packed:
            return not "".join(row[1:]).strip()
        used = (row[i] for each in self._places.values() for i in each if i < len(row))
        return len(row) != len(self._header) and not any(map(looks_like_number, used))

    def _add(self, line: int, row: list[str]) -> None:
        width = len(self._header)
        if len(row) != width:
            if self._packed or (self._unit == "line" and "".join(row[width:]).strip()):
                hint = (
                    "between spaces, write a missing value as NA and quote text that has spaces"
                    if self._packed
                    else "quote any cell that holds the separator, such as a decimal comma"
                )
                raise ValueError(f"line {line} has {len(row)} cells, but the header has {width}; {hint}")
            row += [""] * (width - len(row))
        self._lines.append(line)
        self._cells.append(self._pick(row))

    def _flush(self) -> Iterator[TextChunk]:
        if self._lines:
            picked = zip(*self._cells, strict=True)
            columns = {name: [next(picked) for _ in each] for name, each in self._places.items()}
            lines, self._lines, self._cells = np.array(self._lines), [], []
            yield TextChunk(self._unit, lines, columns, self._reader)


def _shape(row: Sequence[str]) -> tuple[str, ...]:
    """The same for "TABLE NO. 1" and "TABLE NO. 2"."""
    return tuple(re.sub(r"\d+", "0", cell) for cell in row if cell.strip())
