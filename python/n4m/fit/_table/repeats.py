"""Finds a table that holds its observations several times over, which would all count as data."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._points import numbered

CHOICES = ("first", "last", "all")

Codes = NDArray[np.intp]


class Repeats(NamedTuple):
    what: str  # reads on from "the table"
    key: Codes  # shared by the rows that repeat each other
    turn: Codes  # rises from one copy to the next
    owner: Codes  # what has the turns: an observation, or a subject

    def kept(self, choice: Any) -> NDArray[np.bool_]:
        chosen = pd.Series(self.turn).groupby(self.owner).transform(choice)
        return np.asarray(self.turn == chosen)

    def question(self, columns: Mapping[Hashable, NDArray[Any]]) -> str:
        """Names the column with the fewest values that tells the copies apart, if there is one."""
        n_copies, ways = len(np.unique(numbered(self.key, self.turn))), ""
        for name, values in columns.items():
            if values.dtype.kind not in "iufb" and not all(isinstance(x, str) for x in values):
                continue
            is_small = len(pd.unique(values)) <= np.bincount(self.key).max()
            if is_small and numbered(self.key, values).max() + 1 >= n_copies:
                ways = f"choose rows by the column {name!r} with where, name it as experiment, or "
                break
        return (
            f"the table {self.what}; {ways}set repeats to first or last to keep one copy, or to "
            "all if each row is a measurement of its own"
        )


def find_repeats(subject: Codes, sample: Codes, dv: NDArray[Any]) -> Repeats | None:
    """`sample` numbers the distinct subjects, observables and times.

    Replicates and occasions repeat a time too, but with another value and within the subject's
    own rows. A few records entered twice are part of the data that were fitted.
    """
    n, measured = len(dv), ~np.isnan(dv) & (dv != 0)
    value = numbered(sample, dv)
    n_rows = np.bincount(sample[measured], minlength=n)
    n_values = np.bincount(sample[measured & ~pd.Index(value).duplicated()], minlength=n)
    are_copies = n_values[n_rows > 1] == 1
    if (n_rows - n_values).sum() >= max(2, n / 10) and are_copies.mean() >= 0.9:
        what = f"repeats its observations: its {n} rows hold {value.max() + 1} different ones"
        return Repeats(what, value, np.arange(n), value)

    stretch = np.cumsum(np.diff(subject, prepend=subject[:1]) != 0)
    comes_back = stretch != pd.Series(stretch).groupby(sample).transform("first")
    if comes_back.sum() >= max(2, n / 3):
        what = "goes through the same subjects and times again, as simulated subproblems do"
        return Repeats(what, sample, stretch, subject)
    return None
