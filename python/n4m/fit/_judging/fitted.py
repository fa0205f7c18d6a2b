"""The points of a fit with all that is known about them: columns by name, groups and scores."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, Protocol

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from n4m._shared.binding import Doubles, Fields, Groups, has_trait, lib
from n4m._shared.input.labelling import Labelling

from .._details import Details
from .._noise import from_scale
from .._points import KINDS, Points, numbered, rows_of_each
from .._settings import LossFunctionType, MappingKind, member
from .._sums import compare
from .._table.columns import find, folded, is_subject

FOLDS = {f"within_fold({fold})": fold for fold in (1.25, 2, 3)}
USUAL_METRICS = ("rmse", "r2", "afe", "gmfe", *FOLDS)

# Columns that only a program for mixed-effects models writes, and those of its data sets.
_OF_POPULATIONS = re.compile(r"[ce]?wresi?|pcwres|npde?|eta?\d+|popwres|poppred.*|ind(iv)?pred.*")
_OF_SUBJECTS = {"evid", "mdv", "amt", "ivar"}
_PERCENTAGES = ("mpe", "rmspe", "mdpe", "mdape", "within_percent")
_WIDEST_RATIO = 1e300  # beyond it, a ratio could become 0 or infinite, and so not be counted


class Fitted(NamedTuple):
    points: Points
    details: Details
    k: int | None
    parameter_set: Any
    population_parameter_set: Any
    between: Callable[[Any, int, Doubles], Doubles] | None = None  # simulates a curve at other x

    @property
    def _fitted(self) -> "Fitted":
        return self

    def name(self, role: str) -> str:
        """What the user calls DV, IPRED, x and so on."""
        is_value = role in ("DV", "PRED", "IPRED", "IWRES")
        return self.details.names.get(role.lower() if is_value else role, role)

    @property
    def predictions(self) -> list[str]:
        """PRED only where it says something that IPRED does not."""
        alike = np.array_equal(self.points.pred, self.points.ipred, equal_nan=True)
        return ["IPRED"] if alike else ["PRED", "IPRED"]

    @property
    def is_table(self) -> bool:
        return "dv" in self.details.names

    @property
    def is_mixed(self) -> bool:
        """Whether it is the table of a mixed-effects model, whose IPRED has seen each subject."""
        details = self.details
        if not self.is_table:
            return False
        columns = set(map(folded, details.columns))
        of_subjects = "iwres" in details.names or not columns.isdisjoint(_OF_SUBJECTS)
        return (
            details.is_of_nonmem
            or "PRED" in self.predictions
            or any(map(_OF_POPULATIONS.fullmatch, columns))
            or (of_subjects and is_subject(details.names.get("mapping")))
        )

    @property
    def is_evaluation(self) -> bool:
        """Whether nothing is known to have been fitted to these data."""
        details = self.details
        return "(Evaluation)" in details.method or not (self.k or details.method or details.ofv)

    def subjects(self) -> NDArray[np.int32]:
        """Numbers the points by their ID, or else by their curve, in an order of the labels."""
        if "mapping" in self.details.lacks:
            raise ValueError(
                "the table has no ID to tell its subjects apart; name that column as mapping, or "
                "take it from the data set with join"
            )
        if folded(self.name("PRED")).startswith("poppred"):  # Monolix writes subject#occasion
            labels = pd.Series(self.column("mapping"))
            if labels.dtype.kind == "O":
                subjects = labels.astype(str).str.replace(r"#\d+$", "", regex=True)
                return pd.factorize(subjects, sort=True, use_na_sentinel=False)[0].astype(np.int32)
        by_id = folded(self.name("mapping")) != "mapping"
        return self.grouped(["mapping"] if by_id else ["experiment", "mapping"])[0].codes

    @property
    def has_x(self) -> bool:
        """Whether x is a number that the user gave."""
        return "x" not in self.details.lacks and self.points.measured.x.dtype.kind in "iuf"

    @property
    def n_observables(self) -> int:
        return len(pd.unique(self.column("observable")))

    @property
    def is_unweighted(self) -> bool:
        details = self.details
        is_plain = details.loss is LossFunctionType.LINEAR and np.all(details.root_weights == 1)
        alike = np.array_equal(self.points.iwres, self.points.ires, equal_nan=True)
        return bool(is_plain or alike) and not details.is_standardized

    def of_kind(self, kind: MappingKind | str | None) -> NDArray[np.bool_]:
        """Marks the points of a kind, or all for None. There must be some."""
        measured = self.points.measured
        if kind is None:
            return np.ones(len(measured.dv), bool)
        kind = member(MappingKind, kind)
        if not measured.curves.are(kind).any():
            raise ValueError(f"there are no data points of kind '{kind}'")
        return measured.curves.are(kind)[measured.curve]

    def column(self, name: Hashable, role: str = "by") -> NDArray[Any]:
        """One of `datapoints_df`, of the table that the fit was read from, or "observable"."""
        measured, columns = self.points.measured, self.details.columns
        of_curves, of_points = measured.curves.labels(), self.points.values()
        found = find(dict.fromkeys([*of_curves, *of_points, "observable", *columns]), role, name)
        if found in of_curves:
            return of_curves[found][measured.curve]
        if found in of_points:
            return of_points[found]
        return columns[found] if found in columns else np.full(len(measured.dv), self.name("DV"))

    def grouped(self, by: list[Hashable], chosen: Any = slice(None)) -> tuple[Groups, pd.DataFrame]:
        """The group of each chosen point, and the keys of the groups, in their order."""
        keys = {str(i): self.column(name)[chosen] for i, name in enumerate(by or ["kind"])}
        frame = pd.DataFrame(keys)
        for key, name in zip(keys, by, strict=False):
            if name == "kind":
                frame[key] = pd.Categorical(frame[key], list(map(str, KINDS)))
        labelling = Labelling.of(
            [nw.from_native(frame[x], series_only=True) for x in keys], "by"
        ).in_order()
        labels = pd.concat([nw.maybe_reset_index(x).to_native() for x in labelling.keys], axis=1)
        return Groups(labelling.places(), len(labels)), labels.set_axis(by, axis=1)

    def rows_of_curves(self) -> list[tuple[Any, NDArray[np.intp]]]:
        """By (experiment, mapping), so that points held out stay with the rest of their curve."""
        experiment, mapping = self.column("experiment"), self.column("mapping")
        each = rows_of_each(numbered(experiment, mapping))
        return [((experiment[rows[0]], mapping[rows[0]]), rows) for rows in each]

    def scores(
        self,
        metrics: str,
        groups: Groups | None = None,
        chosen: Any = slice(None),
        predicted: Doubles | None = None,
    ) -> Fields:
        """DV against IPRED, or against `predicted`. Ratios are those of the values, not of logs."""
        y = self.points.measured.dv[chosen]
        f = (self.points.ipred if predicted is None else predicted)[chosen]
        fields = compare(y, f, metrics, groups, self.k)
        if self.details.dv_scale != "lin":
            of_values = compare(*self.as_ratios(y, f), metrics, groups, self.k)
            for name in (*filter(is_of_ratios, fields.names("estimate")), "n_ratio"):
                if name in fields:
                    fields[name] = of_values[name]
        return fields

    def as_ratios(self, y: Doubles, f: Doubles) -> tuple[Doubles, Doubles]:
        """For logarithms, a pair with the ratio of the values behind them, which may overflow."""
        with np.errstate(over="ignore"):
            ratios = from_scale(f - y, self.details.dv_scale).clip(1 / _WIDEST_RATIO, _WIDEST_RATIO)
        return np.ones(len(y)), np.where(np.isfinite(f), ratios, np.nan)


def is_of_ratios(metric: str) -> bool:
    return metric.partition("(")[0] in _PERCENTAGES or has_trait(metric, lib.N4M_STATS_OF_RATIOS)


class HasFit(Protocol):
    """A `FitMetrics`, or its `Fitted`."""

    @property
    def _fitted(self) -> Fitted: ...


def listed(names: Any, *first: Hashable) -> list[Hashable]:
    """None, a name or several, as a list without repeats."""
    several = isinstance(names, Iterable) and not isinstance(names, str)
    return list(dict.fromkeys([*first, *(names if several else [] if names is None else [names])]))
