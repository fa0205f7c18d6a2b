"""The comparisons of `where`. They evaluate no code."""

import operator
import re
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from n4m._shared.binding import N4mError

from .batch import Batch
from .options import Reading
from .spelling import is_number
from .text import Mask, folded, label_of, mask_of

_MISSING = ("", ".", "NA")
_BOOLEANS = ("true", "false")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISON = re.compile(
    r"""\s*(?:`(?P<ticked>.+?)`|(?P<column>[^=<>!]*[^=<>!\s]))\s*(?P<operator>[=!<>]=|[=<>])\s*
        (?: (?P<quote>["'])(?P<text>(?:(?!(?P=quote)).)*)(?P=quote)
          | (?!.*\s(?:and|or)\s)(?P<word>[^=<>!&|()"',;*\s][^=<>!&|()"',;*]*?) )\s*""",
    re.VERBOSE | re.IGNORECASE,
)
# 007 is a label, and so is an integer that a double could not tell from its neighbours.
_NUMBER = re.compile(r"[+-]?(?!0\d|\d{16,}$)(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


class Condition(NamedTuple):
    column: str
    operator: str
    value: float | str | None  # None stands for missing
    option: str  # as the user gave it

    @classmethod
    def parse(cls, text: str, reading: Reading) -> "Condition":
        option = f"--where {text!r}" if reading.in_shell else f"where={text!r}"
        if not (match := _COMPARISON.fullmatch(text)):
            raise N4mError(
                f"{option} is not a simple comparison such as 'TYPE==1', 'TIME>0.5' or "
                "\"DV!='<LOQ'\"; give several to combine them"
            )
        value: float | str | None = match["text"]
        if word := match["word"]:
            value = float(word) if _NUMBER.fullmatch(word) else word
            value = None if word in _MISSING else value
        if match["operator"] in _ORDERINGS and not isinstance(value, float):
            raise N4mError(f"{option} needs a number after {match['operator']}")
        return cls(match["ticked"] or match["column"], match["operator"], value, option)

    def holds(self, batch: Batch) -> Mask:
        if isinstance(number := self.value, float):
            stored = batch.columns[self.column][0].stored
            if stored is not None and stored.type == pa.float32():
                number = pa.scalar(number, stored.type).as_py()  # whose 0.1 is not a double's
            if self.operator in _ORDERINGS:
                return np.asarray(_ORDERINGS[self.operator](batch.numbers(self.column), number))
            equal = self._equals_number(batch, number)
        elif self.value is None:
            labels = batch.labels(self.column, is_shown=False)
            equal = mask_of(pc.or_(labels.is_null(), pc.is_in(labels, pa.array(_MISSING))))
        else:
            value = label_of(str(self.value))
            spellings = [value]
            if folded(value) in _BOOLEANS:
                spellings += [value.upper(), value.lower(), value.title()]
            labels = batch.labels(self.column, is_shown=not value.isascii(), has_missing=False)
            equal = mask_of(pc.is_in(labels, pa.array(spellings)))
        return ~equal if self.operator == "!=" else equal

    def _equals_number(self, batch: Batch, value: float) -> Mask:
        """Text is unequal to any number, but a number that cannot be read is an error."""
        cells: Any = batch.columns[self.column][0]
        if cells.text is None and pa.types.is_integer(cells.stored.type):
            return np.asarray(np.asarray(cells.stored) == value)  # a long one is no fault here
        values, faults = batch.lenient(self.column)
        batch.refuse_unequal_copies(self.column)
        for row in np.flatnonzero(faults).tolist():
            if is_number(cell := cells.cell(row)) and not cell.isdigit():
                raise batch.fault(row, self.column)
        return np.asarray(values == value)
