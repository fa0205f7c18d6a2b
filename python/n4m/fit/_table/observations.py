"""The rows of a table that are observations, and the curves that they form."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from n4m._shared.binding import Doubles
from n4m._shared.files import observations

from .._functions import logger
from .._points import KINDS, Curves, describe, numbered, places_in
from .._settings import MappingKind, member
from .columns import SUBJECTS, USUAL, Table, as_labels, by_role, find_any, folded
from .repeats import find_repeats

UNNAMED = "data"

_NUMERIC = ("dv", "ipred", "pred", "sd", "weight", "iwres")
_LABELS = ("experiment", "mapping", "observable")
_TRAINING, _VALIDATION = map(KINDS.index, (MappingKind.TRAINING, MappingKind.VALIDATION))

Codes = NDArray[np.intp]


class Observations:
    """The columns of a table by their role, without its empty, dose and censored rows."""

    def __init__(
        self, table: Table, wanted: Mapping[str, Hashable], all_rows: bool, repeats: str | None
    ) -> None:
        self.names = names = by_role(table.names, wanted)
        found = {
            role: table.numbers(name, role) if role in _NUMERIC else table.values(name)
            for role, name in names.items()
        }
        scored = [names[role] for role in ("dv", "ipred", "pred") if role in names]
        reasons = {}
        if not all_rows:
            reasons = observations.left_out(table.names, table.flags, scored, names.get("censored"))
        for reason, rows in reasons.items():
            logger.warning("left out %d of %d rows %s", rows.sum(), len(table), reason)
        kept = ~np.logical_or.reduce([np.zeros(len(table), bool), *reasons.values()])
        if not found.keys() <= {"dv", "ipred", "pred"}:  # else it may be a missing baseline
            empty = kept & np.logical_and.reduce([pd.isna(column) for column in found.values()])
            reasons["as empty"], kept = empty, kept & ~empty
        self.left_out = {reason: int(rows.sum()) for reason, rows in reasons.items()}
        self.rows = np.flatnonzero(kept)
        if len(table) and not kept.any():
            counts = (f"{n} rows {reason}" for reason, n in self.left_out.items() if n)
            raise ValueError(f"there are no observations: left out {', and '.join(counts)}")
        self.found = {
            role: as_labels(column[kept]) if role in _LABELS else column[kept]
            for role, column in found.items()
        }
        held_out = observations.held_out(table.names, table.flags)
        self._held_out = np.zeros(len(self.rows), bool) if held_out is None else held_out[kept]
        if wanted.get("mapping") is USUAL and folded(names.get("mapping")).upper() in SUBJECTS[1:]:
            self._name_by_all_keys(table)
        if repeats != "all" and folded(names.get("mapping", "mapping")) != "mapping":
            self._settle_repeats(table, repeats)

    def _name_by_all_keys(self, table: Table) -> None:
        names = (find_any(table.names, "mapping", [x]) for x in SUBJECTS[:0:-1])
        keys = [as_labels(table.values(x)[self.rows]) for x in names if x is not None]
        if varying := [key for key in keys if numbered(key).any()]:
            labels = ["/".join(map(str, parts)) for parts in zip(*varying, strict=True)]
            self.found["mapping"] = np.array(labels, object) if varying[1:] else varying[0]

    def _settle_repeats(self, table: Table, choice: str | None) -> None:
        moment = self.found.get("x", self.found.get("pred"))  # copies share their PRED too
        if moment is None or not len(self.rows):
            return
        subject = numbered(self._labels("experiment"), self._labels("mapping"))
        sample = numbered(subject, self._labels("observable"), moment)
        if (repeats := find_repeats(subject, sample, self.found["dv"])) is None:
            return
        if choice is None:
            columns = table.columns(self.rows).items()
            raise ValueError(
                repeats.question({x: y for x, y in columns if x not in self.names.values()})
            )
        kept = repeats.kept(choice)
        self.left_out["as repeats"] = int((~kept).sum())
        self.rows, self._held_out = self.rows[kept], self._held_out[kept]
        self.found = {role: column[kept] for role, column in self.found.items()}

    def numbers(self, role: str, default: float = np.nan) -> Doubles:
        return self.found[role] if role in self.found else np.full(len(self.rows), default)

    def x(self, curve: Codes) -> NDArray[Any]:
        """Without a column, the place of each row in its curve."""
        return self.found["x"] if "x" in self.found else places_in(curve)

    def curves(self) -> tuple[Curves, Codes, Codes]:
        """The curves as they first appear, the curve of each row, and the first row of each."""
        experiment, mapping = self._labels("experiment"), self._labels("mapping")
        curve = numbered(experiment, mapping)
        by_observable = numbered(curve, self._labels("observable"))
        is_split = not np.array_equal(curve, by_observable)

        kind, curve = self._kinds(), by_observable
        for row in np.flatnonzero(kind != kind[_first_rows(curve)][curve])[:1]:
            raise ValueError(f"{describe(experiment[row], mapping[row])} is in two kinds")
        kind[self._held_out & (kind == _TRAINING)] = _VALIDATION
        first = _first_rows(curve := numbered(curve, kind))
        experiments = self._with_observable(first) if is_split else experiment[first]
        return Curves(experiments, mapping[first], kind[first]), curve, first

    def _labels(self, role: str) -> NDArray[Any]:
        return self.found[role] if role in self.found else np.full(len(self.rows), UNNAMED, object)

    def _with_observable(self, rows: Codes) -> NDArray[Any]:
        """Experiments such as "DVID 2", which tell the curves of one subject apart."""
        labels = [f"{self.names['observable']} {x}" for x in self.found["observable"][rows]]
        if "experiment" in self.found:
            labels = [
                f"{a}, {b}" for a, b in zip(self.found["experiment"][rows], labels, strict=True)
            ]
        return np.array(labels, object)

    def _kinds(self) -> Codes:
        if "kind" not in self.found:
            return np.full(len(self.rows), _TRAINING)
        codes, labels = pd.factorize(self.found["kind"], use_na_sentinel=False)
        places = np.empty(len(labels), np.intp)
        for code, label in enumerate(labels.tolist()):
            try:
                places[code] = KINDS.index(member(MappingKind, label))
            except ValueError as error:
                row = np.argmax(codes == code)
                curve = describe(self._labels("experiment")[row], self._labels("mapping")[row])
                raise ValueError(
                    f"{curve} has an unknown kind: {error}; if the column {self.names['kind']!r} "
                    "means something else, kind=None or --ignore kind sets it aside"
                ) from None
        return places[codes]


def _first_rows(curve: Codes) -> Codes:
    return np.flatnonzero(np.diff(np.maximum.accumulate(curve), prepend=-1))
