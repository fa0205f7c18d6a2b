"""Delimited text: its first lines, and then block after block."""

import itertools
import re
from collections.abc import Iterator

from n4m._shared.binding import N4mError

from .batch import Batch, Source
from .blocks import Block, split, stray_quote
from .header import SEARCHED_LINES, Header, find_header
from .lines import EMPTY, Sorter
from .spelling import is_nonmem_title
from .streams import MAX_LINE_BYTES, ahead
from .text import Row

# A comma comes late, since it may be a decimal mark beside any of the others.
SEPARATORS = ("\t", ";", "|", ",", " ")
_SEARCHED_BYTES = 200_000  # and at least `_LEAST_LINES`
_LEAST_LINES = 12


def batches(blocks: Iterator[bytes], source: Source) -> Iterator[Batch]:
    sorter, rest, first = _start(blocks, source)
    whole = _uncut(itertools.chain([rest] if rest else [], blocks), str(sorter.header.separator))
    for block in ahead(lambda data: Block(data, sorter, source), whole):
        block.first = first
        yield from sorter.batches(block, first)
        first += len(block.is_odd)


def _uncut(blocks: Iterator[bytes], separator: str) -> Iterator[bytes]:
    """Joins blocks between which a quoted cell goes on."""
    sign = re.escape(separator.encode())
    # Skips quotes within a cell, and quoted cells that are closed.
    closed = re.compile(rb'(?:[^"]++|(?<=[^%s\n "])"++|"[^"]*+(?:""[^"]*+)*+")*+' % sign)
    held = b""
    for block in blocks:
        held += block
        # Quotes that pair up leave none open, so most blocks need no closer look.
        is_odd = b'"' in held and held.count(b'"') % 2
        if is_odd and len(held) < 2 * MAX_LINE_BYTES and not closed.fullmatch(held):
            continue
        yield held
        held = b""
    if held:
        yield held


def _start(blocks: Iterator[bytes], source: Source) -> tuple[Sorter, bytes, int]:
    """Takes the lines down to the header. Also returns what is left, and its first line."""
    reading, data, starts = source.reading, b"", [0]
    above = 0 if isinstance(reading.header, bool) else reading.header
    if above > 100 * SEARCHED_LINES:
        raise N4mError(f"the limit for the header's line is {100 * SEARCHED_LINES:,}")
    while len(starts) <= above + SEARCHED_LINES and starts[-1] < 2 * MAX_LINE_BYTES:
        if len(starts) > above + _LEAST_LINES and starts[-1] > starts[above] + _SEARCHED_BYTES:
            break
        if starts[-1] == len(data) and len(data := data + next(blocks, b"")) == starts[-1]:
            break
        starts.append(data.index(b"\n", starts[-1]) + 1)
    text = data[: starts[-1]]
    present = dict.fromkeys([*(x for x in SEPARATORS if x.encode() in text), "\t"])
    tried = [reading.separator] if reading.separator else list(present)
    splits = {each: _lines(data, starts, each) for each in tried}
    head = {
        x: {i: r for i, r in rows.items() if "".join(r).strip()} for x, (rows, _) in splits.items()
    }
    try:
        separator, line = find_header(head, source)  # type: ignore[arg-type]
    except N4mError:
        # Only the right separator sees an open quote, and then takes its line for one cell.
        for _, strays in splits.values():
            if strays and strays[0] == min(head[tried[0]]):
                raise stray_quote(strays[0]) from None
        raise
    separator = str(separator)
    rows, strays = splits[separator]
    if line in strays:
        raise stray_quote(line)
    titles = {i: row for i, row in head[separator].items() if i < (line or 0)}
    source.is_nonmem = any(map(is_nonmem_title, head[separator].values()))
    first = line + 1 + sum(cell.count("\n") for cell in rows[line]) if line else 1
    start = (
        starts[first - 1]
        if first <= len(starts)
        else sum(map(len, data.splitlines(True)[: first - 1]))
    )
    row = data[start : data.find(b"\n", start)].strip()
    is_quoted = row.startswith(b'"') and row.count(b'"') < 2 * (1 + row.count(separator.encode()))
    header = Header(head[separator], separator, line, source, is_quoted)
    for i, cells in rows.items():
        if i < (line or 0) and len(cells) > 1 and i not in titles:
            source.leave_out(EMPTY, i, cells)
    return Sorter(source, header, titles), data[start:], first


def _lines(data: bytes, starts: list[int], separator: str) -> tuple[dict[int, Row], list[int]]:
    """The cells by their first line, and the lines with a stray quote, which are one cell."""
    rows, strays, line = {}, [], 1
    while line < len(starts):
        if not (found := split(data, starts[line - 1], separator)):
            found = [data[starts[line - 1] : starts[line] - 1].decode()], 1
            strays.append(line)
        rows[line] = found[0]
        line += found[1]
    return rows, strays
