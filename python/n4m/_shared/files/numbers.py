"""Reads the numbers of one file, which has one decimal mark. Arrow rounds them, correctly."""

import contextlib
import math
import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from n4m._shared.binding import Doubles, N4mError

from .options import Reading
from .spelling import EITHER_WAY, WORDS, is_missing, mark_of, number_parts
from .text import Mask, bytes_of, mask_of, matches, only, quoted, trimmed

EVERY_INTEGER_FITS = 2.0**53
_NAMES = {".": "point", ",": "comma"}
_OTHER = {".": ",", ",": "."}


class NumberReader:
    """The first number that can have only one mark settles it; 1.234 and 1,234 settle nothing.

    Until then they are read as decimals, and `finish` refuses the file unless that mark is the one
    settled or, failing that, the `usual` one for the kind of file.
    """

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.usual: str | None = "."
        self.may_group, self.is_fortran = True, False
        self.mark, self._witness = reading.decimal, reading.option("decimal", reading.decimal or "")
        self._doubts: dict[str, str] = {}  # the first for each mark
        self.missing = [*WORDS["missing"], *map(str.lower, WORDS["missing"]), *reading.missing]
        self._missing_values = [
            float(code.replace(",", "."))
            for code in reading.missing
            if re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", code)
        ]

    def settle(self, cell: str, place: str) -> None:
        if not self.mark:
            self.mark, self._witness = mark_of(cell), f"{quoted(cell)} ({place})"

    def read(
        self, text: pa.Array, stored: Doubles | None, place: Callable[[int], str], is_scored: bool
    ) -> tuple[Doubles, Mask]:
        """The values, NaN where there is none, and the cells at fault. `stored` holds the values
        of the cells whose text is null."""
        either_way = np.zeros(len(text), bool)
        if not self.mark and (_holds(text, ".") or _holds(text, ",")):
            either_way = matches(text := trimmed(text), f"^{EITHER_WAY}$")
            others = text.filter(matches(text, "[.,]") & ~either_way).unique()
            if cell := next(filter(mark_of, map(pa.StringScalar.as_py, others)), None):
                self.settle(cell, place(text.index(cell).as_py()))
            for mark in () if self.mark else _NAMES:
                for row in np.flatnonzero(either_way & matches(text, f"[{mark}]"))[:1]:
                    self._doubts.setdefault(mark, f"{place(row)}: {quoted(text[row].as_py())}")
        values, faults = self.parsed(text, self.mark)
        if stored is not None:
            values = self.without_codes(np.where(np.isnan(stored), values, stored))
        if not self.mark and is_scored and self.may_group and self.usual:
            sizes = np.abs(values[~either_way])
            if ((sizes > 0) & (sizes < 1000)).any():  # beside 987, 1.020 may well count thousands
                self.usual = None
        return values, faults

    def parsed(self, text: pa.Array, mark: str | None) -> tuple[Doubles, Mask]:
        """Arrow reads the usual numbers, and `_value` the rest. Any thread may call this."""
        text = trimmed(text)
        if pc.min(pc.binary_length(text)).as_py() in range(4 * max(map(len, self.missing))):
            text = only(text, ~mask_of(pc.is_in(text, pa.array(self.missing))))
        is_usual, values = _usual_numbers(text, mark)
        faults = np.zeros(len(text), bool)
        if (rest := ~is_usual).any():
            values = values.copy()
            cells = text.filter(rest).dictionary_encode()
            results = [self._value(cell, mark) for cell in cells.dictionary.to_pylist()]
            codes = np.asarray(cells.indices)
            faults[rest] = np.array([isinstance(x, str) for x in results], bool)[codes]
            values[rest] = np.array([math.nan if isinstance(x, str) else x for x in results])[codes]
        return self.without_codes(values), faults

    def without_codes(self, values: Doubles) -> Doubles:
        if not self._missing_values:
            return values
        return np.where(np.isin(values, self._missing_values), np.nan, values)

    def finish(self) -> list[str]:
        """A note, if the mark was only the usual one."""
        point, comma = options = [self._reading.option("decimal", mark) for mark in _NAMES]
        for mark, cell in self._doubts.items():
            if mark != (self.mark or self.usual):
                raise N4mError(
                    f"{cell} is ambiguous: its {_NAMES[mark]} could be a decimal mark or a "
                    f"thousands separator; name the decimal mark with {point} or {comma}"
                )
        return [
            f"{cell} and its like are read as decimals; if the {_NAMES[mark]} separates "
            f"thousands, use {options[mark == '.']}"
            for mark, cell in self._doubts.items()
            if self.may_group and not self.mark
        ]

    def problem(self, cell: str) -> str:
        """Of a cell at fault."""
        return str(self._value(cell, self.mark))

    def _value(self, cell: str, settled: str | None) -> float | str:
        """Or what is wrong with the cell."""
        if not (parts := number_parts(cell)):
            if re.fullmatch(r"[+-]?(inf(inity)?|nan)", cell, re.IGNORECASE):
                return float(cell)
            return math.nan if is_missing(cell) else f"{quoted(cell)} is not a number"
        whole, mark, fraction = parts["whole"], parts["mark"], parts["fraction"] or ""
        whole = whole.replace(parts["group"] or " ", "")
        if parts["bare"] and not self.is_fortran:
            return f"{quoted(cell)} is not a number; if it ends in an exponent, write E before that"
        if settled and (told := mark_of(cell)) and told != settled:
            return (
                f"{quoted(cell)} needs a decimal {_NAMES[told]}, but {self._witness} has the "
                "other mark; a file must keep to one"
            )
        if mark and settled and mark != settled:
            return float(whole + fraction)
        exponent = parts["exponent"] or parts["bare"]
        value = float(f"{whole}.{fraction}0e{exponent or 0}")
        is_large = EVERY_INTEGER_FITS <= abs(value) < math.inf and not (mark or exponent)
        if is_large and f"{abs(value):.0f}" != whole.lstrip("+-0"):
            return f"a double cannot hold the integer {quoted(cell)} exactly"
        return value


def _usual_numbers(text: pa.Array, mark: str | None) -> tuple[Mask, Doubles]:
    """The cells that Arrow can read, and their values. The pattern is slow, so it comes second."""
    if not (mark and _holds(text, _OTHER[mark])):
        is_usual = np.asarray(pc.less(text, ":").fill_null(True))  # no word, and no <LOQ
        with contextlib.suppress(pa.ArrowInvalid):
            values = _floats(only(text, is_usual), mark)
            if not (np.abs(values) >= EVERY_INTEGER_FITS).any():
                return is_usual, values
    groups = rf"|[1-9]\d{{0,2}}([{_OTHER[mark]}]\d{{3}}){{1,4}}" if mark else ""
    usual = rf"^[+-]?(\d{{1,15}}{groups})([{mark or '.,'}]\d*)?([eE][+-]?\d+)?$"
    is_usual = np.asarray(pc.match_substring_regex(text, usual).fill_null(True))
    plain = only(text, is_usual)
    return is_usual, _floats(pc.replace_substring(plain, _OTHER[mark], "") if mark else plain, mark)


def _floats(text: pa.Array, mark: str | None) -> Doubles:
    if mark != "." and _holds(text, ","):
        text = pc.replace_substring(text, ",", ".")
    return np.asarray(text.cast(pa.float64()))


def _holds(text: pa.Array, mark: str) -> bool:
    """May be true because of a cell that is null."""
    return bool((bytes_of(text) == ord(mark)).any())
