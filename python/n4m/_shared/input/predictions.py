"""Predictions that are intervals or distributions, and the arguments that they come to."""

import numbers
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from n4m._shared.binding import SHAPE_MISMATCH, N4mError, whole_number


@dataclass(frozen=True, eq=False)
class Bounds:
    """A prediction interval: two arrays or, for a table, the names of two columns.

    >>> from n4m.stats import score
    >>> dict(score([1, 5], Bounds([0, 2], [2, 4])))
    {'coverage': 0.5, 'width': 2.0}
    """

    lower: Any
    upper: Any


@dataclass(frozen=True, eq=False)
class Quantiles:
    """A forecast as quantiles: a dict from each level to an array, or to the name of a column.

    For a long table, with a row for each quantile, `values` names the column of the values and
    `level` that of the levels. `forecast` names the columns that tell the forecasts apart.

    >>> from n4m.stats import score
    >>> score([3], Quantiles({0.25: [1], 0.5: [2], 0.75: [5]})).wis
    1.0
    """

    values: Any
    _: KW_ONLY
    level: Hashable = None
    forecast: Any = None


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A forecast as members: an array that has them along its last axis, or a list of column names.

    `axis`, or for xarray `dim`, names another axis; a list with an array for each member needs
    `axis=0`. For a long table, with a row for each member, `members` names the column of the values
    and `member` the one that numbers them. `forecast` names the columns that tell the forecasts
    apart.

    >>> from n4m.stats import score
    >>> score([3], Ensemble([[1, 5]])).crps
    1.0
    """

    members: Any
    _: KW_ONLY
    axis: int = -1
    dim: Hashable = None
    member: Hashable = None
    forecast: Any = None


class Part(str):
    """The name of an argument that is a prediction, or a part of one."""

    __slots__ = ("along", "level", "role", "side")
    role: str  # "y_pred", "y_upper", "quantile" or "members"
    side: int  # which of the call's predictions it belongs to
    level: float  # of a quantile
    along: tuple[int, Hashable]  # of members: their axis, or their dimension

    @classmethod
    def of(cls, name: str, role: str, side: int, level: float = 0) -> Self:
        part = cls(name)
        part.role, part.side, part.level = role, side, level
        return part


def role_of(name: str) -> str:
    return name.role if isinstance(name, Part) else name


def levels_of(quantiles: Quantiles) -> list[float]:
    """C checks that they lie between 0 and 1, and differ."""
    given = quantiles.values
    if not (isinstance(given, Mapping) and given):
        raise N4mError(
            "Quantiles takes a dict such as {0.1: low, 0.9: high}; for a long table, also give "
            "level and forecast"
        )
    for level in given:
        if not isinstance(level, numbers.Real):
            raise N4mError(f"Quantiles has the level {level!r}; it must be a number such as 0.9")
    return list(map(as_level, given))


def as_level(x: Any) -> float:
    """A float32 counts as it is written: its 0.05 is not the double that a metric asks for."""
    return float(str(x) if isinstance(x, np.floating) else x)


def parts_of(name: str, prediction: Any, side: int) -> dict[str, Any]:
    if isinstance(prediction, Quantiles | Ensemble) and prediction.forecast is not None:
        raise N4mError("forecast names columns of a long table, which score_frame takes")
    if isinstance(prediction, Bounds):
        of = "" if name == "y_pred" else f"{name}."
        return {
            Part.of(f"{of}lower", "y_pred", side): prediction.lower,
            Part.of(f"{of}upper", "y_upper", side): prediction.upper,
        }
    if isinstance(prediction, Quantiles):
        every = zip(levels_of(prediction), prediction.values.values(), strict=True)
        return {Part.of(f"{name}[{q!r}]", "quantile", side, q): x for q, x in every}
    if isinstance(prediction, Ensemble):
        part = Part.of(name, "members", side)
        part.along = prediction.axis, prediction.dim
        return {part: prediction.members}
    return {Part.of(name, "y_pred", side): prediction}


def axis_of_members(part: Part, ndim: int, dims: Sequence[Hashable]) -> int:
    """`dims` names the axes of an array of xarray."""
    axis, dim = part.along
    if dim is not None and dim not in dims:
        raise N4mError(f"the members have no dimension {dim!r}; for other arrays, give their axis")
    if not -ndim <= whole_number(axis, "axis") < ndim:
        raise N4mError(f"the members have no axis {axis}", SHAPE_MISMATCH)
    return axis % ndim if dim is None else dims.index(dim)
