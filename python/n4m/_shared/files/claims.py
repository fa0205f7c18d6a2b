"""What a row's label claims, and whether the row's numbers hold that."""

import functools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from n4m._shared.binding import Doubles

from .spelling import WORDS
from .text import Row

_SUM_OR_MEAN = "({sum}|{mean}|overall)".format_map(WORDS["claims"])
_CLAIMS = {
    claim: f"{WORDS['beforeClaim']}({words}){WORDS['afterClaim']}"
    for claim, words in WORDS["claims"].items()
} | {"either": f"{_SUM_OR_MEAN}:? .+|.+ {_SUM_OR_MEAN}:?"}
# Of two labels in a row, as in "SD, Total", the one whose claim comes first here counts.
SUMMING, STATISTICS = ("sum", "mean", "either", "overall"), ("n", "min", "max", "sd", "other")
ANY_CLAIM = f"(?i)^({'|'.join(_CLAIMS.values())})$"

_SHARE_OF_SD = 0.02
FAILS, AGREES, PROVES = range(3)  # zeros, or the copy of one row, only agree

Sums: TypeAlias = Doubles  # how many numbers each scored column has, and below that their sum


def claim_of(label: str) -> str | None:
    return next((x for x, words in _CLAIMS.items() if re.fullmatch(words, label, re.I)), None)


class Tally:
    """All that is kept of the rows that are samples."""

    def __init__(self, n_columns: int) -> None:
        self.n_rows, self.sums = 0, np.zeros((2, n_columns))
        self.squares, self.n_nonzero = np.zeros((2, n_columns))
        self.low, self.high = np.full((2, n_columns), np.nan)

    def add(self, values: Doubles) -> None:
        """The first axis is that of the columns."""
        self.n_rows += values.shape[1]
        self.low = np.fmin(self.low, np.fmin.reduce(values, 1, initial=np.nan))
        self.high = np.fmax(self.high, np.fmax.reduce(values, 1, initial=np.nan))
        is_missing, n_missing = np.isnan(values), np.zeros(len(values))
        if is_missing.any():
            values, n_missing = np.where(is_missing, 0, values), is_missing.sum(1)
        self.sums += values.shape[1] - n_missing, values.sum(1)
        self.squares += np.einsum("ij,ij->i", values, values)
        self.n_nonzero += [np.count_nonzero(column) for column in values != 0]

    def sds(self, ddof: int = 1) -> list[float]:
        n, total = self.sums
        sds = np.sqrt((self.squares - total**2 / n) / (n - ddof))
        return list(np.where(np.isfinite(sds), sds, 0).tolist())


class Label(NamedTuple):
    column: int
    text: str
    claim: str  # "" once the label is known to be data

    @property
    def sums_up(self) -> bool:
        return self.claim in SUMMING

    @property
    def is_statistic(self) -> bool:
        return self.claim in STATISTICS


@dataclass(eq=False)
class Mark:
    """A row whose label makes a claim."""

    label: Label
    line: int
    cells: Row
    values: Doubles
    units: list[float]  # of the last digit that each value is printed with
    n_above: int  # unmarked rows
    above: Sums  # of those
    grade: int = FAILS

    @functools.cached_property
    def terms(self) -> Sums:
        """What it adds to the sums."""
        is_number = ~np.isnan(self.values)
        return np.array([is_number, np.where(is_number, self.values, 0)])

    @property
    def place(self) -> tuple[int, int]:
        """Rows that stand together, with their labels in one column, have the same."""
        return self.n_above, self.label.column

    @property
    def is_telling(self) -> bool:
        """Zeros prove nothing, and one number too little."""
        return sum(abs(x) > 0 for x in self.values.tolist()) >= min(2, len(self.values))

    def sums_up(self, rows: Sums, sds: list[float]) -> int:
        """Whether it is the sum or the mean of these rows, as it claims."""
        grade, n = FAILS, rows[0].tolist()
        if self.label.claim in ("sum", "overall", "either"):
            grade = self._equals(rows[1], sds, n)
        if self.label.claim in ("mean", "overall", "either"):
            grade = max(grade, self._equals(rows[1] / rows[0], sds))
        return min(grade, int(max(n)))

    def describes(self, rows: Tally) -> int:
        """Whether it is the statistic of these rows that it claims to be."""
        sds, claim = rows.sds(), self.label.claim
        if rows.n_rows < 2:
            return FAILS
        if claim == "sd":
            return max(self._equals(sds, sds), self._equals(rows.sds(ddof=0), sds))
        if claim == "n":
            return self._equals(rows.sums[0], [0] * len(sds))
        if claim in ("min", "max"):
            return self._equals(rows.low if claim == "min" else rows.high, sds)
        return FAILS

    def _equals(
        self, targets: Iterable[float], sds: list[float], n_terms: list[float] | None = None
    ) -> int:
        """To its printed digits, whose errors add up in a sum."""
        n_equal = 0
        for j, (value, target) in enumerate(zip(self.values.tolist(), targets, strict=True)):
            room = min(self.units[j], _SHARE_OF_SD * sds[j]) * math.sqrt(
                n_terms[j] if n_terms else 1
            )
            if abs(value - target) <= room + 1e-9 * abs(value):
                n_equal += 1
            elif not math.isnan(value):
                return FAILS
        if n_equal < min(2, len(sds)):
            return FAILS
        return PROVES if self.is_telling else AGREES
