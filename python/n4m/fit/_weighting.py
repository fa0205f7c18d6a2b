"""From measured curves and predictions to weighted residuals, for all curves at once."""

import numpy as np
from numpy.typing import NDArray

from n4m._shared.binding import Doubles

from ._details import Details
from ._noise import Noise
from ._points import Curves, Measurements
from ._settings import (
    NORMALIZED,
    FitSettings,
    LossFunctionType,
    MappingKind,
    ResidualType,
    WeightingCurvesType,
    WeightingPointsType,
)

_TO_BASELINE = (ResidualType.ABSOLUTE_TO_BASELINE, ResidualType.NORMALIZED_TO_BASELINE)
_WEIGHT_WITHOUT_SD = 2.0  # |y / SD| for a coefficient of variation of 50%


class Weighting:
    """Checks the data, and settles all that does not depend on a prediction.

    `weight` has an entry for each curve. `curve`, `x`, `y` and `sd` have one for each row, where a
    row without a measurement has a `y` of NaN.
    """

    _settings: FitSettings | None = None

    def __init__(
        self,
        settings: FitSettings,
        curves: Curves,
        weight: Doubles,
        curve: NDArray[np.int32],
        x: NDArray[np.generic],
        y: Doubles,
        sd: Doubles,
    ) -> None:
        if not len(curves):
            raise ValueError(
                "there are no data points: every mapping is excluded, or none is measured"
            )
        self._settings, self._loss = settings, settings.loss_function
        self._measured = ~np.isnan(y)
        sizes = np.bincount(curve[self._measured], minlength=len(curves))
        curves.refuse(curve[np.isinf(y)], "has an infinite measurement")
        curves.refuse(curve[sd < 0], "has a negative SD")
        curves.refuse(
            np.flatnonzero(~np.isfinite(weight) | (weight < 0)),
            "has a weight that is negative, NaN or infinite",
        )
        curves.refuse(np.flatnonzero(sizes == 0), "has no measurements; remove or exclude it")

        self._baseline_row = None
        if settings.residual in _TO_BASELINE:
            first_rows = np.full(len(curves), len(curve))
            np.minimum.at(first_rows, curve, np.arange(len(curve)))
            curves.refuse(
                np.flatnonzero(np.isnan(y[first_rows])),
                "has no baseline: its first row lacks a measurement",
            )
            self._baseline_row = first_rows[curve]
        kept = curve[self._measured]
        self.measurements = Measurements(curves, kept, x[self._measured], self.aligned(y))
        curves.refuse(
            kept[np.isinf(self.measurements.dv)], "is infinite once its baseline is subtracted"
        )

        self._divisor = np.ones(len(kept))
        if settings.residual in NORMALIZED:
            means = self.measurements.curve_means()
            curves.refuse(
                np.flatnonzero(np.isnan(means) & curves.are(MappingKind.TRAINING)),
                "has a mean of zero, so its residuals cannot be normalized; use absolute ones",
            )
            self._divisor = means[kept]

        of_curve = np.ones(len(curves))
        if WeightingCurvesType.MAPPING in settings.weighting_curves:
            of_curve *= weight
        if WeightingCurvesType.POINTS in settings.weighting_curves:
            of_curve /= sizes
        self._root_weight = np.sqrt(of_curve)[kept]
        if settings.weighting_points is WeightingPointsType.ERROR_WEIGHTING:
            self._root_weight *= self._root_error_weights(self._filled(curve, sd))
        elif settings.weighting_points is WeightingPointsType.INVERSE_VARIANCE:
            self._divisor = self._filled(curve, sd)
            curves.refuse(
                kept[~((self._divisor > 0) & (self._divisor < np.inf))],
                "has no positive, finite SD, which INVERSE_VARIANCE needs",
            )

    def _filled(self, curve: NDArray[np.int32], sd: Doubles) -> Doubles:
        """The SD of each point, or the largest of its curve."""
        largest = np.zeros(len(self.measurements.curves))
        np.fmax.at(largest, curve, sd)
        return np.where(sd > 0, sd, largest[curve])[self._measured]

    def _root_error_weights(self, filled: Doubles) -> Doubles:
        with np.errstate(all="ignore"):  # roots first, so that the quotient stays in range
            roots = np.sqrt(np.abs(self.measurements.dv)) / np.sqrt(filled)
        return np.where(filled > 0, roots, np.sqrt(_WEIGHT_WITHOUT_SD))

    @property
    def measured(self) -> NDArray[np.bool_]:
        """Marks the rows that are points."""
        return self._measured

    @property
    def has_baseline(self) -> bool:
        return self._baseline_row is not None

    @property
    def root_weights(self) -> Doubles:
        with np.errstate(all="ignore"):
            return self._root_weight / self._divisor

    def rescale(self, divisor: Doubles, factor: Doubles) -> None:
        """Weights each point by these, whatever the settings say."""
        self._divisor, self._root_weight = divisor, factor

    def details(self, sd: Doubles, dv_scale: str = "lin") -> Details:
        """`sd` has an entry for each point. It is not that of a change from the baseline."""
        has_noise = self._baseline_row is None and not np.isnan(sd).all()
        is_inverse = self._settings == FitSettings(weighting_points="INVERSE_VARIANCE")
        return Details(
            is_standardized=is_inverse,
            dv_scale=dv_scale,
            noise=Noise(sd, dv_scale) if has_noise else None,
            settings=self._settings,
            root_weights=self.root_weights,
            loss=self._loss,
            left_out={"without a measurement": int((~self._measured).sum())},
        )

    def aligned(self, of_rows: Doubles) -> Doubles:
        """Values for the rows, as values for the points: less their baseline, where measured."""
        if self._baseline_row is not None:
            with np.errstate(all="ignore"):
                of_rows = of_rows - of_rows[self._baseline_row]
        return of_rows[self._measured]

    def residuals(self, predicted: Doubles) -> Doubles:
        """Prediction - data at the points, weighted and through the loss."""
        with np.errstate(all="ignore"):
            u = (predicted - self.measurements.dv) / self._divisor * self._root_weight
            # No loss may make a failed simulation look finite.
            return np.where(np.isfinite(predicted), _through_loss(self._loss, u), u)


def _through_loss(loss: object, u: Doubles) -> Doubles:
    """sign(u) sqrt(rho(u^2)), in forms where u^2 neither cancels, underflows nor overflows."""
    if loss is LossFunctionType.LINEAR:
        return u
    if loss is LossFunctionType.SOFT_L1:
        return np.where(np.isinf(u), u, u * np.sqrt(2 / (1 + np.hypot(1, u))))
    size = np.abs(u)
    if loss is LossFunctionType.CAUCHY:
        rho = np.where(size < 1e100, np.log1p(u * u), 2 * np.log(size))
    else:
        rho = np.arctan(u * u)
    return np.where(size < 1e-100, u, np.copysign(np.sqrt(rho), u))
