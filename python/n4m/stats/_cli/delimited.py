"""Delimited text. The separator is the one that splits some row into the named columns."""

import csv
import itertools
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from .chunks import Chunk
from .header import SEARCHED_ROWS, Wanted
from .numbers import NumberReader
from .rows import NumberedRow, RowSorter

MAX_LINE_LENGTH = 1_000_000
_SEPARATORS = ",;\t| "
_MOST_HEADER_LINES = 8  # a spreadsheet keeps the line breaks within a cell


def chunks(text: TextIO, wanted: Wanted, decimal: str | None) -> Iterator[Chunk]:
    csv.field_size_limit(MAX_LINE_LENGTH)
    lines = _lines(text)
    head: list[str] = []
    size = 0
    while len(head) < SEARCHED_ROWS and size < MAX_LINE_LENGTH and (line := next(lines, "")):
        head.append(line)
        size += len(line)
    start, separator = _find_header(head, wanted)

    reader = NumberReader("," if separator == ";" else ".", decimal)
    titles = (_row_at(head, i, separator) for i in range(start))
    sorter = RowSorter(wanted, titles, reader, "line", packed=separator == " ")
    yield from sorter.chunks(_numbered_rows(itertools.chain(head[start:], lines), separator, start))
    reader.finish()


def _lines(text: TextIO) -> Iterator[str]:
    for number in itertools.count(1):
        line = text.readline(MAX_LINE_LENGTH + 1)
        if len(line) > MAX_LINE_LENGTH:
            raise ValueError(f"line {number} is too long: the limit is {MAX_LINE_LENGTH:,} characters")
        if not line:
            return
        yield line


def _split(lines: Iterable[str], separator: str, strict: bool) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _numbered_rows(lines: Iterable[str], separator: str, before: int) -> Iterator[NumberedRow]:
    # Strict, or a quote that is never closed would swallow the rows after it in silence.
    rows, line = _split(lines, separator, strict=True), before + 1
    try:
        for row in rows:
            yield line, row
            line = before + rows.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line} has a quote that is not closed properly ({error})") from None


def _row_at(head: list[str], start: int, separator: str) -> list[str]:
    try:
        return next(_split(head[start : start + _MOST_HEADER_LINES], separator, strict=False), [])
    except csv.Error:
        return []


def _find_header(head: list[str], wanted: Wanted) -> tuple[int, str]:
    """A title such as "DV against IPRED" holds the names too, but no row like it follows."""
    candidates = []
    for separator in _SEPARATORS:
        for start in range(len(head)):
            if not (places := wanted.places_in(header := _row_at(head, start, separator))):
                continue
            later = (_row_at(head, i, separator) for i in range(start + 1, len(head)))
            width = max(each[0] for each in places.values()) + 1
            is_followed = any(len(row) >= width for row in itertools.islice(filter(None, later), 9))
            if is_followed and separator != " " and len(header) > 1:
                return start, separator
            candidates.append((not is_followed, separator == " ", start, separator))
            break
    if not candidates:
        raise wanted.not_found(
            _row_at(head, start, separator) for start in range(len(head)) for separator in _SEPARATORS
        )
    return min(candidates)[2:]
