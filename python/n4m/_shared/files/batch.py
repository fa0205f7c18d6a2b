"""Some rows of a file's table, whatever the format."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from n4m._shared.binding import Doubles, N4mError
from n4m._shared.input.convert import to_floats

from .account import Account
from .numbers import NumberReader
from .options import Reading, Wanted
from .spelling import is_number, is_word
from .text import Mask, Row, is_misdecoded, label_of, mask_of, matches, only, quoted, shown, trimmed


@dataclass
class Source:
    """One file while it is read. `prefix` names it in messages, where there are several."""

    reading: Reading
    wanted: Wanted
    account: Account
    prefix: str = ""
    unit: str = "line"
    separator: str = " "
    names: Sequence[str] = ()  # of the columns, once they are known
    is_nonmem: bool = False  # as its title says
    numbers: NumberReader = field(init=False)

    def __post_init__(self) -> None:
        self.numbers = NumberReader(self.reading)

    def remark(self, text: str) -> None:
        self.account.remarks.append(self.prefix + text)

    def finish(self) -> None:
        self.account.remarks += self.numbers.finish()

    def place(self, line: int, column: str | None = None) -> str:
        return f"{self.prefix}{self.unit} {line}" + (f", column {quoted(column)}" if column else "")

    def quote(self, line: int, cells: Sequence[str]) -> str:
        return f"{self.place(line)}: {quoted(self.separator.join(cells).strip())}"

    def leave_out(self, reason: str, line: int, cells: Row, count: int = 1) -> None:
        self.account.leave_out_line(reason, self.quote(line, cells), count)


@dataclass
class Cells:
    """A column: `text` as it was typed, `stored` values that have a type, or some of each."""

    text: pa.Array | None = None
    stored: pa.Array | None = None
    values: Doubles | None = None  # once they have been read
    faults: Mask | None = None

    @classmethod
    def of(cls, cells: Sequence[Any]) -> "Cells":
        """From Python's values. An integer too long for a double stays text, to be refused."""
        kinds = set(map(type, cells)) - {type(None)}
        if kinds == {float}:
            return cls(stored=pa.array(cells, pa.float64()))
        if kinds <= {str}:
            return cls(pa.array(cells, pa.string()).fill_null(""))
        are_exact = (type(x) is float or (type(x) is int and abs(x) < 2**53) for x in cells)
        numbers = [x if is_exact else None for x, is_exact in zip(cells, are_exact, strict=True)]
        return cls(pa.array(map(shown, cells), pa.string()), pa.array(numbers, pa.float64()))

    def __getitem__(self, rows: Any) -> "Cells":
        def part(whole: Any) -> Any:
            is_filtered = isinstance(whole, pa.Array) and not isinstance(rows, slice)
            return None if whole is None else whole.filter(rows) if is_filtered else whole[rows]

        return Cells(*map(part, (self.text, self.stored, self.values, self.faults)))

    def cell(self, row: int) -> str:
        column: Any = self.stored if self.text is None else self.text
        return shown(column[row].as_py()).strip()

    def is_empty(self) -> Mask:
        if self.text is None:
            return mask_of(pc.is_null(self.stored))
        return mask_of(pc.equal(trimmed(self.text.cast(pa.string())), ""))

    def coded_labels(self, name: str) -> tuple[pa.Array, pa.Array]:
        """The label of each distinct cell, and which of them each row has."""
        column: Any = self.stored if self.text is None else self.text
        if pa.types.is_nested(column.type):
            raise N4mError(f"column {quoted(name)} holds {column.type}, not one label in each row")
        coded = column.dictionary_encode()
        kind = coded.dictionary.type
        if is_text(coded) or pa.types.is_integer(kind) or pa.types.is_date32(kind):
            labels = trimmed(coded.dictionary.cast(pa.string()))
        else:
            labels = pa.array(map(shown, coded.dictionary.to_pylist()), pa.string())
        if (is_foreign := pc.invert(pc.string_is_ascii(labels))).true_count:
            tidy = pa.array(map(label_of, labels.filter(is_foreign).to_pylist()))
            labels = pc.replace_with_mask(labels, is_foreign, tidy)
        return labels, coded.indices


@dataclass(frozen=True)
class Batch:
    """`names` are those of the whole header, and `columns` has every column of each wanted name.

    Text and sheets may hold one table after another, and summaries. Their batches have the number
    of their `table`, the places of the `keys`, which hold numbers, the `first_cells` of the rows by
    their places, and the cells of each line.
    """

    source: Source
    names: Sequence[str]
    lines: NDArray[np.int64]  # of each row, from 1
    columns: dict[str, list[Cells]]
    table: int = 0
    keys: Mapping[str, int] = field(default_factory=dict)
    first_cells: Mapping[int, Cells] = field(default_factory=dict)
    cells_of: Callable[[int], Row] = lambda _: ()

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | Mask) -> "Batch":
        if not isinstance(rows, slice) and rows.all():
            return self
        columns = {name: [cells[rows] for cells in each] for name, each in self.columns.items()}
        first_cells = {j: cells[rows] for j, cells in self.first_cells.items()}
        return replace(self, lines=self.lines[rows], columns=columns, first_cells=first_cells)

    def place(self, row: int, name: str) -> str:
        return self.source.place(self.lines[row], name)

    def lenient(self, name: str, copy: int = 0) -> tuple[Doubles, Mask]:
        """The numbers of a column, NaN where there is none, and the cells at fault."""
        cells = self.columns[name][copy]
        if cells.values is None or cells.faults is None:
            cells.values, cells.faults = self._read(cells, name)
        return cells.values, cells.faults

    def numbers(self, name: str) -> Doubles:
        """NaN for a missing value."""
        values, faults = self.lenient(name)
        if faults.any():
            raise self.fault(int(faults.argmax()), name)
        self.refuse_unequal_copies(name)
        return values

    def labels(self, name: str, is_shown: bool = True, has_missing: bool = True) -> pa.Array:
        """Coded text, null for a missing label. What `is_shown` must have been decoded."""
        self.refuse_unequal_copies(name)
        cells = self.columns[name][0]
        labels, indices = cells.coded_labels(name)
        is_checked = is_shown and cells.text is not None
        if is_checked and (is_lost := matches(labels, r"[\x{fffd}\x00]")).any():
            for row in np.flatnonzero(is_lost[np.asarray(indices)])[:1].tolist():
                raise N4mError(
                    f"{self.place(row, name)}: {quoted(cells.cell(row))} cannot be decoded; "
                    + self.source.reading.encoding_hint
                )
        if has_missing:
            codes = ["", *["."] * (cells.text is not None), *self.source.reading.missing]
            labels = only(labels, ~mask_of(pc.is_in(labels, pa.array(codes))))
        if len((coded := labels.dictionary_encode()).dictionary) < len(labels):
            return coded.take(indices)
        return pa.DictionaryArray.from_arrays(indices.cast(pa.int32()), labels, safe=False)

    def fault(self, row: int, name: str) -> N4mError:
        cell, reading = self.columns[name][0].cell(row), self.source.reading
        line = [cell for cell in self.cells_of(self.lines[row]) if cell.strip()]
        problem = self.source.numbers.problem(cell)
        if cell.startswith("=") and self.source.unit == "row":
            problem = (
                f"the formula {quoted(cell)} has no value; recalculate and save the file in a "
                "spreadsheet program"
            )
        elif is_misdecoded(cell):
            problem += f"; {reading.encoding_hint}"
        elif cell.lower() in ("true", "false"):
            problem += "; write true and false as 1 and 0"
        elif re.fullmatch(r"\[.*,.*\]", cell):
            problem += "; give each of its values a row of its own"
        elif is_word(cell) and re.match(r"[^\w<>≤≥]*\d", cell):
            problem += "; write it without a unit, a % or currency sign, or brackets"
        elif not is_number(cell):
            code = reading.option("missing", cell if len(cell) <= 60 else "TEXT")
            problem += f"; correct it, or leave such rows out with {code} and {reading.omit_option}"
            if len(set(line)) == len(line) > 1 and all(map(is_word, line)):
                problem += (
                    "; if this line is the header of another table, save that as a file of its "
                    f"own, or start there with {reading.header_option(self.lines[row])}"
                )
        return N4mError(f"{self.place(row, name)}: {problem}")

    def _read(self, cells: Cells, name: str) -> tuple[Doubles, Mask]:
        text, stored, reader = cells.text, None, self.source.numbers
        if text is None and is_text(cells.stored):
            text = cells.stored
        elif cells.stored is not None:
            stored = self._floats(cells.stored, name)
            if text is None:
                return reader.without_codes(stored), np.zeros(len(self), bool)
            text = only(text, mask_of(cells.stored.is_null()))
        is_scored = name in self.source.wanted.scored or not self.source.wanted.scored
        text = pc.cast(text, pa.string())
        return reader.read(text, stored, lambda row: self.place(row, name), is_scored)

    def _floats(self, stored: pa.Array, name: str) -> Doubles:
        if pa.types.is_nested(stored.type) or pa.types.is_temporal(stored.type):
            raise N4mError(f"column {quoted(name)} holds {stored.type}, not one number in each row")
        try:
            return to_floats(stored, f"column {quoted(name)}").astype(np.float64, copy=False)
        except N4mError as error:
            if error.row is None:
                raise
            cell = quoted(shown(stored[error.row].as_py()))
            raise N4mError(f"{self.place(error.row, name)}: a double cannot hold {cell}") from None

    def _copies_differ(self, name: str, copy: int) -> Mask:
        first, other = self.columns[name][0], self.columns[name][copy]
        if first.text is not None and first.text.equals(other.text):
            return np.zeros(len(self), bool)
        a, b = (pc.take(*cells.coded_labels(name)) for cells in (first, other))
        differ = mask_of(pc.not_equal(a.fill_null(""), b.fill_null("")))
        if differ.any():
            differ &= self.lenient(name)[0] != self.lenient(name, copy)[0]
        return differ

    def refuse_unequal_copies(self, name: str) -> None:
        first, *others = self.columns[name]
        for copy, other in enumerate(others, 1):
            for row in np.flatnonzero(self._copies_differ(name, copy))[:1].tolist():
                raise N4mError(
                    f"{self.place(row, name)} is ambiguous: two columns have that name, with "
                    f"{quoted(first.cell(row))} and {quoted(other.cell(row))}; rename one"
                )


def is_text(column: Any) -> bool:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return kind in (pa.string(), pa.large_string(), pa.string_view())
