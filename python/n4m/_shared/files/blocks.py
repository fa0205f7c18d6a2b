"""Whole lines of delimited text. Arrow splits the plain ones, and `split` the odd ones."""

import functools
import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from n4m._shared.binding import N4mError

from .batch import Cells, Source
from .lines import Sorter
from .numbers import EVERY_INTEGER_FITS
from .spelling import PLAIN_NUMBER, is_missing, is_number
from .text import Mask, Row, bytes_of, matches

_QUOTED = rb'"([^"]*+(?:""[^"]*+)*+)"'


def split(data: bytes, at: int, separator: str) -> tuple[Row, int] | None:
    """The cells that start at a byte, and how many lines they take. None for a stray quote.

    Python's `csv` would need a limit raised for the whole process.
    """
    line = data[at : data.index(b"\n", at)]
    if b'"' not in line:
        return _at_separators(line, separator), 1
    cells, end = [], at
    while match := _cell(separator).match(data, end):
        cells.append((match[2] if match[1] is None else match[1].replace(b'""', b'"')).decode())
        if (end := match.end()) and match[3] == b"\n":
            # A cell may hold line breaks, but ditto marks would swallow rows.
            rows = [_at_separators(x, separator) for x in data[at : end - 1].split(b"\n")]
            whole = [len(row) >= max(2, len(cells)) for row in rows]
            if whole[0] and any(
                whole[i] and any(map(is_number, rows[i])) for i in range(1, len(rows))
            ):
                break
            return cells, len(rows)
    return None


def _at_separators(line: bytes, separator: str) -> Row:
    if separator == " ":
        return [cell.decode() for cell in line.split()] or [""]
    return line.decode().split(separator)


@functools.cache
def _cell(separator: str) -> re.Pattern[bytes]:
    if separator == " ":
        return re.compile(rb'[ \t]*+(?:%s|(?!")(\S++))(?=\s)[ \t]*+(\n?)' % _QUOTED)
    sign = re.escape(separator.encode())
    return re.compile(rb'(?: *+%s *+|(?! *")([^%s\n]*+))([%s\n])' % (_QUOTED, sign, sign))


def stray_quote(line: int) -> N4mError:
    return N4mError(f"line {line} has a stray or unclosed quote; close it, or remove it")


class Block:
    """Tells the odd lines, which the `Sorter` looks at one by one, from the plain rows.

    Making one changes nothing else, so any thread may do it. `first` is set afterwards.
    """

    def __init__(self, data: bytes, sorter: Sorter, source: Source) -> None:
        self.data, self.first, self._sorter, self._source = data, 0, sorter, source
        header = sorter.header
        self._separator, mark = str(header.separator), source.numbers.mark
        self._fits, self._cells = self._split(mark if self._may_be_typed() else None)
        has_number, has_text, may_be_header = map(self._of_lines, self._read_keys(mark))
        # Where spaces separate, the words of a note may happen to fit, and one may be a number.
        may_be_note = has_text if self._separator == " " else has_text & ~has_number
        self.is_odd = ~self._fits | may_be_header | may_be_note
        if b"#" in data and header.has_comments:
            self.is_odd |= matches(self._lines, r'^[\s"]*#')
        # A title such as "TABLE NO. 2" may fit too, with its number in the one column that is read.
        if self._separator == " " and len(header.keys) < 2 and b"TABLE NO." in data:
            self.is_odd |= matches(self._lines, "TABLE")
        self._sort_lines_without_numbers(np.flatnonzero(~has_number))

    def _read_keys(self, mark: str | None) -> tuple[Mask, Mask, Mask]:
        """The rows with a number, those with text, and those that start as a header of years."""
        header = self._sorter.header
        names = [float(x.replace(",", ".")) for x in header.cells if PLAIN_NUMBER.fullmatch(x)]
        has_number, has_text, is_named = np.zeros((3, self._n_fitting), bool)
        for k, j in enumerate(header.keys.values()):
            cells = self._cells[j]
            values, faults = cells.values, cells.faults
            if values is None or faults is None:
                values, faults = self._source.numbers.parsed(pc.cast(cells.text, pa.string()), mark)
                cells.values, cells.faults = (values, faults) if mark else (None, None)
            has_number |= values == values
            has_text |= faults
            if names and not k:
                is_named = np.isin(values, names)
        return has_number, has_text, is_named

    def _sort_lines_without_numbers(self, rest: NDArray[np.intp]) -> None:
        self.is_blank, self.is_empty = np.zeros((2, len(self._fits)), bool)
        if not len(rest):
            return
        lines, sign = self._lines.take(rest), rf"\x{ord(self._separator):02x}"
        self.is_blank[rest] = is_blank = matches(lines, rf'^(\s|{sign}|"")*$')
        if is_blank.any():
            signs = "[^ \n]" if self._separator == "\t" else r"\S"
            self.is_empty[rest] = is_blank & matches(lines, signs)
        # Any that the sorter could take for a note.
        follows_blank = np.roll(self.is_blank, 1)[rest] | (rest == 0)
        words = {re.escape(title.split()[0][:20]) for title in self._sorter.titles}
        starts = [r"\*", r"[^0-9:]+:", *(words if len(words) < 100 else ["."])]
        may_be_note = matches(lines, rf'^(\s|{sign}|")*({"|".join(starts)})')
        self.is_odd[rest] |= may_be_note | follows_blank | (not self._sorter.header.keys)
        self.is_odd &= ~self.is_blank

    def row(self, i: int) -> tuple[Row, int]:
        if found := split(self.data, int(self._starts[i]), self._separator):
            return found
        raise stray_quote(self.first + i)

    def columns(self, is_plain: Mask, others: dict[int, Row]) -> dict[int, Cells]:
        rows = is_plain if self._n_fitting == len(is_plain) else is_plain[self._fits]
        if not others:
            return self._cells if rows.all() else {j: x[rows] for j, x in self._cells.items()}
        order = np.argsort(np.concatenate([np.flatnonzero(is_plain), list(others)]))
        columns = {}
        for j, cells in (self._split(None)[1] if self._is_typed else self._cells).items():
            theirs = pa.array([row[j] for row in others.values()], pa.string())
            ours = pc.cast(cells.text, pa.string()).filter(rows)
            columns[j] = Cells(pa.concat_arrays([ours, theirs]).take(order))
        return columns

    @functools.cached_property
    def _starts(self) -> NDArray[np.int32]:
        ends = np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n")) + 1
        return np.concatenate([[0], ends]).astype(np.int32)

    @functools.cached_property
    def _lines(self) -> pa.Array:
        buffers = map(pa.py_buffer, (self._starts, self.data))
        return pa.StringArray.from_buffers(len(self._starts) - 1, *buffers)

    def _of_lines(self, rows: Mask) -> Mask:
        if len(rows) == len(self._fits):
            return rows
        lines = np.zeros(len(self._fits), bool)
        lines[self._fits] = rows
        return lines

    def _may_be_typed(self) -> bool:
        """Whether Arrow is likely to read the scored cells by itself."""
        header = self._sorter.header
        rows = [row for row in list(header.sample.values())[:20] if len(row) == header.width]
        cells = (row[j] for row in rows for j in header.keys.values())
        return bool(self._source.wanted.scored) and all(
            PLAIN_NUMBER.fullmatch(cell) or is_missing(cell) for cell in cells
        )

    def _split(self, mark: str | None) -> tuple[Mask, dict[int, Cells]]:
        """The lines that have the table's width, and their cells. With a mark, Arrow may parse."""
        header, data, separator = self._sorter.header, self.data, self._separator
        extra = range(len(header.names), header.width)
        places, is_simple = sorted({*self._sorter.needed, *extra}) or [0], None
        # Arrow forgives stray quotes, so it gets only lines whose quotes are right.
        if b'"' in data:
            sign, some = rf"\x{ord(separator):02x}", "+" if separator == " " else "*"
            tab = r"\t" * (separator == " ")
            cell = rf'("([^"\n]|"")*"|[^"{sign}{tab}\n]{some})'
            is_simple = matches(self._lines, rf"^{cell}({sign}{cell})*\n$")
            data = data if is_simple.all() else bytes_of(self._lines.filter(is_simple)).tobytes()
        self._is_typed = False
        if separator == " " and is_simple is None:
            rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(self._lines))
            offsets = np.asarray(rows.offsets)
            fits = np.diff(offsets) == header.width
            cells = {j: Cells(rows.values.take(offsets[:-1][fits] + j)) for j in places}
        else:
            try:
                fits, cells = self._parse(data, places, mark)
            except pa.ArrowInvalid:  # a cell is no plain number, so all are taken as text
                fits, cells = self._parse(data, places, None)
        if is_simple is not None:
            is_simple[is_simple], fits = fits, is_simple
        for j in extra:  # cells beyond the last name must be empty
            is_empty = np.asarray(pc.binary_length(cells[j].text)) == 0
            fits[fits], cells = is_empty, {k: x[is_empty] for k, x in cells.items()}
        self._n_fitting = int(np.count_nonzero(fits))
        return fits, {j: x for j, x in cells.items() if j not in extra}

    def _parse(
        self, data: bytes, places: list[int], mark: str | None
    ) -> tuple[Mask, dict[int, Cells]]:
        header, wanted, numbers = self._sorter.header, self._source.wanted, self._source.numbers
        if not data:
            return np.zeros(0, bool), {j: Cells(pa.array([], pa.string())) for j in places}
        types = dict.fromkeys(places, pa.string())
        for name, js in header.places.items():
            if name in wanted.labels and len(js) == 1:
                types[js[0]] = pa.dictionary(pa.int32(), pa.string())
            elif mark and name in header.keys and len(js) == 1 and name not in wanted.grouped:
                types[js[0]] = pa.float64()
        misfits: list[int] = []

        def note_misfit(row: Any) -> str:
            misfits.append(row.number - 1)
            return "skip"

        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                use_threads=False,
                block_size=len(data) + 1,
                column_names=list(map(str, range(header.width))),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self._separator,
                ignore_empty_lines=False,
                invalid_row_handler=note_misfit,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types={str(j): kind for j, kind in types.items()},
                include_columns=list(map(str, places)),
                null_values=numbers.missing,
                decimal_point=mark or ".",
            ),
        )
        cells = {}
        for j, chunks in zip(places, table.columns, strict=True):
            column = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
            cells[j] = Cells(column)
            if types[j] == pa.float64():
                values = numbers.without_codes(np.asarray(column))
                high, low = np.fmax.reduce(values, initial=0), np.fmin.reduce(values, initial=0)
                if max(high, -low) >= EVERY_INTEGER_FITS:
                    raise pa.ArrowInvalid("only the text tells whether an integer is exact")
                cells[j] = Cells(None, column, values, np.zeros(len(values), bool))
        fits = np.ones(len(table) + len(misfits), bool)
        fits[misfits], self._is_typed = False, bool(mark)
        return fits, cells
