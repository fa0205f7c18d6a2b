"""A table of predictions that were made elsewhere, as a problem for `FitMetrics`."""

import math
import numbers
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from n4m._shared.binding import Doubles, Options

from ._details import Details
from ._noise import SCALES, Noise
from ._points import Evaluation
from ._problem import ParameterSet
from ._settings import (
    FitSettings,
    MappingKind,
    WeightingCurvesType,
    WeightingPointsType,
    checked_settings,
)
from ._table.columns import PRINTED, ROLES, USUAL, Table, is_subject
from ._table.observations import Observations
from ._table.repeats import CHOICES
from ._weighting import Weighting


class TableProblem:
    """Without `settings`, the table's own IWRES, SD and weight decide the weighting."""

    details = Details()
    _iwres: Doubles | None = None  # the table's own

    def __init__(
        self,
        data: Any,
        wanted: Mapping[str, Hashable],
        k: int | None,
        settings: FitSettings | None,
        individual: ParameterSet,
        dv_scale: str = "lin",
        ofv: float | None = None,
        all_rows: bool = False,
        repeats: str | None = None,
    ) -> None:
        self.n_parameters = Options.checked("mse", k).k
        _check_options(dv_scale, ofv, repeats)
        settings = None if settings is None else checked_settings(settings)
        table = Table(data)
        seen = Observations(table, wanted, all_rows, repeats)
        ignored = _ignored(seen.names, wanted, settings)
        rows, left_out = self._settle_curves(seen, settings)
        self.measurements = self._weighting.measurements
        self.individual = individual
        has_pred = "pred" in seen.found
        self.population = ParameterSet(f"{individual.sid} population", {}) if has_pred else None
        self._ipred, self._pred = (seen.numbers(role)[rows] for role in ("ipred", "pred"))

        points = rows[self._weighting.measured]
        columns = table.columns(seen.rows[points])
        columns.pop("observable", None)
        if "observable" in seen.found:
            columns["observable"] = seen.found["observable"][points]
        if is_subject(seen.names.get("mapping")):
            columns[seen.names["mapping"]] = seen.found["mapping"][points]
        details = self._weighting.details(seen.numbers("sd")[points], dv_scale)
        if settings is None:
            weigh = self._take_own_iwres if "iwres" in seen.found else self._weigh_by_columns
            details = replace(weigh(details, seen, points), settings=None)
        self.details = replace(
            details,
            columns=columns,
            names={role: str(name) for role, name in seen.names.items()},
            lacks=frozenset(ROLES) - seen.names.keys(),
            ofv=None if ofv is None else float(ofv),
            left_out=seen.left_out | left_out | details.left_out,
            notes=(*details.notes, *(f"IWRES does not use {seen.names[x]!r}" for x in ignored)),
        )

    def _settle_curves(
        self, seen: Observations, settings: FitSettings | None
    ) -> tuple[Any, dict[str, int]]:
        """Returns the rows of the curves that count, and how many others there are."""
        curves, curve, first_rows = seen.curves()
        dv, weight = seen.numbers("dv"), seen.numbers("weight", 1.0)
        used = ~curves.are(MappingKind.EXCLUDED)
        left_out = {"as excluded": int((~used)[curve].sum())}
        if is_subject(seen.names.get("mapping")):  # a subject may well have no sample
            unmeasured = used & (np.bincount(curve[~np.isnan(dv)], minlength=len(curves)) == 0)
            left_out["in curves without a measurement"] = int(unmeasured[curve].sum())
            used &= ~unmeasured
        rows = np.flatnonzero(used[curve])
        is_bad = ~(np.isfinite(weight) & (weight >= 0)) & ~np.isnan(dv)
        curves.refuse(curve[rows[is_bad[rows]]], "has a weight that is negative, NaN or infinite")
        of_curve = np.ones(len(curves))
        if settings and WeightingCurvesType.MAPPING in settings.weighting_curves:
            of_curve = weight[first_rows]
            curves.refuse(
                curve[rows[(weight != of_curve[curve])[rows]]],
                "has several weights; with settings, the weight column gives one for each mapping",
            )
        self._weighting = Weighting(
            settings or FitSettings(),
            curves[used],
            of_curve[used],
            (np.cumsum(used, dtype=np.int32) - 1)[curve[rows]],
            seen.x(curve)[rows],
            dv[rows],
            seen.numbers("sd")[rows],
        )
        return rows, left_out

    def _take_own_iwres(self, details: Details, seen: Observations, points: Any) -> Details:
        dv, ipred = self.measurements.dv, seen.numbers("ipred")[points]
        self._iwres = iwres = seen.found["iwres"][points]

        def divides_by(sd: Doubles | float) -> bool:
            """Whether IWRES is the residual over `sd`, as far as the table's digits tell."""
            with np.errstate(all="ignore"):
                gap = np.abs(np.abs(iwres * sd) - (size := np.abs(dv - ipred)))
                is_rounding = not np.any(gap > 2 * PRINTED * (np.abs(dv) + np.abs(ipred)))
                return is_rounding and bool(np.nansum(gap) <= np.nansum(size) / 20)

        notes = []
        if details.noise is not None and not divides_by(details.noise.sd):
            notes = ["the likelihood uses {sd!r}, which is not the SD behind {iwres!r}"]
        is_plain = details.noise is None and divides_by(1)
        return replace(
            details,
            root_weights=np.ones(len(dv)) if is_plain else None,
            iwres=f"the table's own, {seen.names['iwres']}",
            is_standardized=not is_plain,
            notes=tuple(note.format(**seen.names) for note in notes),
        )

    def _weigh_by_columns(self, details: Details, seen: Observations, points: Any) -> Details:
        ipred, measured = seen.numbers("ipred")[points], self.measurements
        noise, root = details.noise, np.sqrt(seen.numbers("weight", 1.0)[points])
        formula, sd = "({dv} - {ipred})", np.ones(len(points))
        if noise is not None:
            formula, sd = formula + " / {sd}", np.where(root == 0, 1, noise.sd)
            measured.curves.refuse(
                measured.curve[~((sd > 0) & (sd < np.inf)) & np.isfinite(ipred)],
                "has an SD that is zero, missing or infinite; fill it in, or ignore the column",
            )
            with np.errstate(divide="ignore"):
                noise = Noise(sd / root, noise.scale)
        self._weighting.rescale(sd, root)
        return replace(
            details,
            noise=noise,
            root_weights=self._weighting.root_weights,
            iwres=(formula + " * sqrt({weight})" * ("weight" in seen.found)).format(**seen.names),
            is_standardized=noise is not None,
        )

    def evaluate(self, parameter_set: ParameterSet) -> Evaluation:
        is_individual = parameter_set.sid == self.individual.sid
        predicted = self._weighting.aligned(self._ipred if is_individual else self._pred)
        residuals = self._weighting.residuals(predicted)
        if is_individual and self._iwres is not None:  # which must not hide a failed prediction
            residuals = np.where(np.isfinite(predicted), -self._iwres, residuals)
        return {"y_obsip": [predicted], "residuals_weighted": [residuals]}


def _check_options(dv_scale: str, ofv: float | None, repeats: str | None) -> None:
    if repeats not in (None, *CHOICES):
        raise ValueError(f"repeats must be one of {', '.join(CHOICES)}, not {repeats!r}")
    if dv_scale not in SCALES:
        raise ValueError(f"dv_scale must be one of {', '.join(SCALES)}, not {dv_scale!r}")
    if ofv is not None and not (isinstance(ofv, numbers.Real) and math.isfinite(ofv)):
        raise ValueError(f"ofv must be a finite number, not {ofv!r}")


def _ignored(
    names: Mapping[str, Any], wanted: Mapping[str, Hashable], settings: FitSettings | None
) -> list[str]:
    """The roles whose column does not enter IWRES. It is an error if the caller named one."""
    if settings is None:
        own = "the table has its own IWRES, which iwres=None or --ignore iwres sets aside"
        reasons = {"weight": own} if "iwres" in names else {}
    else:
        reasons = {"iwres": "the settings make an IWRES of their own"}
        if settings.weighting_points is WeightingPointsType.NO_WEIGHTING:
            reasons["sd"] = "the settings have no weighting_points"
        if WeightingCurvesType.MAPPING not in settings.weighting_curves:
            reasons["weight"] = 'the settings lack weighting_curves=["MAPPING"]'
    ignored = [role for role in reasons if role in names]
    for role in ignored:
        if wanted[role] is not USUAL:
            raise ValueError(f"{role}={wanted[role]!r} would be ignored, since {reasons[role]}")
    return ignored
