"""What a row's label claims, and whether its numbers hold that."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .spelling import WORDS
from .text import Row

_SUM_OR_MEAN = "({sum}|{mean}|overall)".format_map(WORDS["claims"])
_CLAIMS = {
    claim: f"{WORDS['beforeClaim']}({words}){WORDS['afterClaim']}"
    for claim, words in WORDS["claims"].items()
} | {"either": f"{_SUM_OR_MEAN}:? .+|.+ {_SUM_OR_MEAN}:?"}
ANY_CLAIM = f"(?i)^({'|'.join(_CLAIMS.values())})$"
LEADING = ("sum", "mean", "overall", "either")  # the other claims count only below one, or last

_SHARE_OF_SD = 0.02
FAILS, AGREES, PROVES = range(3)  # zeros, or the copy of one row, only agree

_Sums = Sequence[Sequence[float]]  # the sum and the count of each column's numbers


def claim_of(label: str) -> str | None:
    return next((x for x, words in _CLAIMS.items() if re.fullmatch(words, label, re.I)), None)


@dataclass
class Marked:
    """A row with a claim. `units` are those of its last digits, and `bases` what it may sum up."""

    line: int
    cells: Row
    values: list[float]
    units: list[float]
    bases: list[_Sums] = field(default_factory=list)
    n_above: int = 0  # ordinary rows

    def holds(self, claim: str, sums: _Sums, sds: Sequence[float]) -> int:
        totals, counts = sums
        means = [total / n if n else math.nan for total, n in zip(totals, counts, strict=True)]
        is_sum = claim != "mean" and self.equals(totals, sds, counts)
        grade = max(is_sum, claim != "sum" and self.equals(means, sds))
        return min(grade, int(max(counts)))

    def equals(self, targets: Sequence[float], sds: Sequence[float], counts: Any = None) -> int:
        columns = [j for j, value in enumerate(self.values) if not math.isnan(value)]
        for j in columns:
            room = min(self.units[j], _SHARE_OF_SD * sds[j]) * math.sqrt(counts[j] if counts else 1)
            if not abs(self.values[j] - targets[j]) <= room + 1e-9 * abs(self.values[j]):
                return FAILS
        if len(columns) < min(2, len(self.values)):
            return FAILS
        return PROVES if any(self.values[j] for j in columns) else AGREES


@dataclass
class Label:
    """Rows with one label in one column. Three that differ and hold nothing make them samples."""

    claim: str
    column: int
    rows: list[Marked] = field(default_factory=list)
    misses: set[str] = field(default_factory=set)
    has_fallen: bool = False
