"""Finds the header among the first lines, and tells whether a line's cells stand under it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from n4m._shared.binding import N4mError

from .batch import Source
from .options import places_of
from .spelling import is_comment, is_missing, is_nonmem_title, is_number, is_word, mark_of
from .text import Row, counted, is_misdecoded, label_of

SEARCHED_LINES = 1000
SAMPLED_CELLS = 1500  # which tell the shape of a table, in at least `_LEAST_ROWS`
_LEAST_ROWS = 4
FIRST_CELLS = 20  # of a row, where a summary has its label
_SURE_OF_AN_AXIS = 8  # steps in one direction

Lines: TypeAlias = Mapping[int, Row]  # those that are not empty, by their numbers
Head: TypeAlias = Mapping[str | None, Lines]  # as each separator splits them; None for a sheet


class _Shape(NamedTuple):
    """Of the lines that hold numbers: their usual width, and the columns that mostly hold them."""

    sample: Lines
    width: int
    numeric: list[int]

    @classmethod
    def of(cls, lines: Iterable[tuple[int, Row]]) -> "_Shape":
        rows, counts, size = dict[int, Row](), dict[int, int](), 0
        for line, row in lines:
            is_title = is_nonmem_title(row)
            if (size > SAMPLED_CELLS and len(counts) >= _LEAST_ROWS) or (counts and is_title):
                break
            if not is_title:
                rows[line] = row
                if count := sum(map(is_number, row)):
                    counts[line], size = count, size + len(row)
        sample = {i: rows[i] for i in counts if not is_comment(rows[i])}
        sample = sample or {i: rows[i] for i in counts} or rows
        widths = [len(row) for i, row in sample.items() if counts.get(i, 0) > 1]
        [(width, _)] = Counter(widths or map(len, sample.values())).most_common(1) or [(0, 0)]
        body = [row for row in sample.values() if len(row) == width]
        numeric = [
            j
            for j, column in enumerate(zip(*body, strict=True))
            if (n := sum(map(is_number, column)))
            and 2 * n >= sum(not is_missing(x) for x in column)
        ]
        return cls(sample, width, numeric)

    def may_head(self, names: Row, separator: str | None) -> bool:
        return len(names) >= self.width - 1 and (separator != " " or len(names) <= self.width)


def find_header(head: Head, source: Source) -> tuple[str | None, int | None]:
    """The separator, and the line of the header if there is to be one."""
    reading, wanted = source.reading, source.wanted
    if not any(head.values()):
        raise N4mError("the file is empty")
    separator, line = _by_shape(head, reading.header)
    if reading.header is not True:
        if reading.header and line not in head[separator]:
            raise N4mError(f"{source.unit} {reading.header} holds no header")
        return separator, line
    names = uncommented(head[separator][line], separator) if line else ()
    if line and wanted.is_in(names_of(names)):
        return separator, line
    # A title may hold the names too, but seldom has the width of the rows.
    holding = [
        (not _Shape.of(_below(lines, i)).may_head(uncommented(row, each), each), i, order, each)
        for order, (each, lines) in enumerate(head.items() if wanted.required else ())
        for i, row in itertools.islice((x for x in lines.items() if _holds(x[1], each, source)), 9)
    ]
    if holding:
        return min(holding)[3], min(holding)[1]
    if any(map(is_misdecoded, names or next(iter(head[separator].values()), ()))):
        raise N4mError(f"the header is not found, and cannot be decoded; {reading.encoding_hint}")
    if line:
        raise wanted.not_in([name.strip() for name in names if name.strip()])
    raise N4mError(
        f"no header is found; name its {source.unit} with {reading.header_option('N')} or, if the "
        f"columns have no names, use {reading.option('header', False)}, and they are 1, 2 and so on"
    )


def _holds(row: Row, separator: str | None, source: Source) -> bool:
    required = source.wanted.required
    return len(row) >= min(2, len(required)) and source.wanted.is_in(uncommented(row, separator))


def _by_shape(head: Head, header: bool | int) -> tuple[str | None, int | None]:
    """With the first separator that gives a header, and about as many like rows as any other."""
    given = None if isinstance(header, bool) else header
    found = []
    for separator, lines in head.items():
        shape = _Shape.of(_below(lines, given or 0))
        line = _most_names(lines, shape, separator) if header is True else given
        if given and not shape.may_head(lines.get(given, ()), separator):
            line = None
        is_table = shape.width > 1 and (shape.numeric or separator != " ")
        n_like = sum(len(row) == shape.width for row in lines.values())
        found.append((n_like * bool(is_table), bool(shape.numeric), separator, line))
    most = max(n_like for n_like, *_ in found)
    likely = [x for x in found if 4 * x[0] >= 3 * most]
    ranked = [x for x in likely if x[1]] + likely + [x for x in found if x[1]]
    _, _, separator, line = next((x for x in ranked if x[3]), ranked[0])
    return separator, given or line


def _most_names(lines: Lines, shape: _Shape, separator: str | None) -> int | None:
    """The first line with the most names above the first row of numbers, or else that row."""
    numeric, end = shape.numeric[:FIRST_CELLS], max(lines, default=0) + 1
    fitting = ((i, row) for i, row in shape.sample.items() if numeric and len(row) == shape.width)
    body = (i for i, row in fitting if sum(is_number(row[j]) for j in numeric) >= len(numeric[:2]))
    first = next(body, end)
    ranks = {}
    for i, row in itertools.takewhile(lambda item: item[0] < first, lines.items()):
        names = uncommented(row, separator)
        count = len(set(filter(is_word, names)))
        count += count and not names[0].strip()
        is_enough = count >= min(2, shape.width) and not is_nonmem_title(row)
        if is_enough and shape.may_head(names, separator):
            ranks[i] = not is_comment(row), count
    if ranks or first not in lines:
        return max(ranks, key=ranks.__getitem__, default=None)
    row, second = lines[first], lines.get(next(body, end), ())
    has_name = any(is_word(row[j]) for j in shape.numeric) and not any(map(is_word, second[1:]))
    return first if has_name or (_is_axis(row) and not _is_axis(second)) else None


def _is_axis(row: Row) -> bool:
    """Columns may be named by years or wavelengths, or counted as pandas does beside its index."""
    cells = list(filter(is_number, row))
    if cells and all(re.fullmatch(r" *(19|20)\d\d *", cell) for cell in cells):
        return True
    if len(row) > 1 and list(row) == ["", *map(str, range(len(row) - 1))]:
        return True
    values = [float(x.replace(",", ".")) for x in cells if re.fullmatch(r" *\d+([.,]\d+)?", x)]
    steps = {(a < b) - (a > b) for a, b in itertools.pairwise(values)}
    return len(values) > _SURE_OF_AN_AXIS and steps in ({1}, {-1})


class Header:
    """`numeric` columns mostly hold numbers in the first rows. The `keys` are those that are scored
    or, failing those, the first numeric ones. Rows may all end in empty cells, up to `width`."""

    def __init__(
        self, lines: Lines, separator: str | None, line: int | None, source: Source, is_quoted: bool
    ) -> None:
        self.separator, self.line, self._source = separator, line, source
        self.sample, width, self.numeric = _Shape.of(_below(lines, line or 0))
        rows, wanted = list(self.sample.values()), source.wanted
        self.cells = uncommented(lines[line], separator) if line else []
        names = names_of(self.cells) or [str(j + 1) for j in range(width)]
        is_wider = bool(separator and rows) and all(len(row) == width > len(names) for row in rows)
        if is_wider and width == len(names) + 1 and self._has_row_names(names, is_quoted):
            names = names_of(["", *self.cells])
        self.names = source.names = names
        self.width = width if is_wider else len(names)
        self.places = wanted.places_in(names)
        self.keys = {name: self.places[name][0] for name in wanted.scored if name in self.places}
        if not wanted.scored:
            firsts = set(self.numeric[:FIRST_CELLS])
            self.keys = {name: js[0] for name, js in self.places.items() if js[0] in firsts}
        self.has_comments = not rows or not all(row[0].startswith("#") for row in rows)

        # A row may leave off columns without numbers, if another row shows that they exist.
        n_named = max((j + 1 for j, x in enumerate(self.cells) if x.strip()), default=len(names))
        self._least = n_named + (len(names) > len(self.cells) > 0)
        if any(len(row) >= self._least for row in rows):
            ends = (next((j for j in range(len(x))[::-1] if is_number(x[j])), 0) for x in rows)
            self._least = min(self._least, 1 + max(ends))
        self._tell_of_numbers()

    def _has_row_names(self, names: Row, is_quoted: bool) -> bool:
        """R writes a name before each row, but none for that column. It quotes them, or counts."""
        rows, scored = self.sample.values(), places_of(self._source.wanted.scored, names).values()
        firsts = [row[0].strip() for row in rows]
        counts = firsts in (list(map(str, range(i, i + len(rows)))) for i in (0, 1))
        if any(row[-1].strip() for row in rows):
            are_words = [0] in scored and all(map(is_word, firsts))
            # Beside commas, a count is as likely an id, and the odd cell a split or an unnamed one.
            is_named = is_quoted or (self.separator != "," and (counts or are_words))
            return is_named and len(set(firsts)) == len(firsts)
        if counts and scored and all(js[0] + 1 in self.numeric for js in scored):
            raise N4mError(
                f"the rows have one cell more than the header, and their last is empty; add "
                f"{self.separator!r} to the start of the header if their first cell is a row name, "
                "and otherwise to its end"
            )
        return False

    def _tell_of_numbers(self) -> None:
        source, numbers = self._source, self._source.numbers
        source.separator = self.separator or " "
        numbers.may_group = self.separator != "," and not source.is_nonmem
        numbers.is_fortran = source.is_nonmem or "DV" in self.names
        if self.separator is None:
            return
        for line, row in self.sample.items():
            for name, j in self.keys.items() if not numbers.mark and self.aligned(row) else ():
                numbers.settle("".join(row[j : j + 1]).strip(), source.place(line, name))
        if not numbers.mark:
            told = {mark_of(x) for row in self.sample.values() for x in row if self.aligned(row)}
            usual = "," if self.separator == ";" else "."
            numbers.usual = usual if usual in told or told <= {None} else None

    def aligned(self, row: Row) -> Row | None:
        """A cell for each name. A cell that is lost or split would move a number into place."""
        count, separator = len(self.names), self.separator
        if len(row) == count or separator is None:
            return row
        if len(row) > count and not "".join(row[count:]).strip():
            return row[:count] if len(row) == self.width or separator != "," else None
        if separator == " " and not self._source.reading.separator:
            return None
        words = [j for j in self.numeric if j < len(row) and is_word(row[j])]
        if len(row) < count:
            return None if words or len(row) < self._least else [*row, *[""] * (count - len(row))]
        # The words that are too many are the last cell's, unless they have moved a number.
        if separator != " " or any(map(is_number, row[min([*words, count - 1]) : count])):
            return None
        return [*row[: count - 1], " ".join(row[count - 1 :])]

    def misfit(self, row: Row) -> str:
        hint = "give every row all its cells, and quote any that holds the separator"
        option = self._source.reading.option
        if self.separator == " ":
            hint = (
                "write a missing value as NA, and quote text that has spaces; if only the closing "
                f"cells have spaces or are left off, use {option('separator', 'space')}"
            )
        if len(row) == 1:
            hint = (
                "if it is a note, start it with '# '; if a table with another separator starts "
                "here, save it as a file of its own"
            )
        elif self.line and all(len(x) < len(self.names) for x in self.sample.values()):
            line = self._source.reading.header_option("N")
            hint += f"; if line {self.line} is a title, name the header with {line}"
        elif len(row) == len(self.names) + 1:
            hint += "; if the first cell is a row name, give that column a name in the header"
        return f"has {counted(len(row), 'cell')}, but the header has {len(self.names)}; {hint}"


def uncommented(row: Row, separator: str | None) -> Row:
    """NumPy writes a header as a comment, and others put a word and a colon before it."""
    if separator == " " and row[0] == "#" and len(row) > 2:
        return row[1 + row[1].endswith(":") :]
    return [row[0].removeprefix("# "), *row[1:]]


def names_of(cells: Row) -> list[str]:
    return [label_of(cell).replace("\n", " ") or f"Column {j + 1}" for j, cell in enumerate(cells)]


def _below(lines: Lines, line: int) -> Sequence[tuple[int, Row]]:
    return [item for item in lines.items() if item[0] > line]
