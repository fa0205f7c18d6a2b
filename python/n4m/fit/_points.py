"""The neutral table of points, which every kind of problem is turned into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from n4m._shared.binding import Doubles, Groups

from ._details import Details
from ._settings import MappingKind
from ._sums import means

KINDS = tuple(MappingKind)

# For each curve, "y_obsip" has its predictions and "residuals_weighted" its -IWRES.
Evaluation: TypeAlias = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Curves:
    """An entry of each array for every mapping."""

    experiment: NDArray[Any]
    mapping: NDArray[Any]
    kind: NDArray[np.intp]  # places in KINDS

    @classmethod
    def of(
        cls, experiments: Sequence[Any], mappings: Sequence[Any], kinds: Sequence[MappingKind]
    ) -> "Curves":
        return cls(
            np.fromiter(experiments, object),
            np.fromiter(mappings, object),
            np.fromiter(map(KINDS.index, kinds), np.intp),
        )

    def __len__(self) -> int:
        return len(self.kind)

    def __getitem__(self, chosen: NDArray[Any]) -> "Curves":
        return Curves(self.experiment[chosen], self.mapping[chosen], self.kind[chosen])

    def are(self, kind: MappingKind) -> NDArray[np.bool_]:
        return np.equal(self.kind, KINDS.index(kind))

    def labels(self) -> dict[str, NDArray[Any]]:
        kinds = np.array([str(kind) for kind in KINDS], object)[self.kind]
        return {"experiment": self.experiment, "mapping": self.mapping, "kind": kinds}

    def describe(self, curve: int) -> str:
        return describe(self.experiment[curve], self.mapping[curve])

    def refuse(self, faulty: NDArray[Any], problem: str) -> None:
        """Names the first of these curves, if there is any."""
        for curve in faulty[:1]:
            raise ValueError(f"{self.describe(curve)} {problem}")


def describe(experiment: object, mapping: object) -> str:
    return f"mapping '{mapping}' of experiment '{experiment}'"


@dataclass(frozen=True)
class Measurements:
    """The points that have a measurement. Every curve has some."""

    curves: Curves
    curve: NDArray[np.int32]  # of each point
    x: NDArray[Any]
    dv: Doubles

    @property
    def by_curve(self) -> Groups:
        return Groups(self.curve, len(self.curves))

    def curve_means(self) -> Doubles:
        """For dividing by: NaN where the mean is 0."""
        values = means(self.dv, self.by_curve)
        return np.where(values == 0, np.nan, values)


def curve_of_each_point(sizes: Sequence[int]) -> NDArray[np.int32]:
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def places_in(curve: NDArray[Any]) -> Doubles:
    """The place of each point in its curve, from 0."""
    return np.asarray(pd.Series(curve).groupby(curve).cumcount(), np.float64)


def numbered(*columns: NDArray[Any]) -> NDArray[np.intp]:
    """Numbers the distinct rows of these columns from 0, as they first appear."""
    numbers = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        codes, labels = pd.factorize(column, use_na_sentinel=False)
        numbers, _ = pd.factorize(numbers * len(labels) + codes)
    return numbers


def rows_of_each(codes: NDArray[Any]) -> list[NDArray[np.intp]]:
    """For each code that occurs, from the lowest."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1) if len(order) else []


class Source(Protocol):
    """What `FitMetrics` needs of a problem."""

    @property
    def measurements(self) -> Measurements: ...

    @property
    def n_parameters(self) -> int | None: ...

    @property
    def details(self) -> Details: ...

    def evaluate(self, parameter_set: Any) -> Evaluation: ...


@dataclass(frozen=True)
class Points:
    measured: Measurements
    pred: Doubles
    ipred: Doubles
    ires: Doubles
    nres: Doubles
    iwres: Doubles

    @classmethod
    def of(cls, measured: Measurements, individual: Evaluation, population: Evaluation) -> "Points":
        def joined(evaluation: Evaluation, key: str) -> Doubles:
            values: Doubles = np.concatenate([[], *evaluation.get(key, ())], dtype=np.float64)
            if len(values) != len(measured.dv):
                raise ValueError(
                    f"evaluation has {len(values)} values of {key} for {len(measured.dv)} points; "
                    "it must come from residuals(..., complete_data=True) of this problem"
                )
            return values

        ipred = joined(individual, "y_obsip")
        with np.errstate(over="ignore"):
            ires = measured.dv - ipred
            nres = ires / measured.curve_means()[measured.curve]
        iwres = 0 - joined(individual, "residuals_weighted")  # not -x, which would show -0.0
        return cls(measured, joined(population, "y_obsip"), ipred, ires, nres, iwres)

    def values(self) -> dict[str, NDArray[Any]]:
        measured = self.measured
        with np.errstate(over="ignore", invalid="ignore"):
            res = measured.dv - self.pred
        values = {"x": measured.x, "DV": measured.dv, "PRED": self.pred, "IPRED": self.ipred}
        return values | {"RES": res, "IRES": self.ires, "NRES": self.nres, "IWRES": self.iwres}
