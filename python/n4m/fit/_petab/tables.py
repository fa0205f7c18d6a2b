"""A PEtab table, from a file or a frame."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from n4m._shared.binding import Doubles, N4mError
from n4m._shared.files.account import Account
from n4m._shared.files.options import Reading, Wanted
from n4m._shared.files.table import all_batches, frame_of

from .._table.columns import Table, find, find_any

Texts = NDArray[np.object_]

_GAPS = ("", "NA", "NaN", "nan")  # as R, MATLAB and NumPy write an empty cell


class PetabTable(Table):
    """`key` names a column that the table must have. Errors say which table is at fault.

    A list of paths is one table that was split over several files.
    """

    def __init__(self, source: Any, title: str, key: str, reading: Reading) -> None:
        self.title = title
        self.notes: list[str] = []
        if isinstance(source, str | os.PathLike | list):
            paths = source if isinstance(source, list) else [source]
            source = pd.concat([self._read(x, key, reading) for x in paths], ignore_index=True)
        super().__init__(source)
        self.key = self.texts(key)

    def _read(self, path: Any, key: str, reading: Reading) -> pd.DataFrame:
        # PEtab has decimal points. A row called total is no total, and a formula a/b no unit.
        reading = replace(reading, decimal=reading.decimal or ".", all_rows=True)
        wanted = Wanted((key,), also=lambda names: names, may_have_units=False)
        try:
            frame = frame_of(all_batches(path, reading, wanted, account := Account()))
        except N4mError as error:
            raise N4mError(f"the {self.title} table, {path}: {error}", error.status) from None
        self.notes += [f"{self.title} table: {note}" for note in account.notes()]
        return frame

    def has(self, name: Any) -> bool:
        return find_any(self.names, f"in the {self.title} table,", [name]) is not None

    def texts(self, name: str, default: str | None = None) -> Texts:
        """With a default, the column may be absent, and its cells empty."""
        if default is not None and not self.has(name):
            return np.full(len(self), default, object)
        codes, cells = pd.factorize(self.values(self._find(name)))
        gaps = ("",) if default is None else _GAPS
        spelt = (default if text in gaps else text for text in map(text_of, cells))
        texts = np.array([*spelt, default], object)[codes]
        self.refuse(pd.isna(texts), f"no {name}")
        return texts

    def floats(self, name: Any, required: bool = True) -> Doubles:
        """NaN where a cell is empty. Frames may spell a number, such as inf, as text."""
        if not (required or self.has(name)):
            return np.full(len(self), np.nan)
        found = self._find(name)
        if self.values(found).dtype.kind in "iuf":
            return self.numbers(found)
        texts = self.texts(name, "nan")
        codes, cells = pd.factorize(texts)
        numbers = np.array([number_of(cell) for cell in cells], object)[codes]
        self.refuse(np.equal(numbers, np.array(None)), f"a {name} that is no number", texts)
        return numbers.astype(np.float64)

    def choices(self, name: str, allowed: tuple[str, ...], default: str | None) -> Texts:
        texts = np.array([text.lower() for text in self.texts(name, default)], object)
        self.refuse(~np.isin(texts, allowed), f"a {name} other than {' or '.join(allowed)}", texts)
        return texts

    def places(self) -> dict[str, int]:
        """The row of each key."""
        self.refuse(pd.Index(self.key).duplicated(), "a repeated name", self.key)
        return {key: row for row, key in enumerate(self.key)}

    def refuse(self, faulty: NDArray[Any], problem: str, cells: Texts | None = None) -> None:
        for row in np.flatnonzero(faulty)[:1]:
            cell = "" if cells is None else f": {cells[row]!r}"
            raise ValueError(f"row {row + 1} of the {self.title} table has {problem}{cell}")

    def _find(self, name: Any) -> Any:
        return find(self.names, f"in the {self.title} table,", name)


def text_of(cell: object) -> str:
    """One table may hold 1 as a number where another has it as text."""
    return (
        str(cell).removesuffix(".0") if isinstance(cell, float | np.floating) else str(cell).strip()
    )


def number_of(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def overrides_of(cell: str) -> tuple[float | str, ...]:
    """The numbers and parameter names of a cell such as "scale;0.5"."""
    parts = [part.strip() for part in cell.split(";")] if cell else []
    return tuple(part if (number := number_of(part)) is None else number for part in parts)
