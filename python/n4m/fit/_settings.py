"""How residuals are formed and weighted, and what a curve is used for."""

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

Choice = TypeVar("Choice", bound=enum.Enum)


class MappingKind(enum.StrEnum):
    """Only training data enters the cost. Excluded data has no metrics at all."""

    TRAINING = "training"
    VALIDATION = "validation"
    OUTLIER = "outlier"
    EXCLUDED = "excluded"


class ResidualType(enum.Enum):
    """NORMALIZED divides by the curve's mean; TO_BASELINE first subtracts its first value."""

    ABSOLUTE = enum.auto()
    NORMALIZED = enum.auto()
    ABSOLUTE_TO_BASELINE = enum.auto()
    NORMALIZED_TO_BASELINE = enum.auto()


class LossFunctionType(enum.Enum):
    """Of the squared residual z: z, 2 (sqrt(1 + z) - 1), ln(1 + z) or atan(z)."""

    LINEAR = enum.auto()
    SOFT_L1 = enum.auto()
    CAUCHY = enum.auto()
    ARCTAN = enum.auto()


class WeightingCurvesType(enum.Enum):
    """MAPPING multiplies by the curve's weight; POINTS divides by its number of points."""

    MAPPING = enum.auto()
    POINTS = enum.auto()


class WeightingPointsType(enum.Enum):
    """ERROR_WEIGHTING weights a point by |y / SD|, or by 2 in a curve without any SD.

    INVERSE_VARIANCE weights it by 1 / SD², so that least squares maximises the likelihood.
    """

    NO_WEIGHTING = enum.auto()
    ERROR_WEIGHTING = enum.auto()
    INVERSE_VARIANCE = enum.auto()


NORMALIZED = (ResidualType.NORMALIZED, ResidualType.NORMALIZED_TO_BASELINE)


def member(choices: type[Choice], value: object) -> Choice:
    """By name, in any letter case. Another library's enum of the same names will do."""
    name = value.name if isinstance(value, enum.Enum) else value
    if isinstance(name, str) and name.strip().upper() in choices.__members__:
        return choices[name.strip().upper()]
    raise ValueError(
        f"{value!r} is not a {choices.__name__}; use one of {', '.join(choices.__members__)}"
    )


@dataclass(frozen=True)
class FitSettings:
    """How residuals are formed and weighted. Each setting takes an enum member or its name.

    >>> FitSettings(residual="normalized").residual is ResidualType.NORMALIZED
    True
    """

    residual: ResidualType | str = ResidualType.ABSOLUTE
    loss_function: LossFunctionType | str = LossFunctionType.LINEAR
    weighting_curves: Iterable[WeightingCurvesType | str] = ()
    weighting_points: WeightingPointsType | str = WeightingPointsType.NO_WEIGHTING

    def __post_init__(self) -> None:
        curves = self.weighting_curves
        listed = [curves] if isinstance(curves, str | enum.Enum) else curves or ()
        for name, value in {
            "residual": member(ResidualType, self.residual),
            "loss_function": member(LossFunctionType, self.loss_function),
            "weighting_curves": tuple(member(WeightingCurvesType, each) for each in listed),
            "weighting_points": member(WeightingPointsType, self.weighting_points),
        }.items():
            object.__setattr__(self, name, value)
        is_inverse = self.weighting_points is WeightingPointsType.INVERSE_VARIANCE
        if is_inverse and self.residual in NORMALIZED:
            raise ValueError(
                "INVERSE_VARIANCE divides a residual by its SD, which normalizes it already; "
                "use an absolute residual"
            )


def checked_settings(settings: FitSettings | None) -> FitSettings:
    """Another library's settings would hold enums that equal none of ours."""
    if settings is None:
        return FitSettings()
    if not hasattr(settings, "loss_function"):
        raise TypeError(f"settings must be FitSettings, not {type(settings).__name__}")
    return FitSettings(
        settings.residual,
        settings.loss_function,
        settings.weighting_curves,
        settings.weighting_points,
    )
