"""Reads the numbers of one file. Python's `float` does the rounding, correctly."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from .._core import Doubles
from .text import is_missing, quoted

_NAMES = {".": "point", ",": "comma"}
_OTHER = {".": ",", ",": "."}

# Fortran writes D for E, and no letter at all before an exponent of three digits.
_NUMBER = re.compile(
    r"(?P<whole>[+-]?(?:\d*|[1-9]\d{0,2}(?P<group>[.,' \u00a0\u202f\u2019])\d{3}(?:(?P=group)\d{3})*))"
    r"(?:(?P<mark>[.,])(?P<fraction>\d*))?"
    r"(?:[eEdD](?P<exponent>[+-]?\d+)|(?<=[.,\d]\d{4})(?P<bare>[+-]\d{3}))?",
    re.ASCII,
)
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_NOT_PLAIN = {mark: re.compile(rf"[^0-9eE+\- {mark}]") for mark in ("", ".", ",")}


class Typed(str):
    """The text of a cell that its file holds as a number, so no decimal mark is in question."""


def looks_like_number(cell: str) -> bool:
    return _match(cell.strip()) is not None


def _match(cell: str) -> re.Match[str] | None:
    match = _NUMBER.fullmatch(cell.replace("\u2212", "-"))
    if not match or not (match["whole"].lstrip("+-") or match["fraction"]):
        return None
    if match["bare"] and not match["mark"]:  # an identifier, such as 20240-101
        return None
    return None if match["group"] and match["group"] == match["mark"] else match


class NumberReader:
    """A file has one decimal mark, which its first telling number settles.

    1.234 and 1,234 tell nothing. With the mark that is `usual` for the kind of file they are
    decimals; with the other, some telling number must agree, or they could be read two ways.
    """

    def __init__(self, usual: str, declared: str | None) -> None:
        self._usual = usual
        self._declared = declared
        self._mark = declared
        self._witness = "--decimal"
        self._doubt: ValueError | None = None

    def read(self, cells: Sequence[str], place: Callable[[int], str]) -> Doubles:
        """NaN for a missing cell. `place(i)` says where cell i is."""
        mark = self._mark or ""
        if not _NOT_PLAIN[mark].search("".join(cells)):
            plain = (cell.replace(",", ".") for cell in cells) if mark == "," else cells
            try:
                values = np.fromiter(map(float, plain), np.float64, len(cells))
            except ValueError:
                pass  # the careful way names the cell
            else:
                if not (np.abs(values) >= 2.0**53).any():
                    return values
        values = np.empty(len(cells))
        for i, cell in enumerate(cells):
            values[i] = self._read_cell(cell, place, i)
        return values

    def finish(self) -> None:
        if self._doubt:
            raise self._doubt

    def _read_cell(self, raw: str, place: Callable[[int], str], i: int) -> float:
        if type(raw) is Typed:
            return float(raw)
        cell = raw.strip()
        if not (match := _match(cell)):
            if is_missing(cell):
                return math.nan
            raise ValueError(
                f"{place(i)}: {quoted(cell)} is not a number; correct it, leave the row out with "
                "--where, or empty the cell and use --omit-missing"
            )
        whole, mark, fraction = match["whole"], match["mark"], match["fraction"] or ""
        if match["group"]:
            whole = whole.replace(match["group"], "")
        if _EITHER_WAY.fullmatch(match[0]):
            if self._declared and mark != self._declared:
                return float(whole + fraction)
            self._note_untelling(mark, cell, place(i))
        elif (told := mark or _OTHER.get(match["group"])) and told != self._mark:
            self._note_telling(told, cell, place(i))
        exponent = match["exponent"] or match["bare"]
        value = float(f"{whole}.{fraction}0e{exponent or 0}")
        if not (mark or exponent) and 2**53 <= abs(value) < math.inf and value != int(whole):
            raise ValueError(f"{place(i)}: a double cannot hold the integer {quoted(cell)} exactly")
        return value

    def _note_untelling(self, mark: str, cell: str, place: str) -> None:
        if mark == self._mark:
            return
        doubt = ValueError(
            f"{place}: {quoted(cell)} is ambiguous: its {_NAMES[mark]} could be a decimal mark or a "
            "thousands separator; name the decimal mark with --decimal . or --decimal ,"
        )
        if self._mark:
            raise doubt
        if mark == self._usual:
            self._note_telling(mark, cell, place)
        self._doubt = self._doubt or (None if self._mark else doubt)

    def _note_telling(self, mark: str, cell: str, place: str) -> None:
        if self._mark and mark != self._mark:
            raise ValueError(
                f"{place}: {quoted(cell)} needs a decimal {_NAMES[mark]}, but {self._witness} has a "
                f"decimal {_NAMES[self._mark]}; a file must keep to one decimal mark"
            )
        if self._doubt and mark == self._usual:
            raise self._doubt
        self._mark, self._witness, self._doubt = mark, f"{quoted(cell)} ({place})", None
