"""Ranks fits of the same data on what was fitted."""

import contextlib
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from n4m._shared.binding import Doubles

from .._functions import aic, bic
from .._noise import from_scale
from .._settings import MappingKind
from .._table.columns import folded
from .fitted import Fitted, HasFit
from .likelihood import NoLikelihood, criteria, likelihood

OFV, LIKELIHOOD, RESIDUALS = "ofv", "likelihood", "weighted residuals"

_ROUNDING = 1e-12
_PRINTED = 1e-3  # a table prints five digits, of a logarithm too


def criteria_by_basis(fit: Fitted) -> dict[str, Mapping[str, float]]:
    """AIC and BIC of the training data on each basis that the fit has, the best basis first."""
    training = fit.of_kind(MappingKind.TRAINING)
    found: dict[str, Mapping[str, float]] = {}
    if fit.details.ofv is not None:
        found[OFV] = criteria(fit.details.ofv, int(training.sum()), fit.k)
    with contextlib.suppress(NoLikelihood):
        found[LIKELIHOOD] = likelihood(fit, MappingKind.TRAINING)
    iwres = fit.points.iwres[training & (_root_weights(fit) != 0)]
    if OFV not in found and len(iwres):  # a fit with an OFV was not made by least squares
        found[RESIDUALS] = {"AIC": aic(iwres, fit.k), "BIC": bic(iwres, fit.k)}
    return found


def compare_fits(fits: Mapping[Any, HasFit]) -> pd.DataFrame:
    """Ranks fits of the same training data, given by name.

    The basis is the first that all fits have: their `ofv`, their likelihood, or their weighted
    residuals under the same weights.

    Returns:
        A table, best first: `fit`, `k`, `AIC`, `delta_AIC`, the Akaike `weight`, `BIC` and `basis`.

    >>> from n4m.fit import FitMetrics
    >>> table = {"DV": [1, 2, 4], "IPRED": [1.1, 2.1, 3.8]}
    >>> runs = {"1 cmt": (3, 104.0), "2 cmt": (5, 96.0)}
    >>> fits = {name: FitMetrics.from_frame(table, k=k, ofv=ofv) for name, (k, ofv) in runs.items()}
    >>> print(compare_fits(fits).round(2))
         fit  k    AIC  delta_AIC  weight     BIC basis
    0  2 cmt  5  106.0        0.0    0.88  101.49   ofv
    1  1 cmt  3  110.0        4.0    0.12  107.30   ofv
    """
    if not isinstance(fits, Mapping) or not all(hasattr(x, "_fitted") for x in fits.values()):
        raise TypeError('fits must be a dict of FitMetrics by name, as in {"run 1": fit, ...}')
    if not fits:
        raise ValueError("there are no fits to compare")
    fitted = {name: metrics._fitted for name, metrics in fits.items()}
    available = {name: criteria_by_basis(fit) for name, fit in fitted.items()}
    basis = _common_basis(fitted, available)

    aics, bics = (np.array([x[basis][key] for x in available.values()]) for key in ("AIC", "BIC"))
    best = np.fmin.reduce(aics)
    with np.errstate(all="ignore"):  # a perfect fit has an AIC of -inf, and a failed one inf or NaN
        delta = np.where(np.isneginf(aics), 0, aics - best)
        evidence = np.nan_to_num(np.exp(-delta / 2))
        weight = evidence / np.sort(evidence).sum()
    table = pd.DataFrame({"fit": list(fits), "k": [fit.k for fit in fitted.values()]})
    table = table.assign(AIC=aics, delta_AIC=delta, weight=weight, BIC=bics, basis=basis)
    return table.sort_values("AIC", kind="stable", ignore_index=True)


def _common_basis(fits: Mapping[Hashable, Fitted], available: Mapping[Hashable, Any]) -> str:
    (first_name, first), *others = fits.items()

    def differing(alike: Callable[[Fitted, Fitted], bool]) -> str:
        names = (f"{first_name!r} and {name!r}" for name, fit in others if not alike(first, fit))
        return next(names, "")

    if pair := differing(_same_data):
        raise ValueError(f"{pair} are fits of different data; their training points must be equal")
    scales = differing(lambda a, b: a.details.dv_scale == b.details.dv_scale)
    obstacles = {
        OFV: f"{scales} have DV on different scales"
        if scales
        else (pair := differing(_same_censored)) and f"{pair} differ in their censored points",
        LIKELIHOOD: (pair := differing(_same_counted)) and f"{pair} give weight 0 to other points",
        RESIDUALS: (pair := scales or differing(_same_weights)) and f"{pair} weight differently",
    }
    for basis, obstacle in obstacles.items():
        lacking = [name for name, bases in available.items() if basis not in bases]
        if not lacking and not obstacle:
            return basis
        obstacles[basis] = f"{lacking[0]!r} cannot be ranked on it" if lacking else obstacle
    raise ValueError(
        f"the fits have no common basis ({'; '.join(map(': '.join, obstacles.items()))}); "
        "give each its ofv, or each an SD, or fit all with the same weights"
    )


def _root_weights(fit: Fitted) -> Doubles:
    """Where the fit does not state them, those that its residuals show: NaN at a residual of 0."""
    if fit.details.root_weights is not None:
        return np.abs(fit.details.root_weights)
    with np.errstate(all="ignore"):
        return np.abs(fit.points.iwres / fit.points.ires)


def _aligned(a: Fitted, b: Fitted, *more: Callable[[Fitted], Any]) -> list[Doubles]:
    """For each fit, the rows x, DV and `more` of its training points, in an order of their values.

    x is left out unless it means the same in both.
    """
    has_x = a.has_x and b.has_x and folded(a.name("x")) == folded(b.name("x"))
    tables = []
    for fit in (a, b):
        measured = fit.points.measured
        rows = [measured.x] * has_x + [measured.dv, *(column(fit) for column in more)]
        table = np.array(rows, np.float64)[:, fit.of_kind(MappingKind.TRAINING)]
        tables.append(table[:, np.lexsort(table[::-1])])
    return tables


def _same_data(a: Fitted, b: Fitted) -> bool:
    ours, theirs = _aligned(a, b)
    tolerance = _ROUNDING
    if a.details.dv_scale != b.details.dv_scale:
        tolerance = _PRINTED
        for values, fit in ((ours, a), (theirs, b)):
            values[-1] = from_scale(values[-1], fit.details.dv_scale)
    return ours.shape == theirs.shape and np.allclose(ours, theirs, tolerance, 0, equal_nan=True)


def _same_censored(a: Fitted, b: Fitted) -> bool:
    """They have no score here, but each adds a term to an objective function value."""
    ours, theirs = (
        sum(n for reason, n in fit.details.left_out.items() if reason.startswith("as censored"))
        for fit in (a, b)
    )
    return ours == theirs


def _same_counted(a: Fitted, b: Fitted) -> bool:
    def is_left_out(fit: Fitted) -> Any:
        return np.isinf(fit.details.noise.sd if fit.details.noise else fit.points.measured.dv)

    ours, theirs = _aligned(a, b, is_left_out)
    return np.array_equal(ours[-1], theirs[-1])


def _same_weights(a: Fitted, b: Fitted) -> bool:
    ours, theirs = (table[-1] for table in _aligned(a, b, _root_weights))
    known = ~(np.isnan(ours) | np.isnan(theirs))
    return a.details.loss is b.details.loss and np.allclose(
        ours[known], theirs[known], _ROUNDING, 0
    )
