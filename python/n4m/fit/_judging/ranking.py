"""Ranks fits of the same data on what was fitted."""

import contextlib
import re
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from n4m._shared.binding import Doubles
from n4m._shared.extras import import_extra

from .._functions import aic, bic, logger
from .._noise import from_scale
from .._settings import LossFunctionType, MappingKind
from .._table.columns import folded
from .fitted import Fitted, HasFit
from .likelihood import NoLikelihood, criteria, likelihood

OFV, LIKELIHOOD, RESIDUALS = "ofv", "likelihood", "weighted residuals"

_ROUNDING = 1e-12
_PRINTED = 1e-3  # a table prints five digits, of a logarithm too
_SAME_METHOD = re.compile(r" *\(.*?\)|Objective Function Evaluation by | assisted by MAP.*")


class LikelihoodRatio(NamedTuple):
    statistic: float
    df: int
    p_value: float


def criteria_by_basis(fit: Fitted) -> dict[str, Mapping[str, float]]:
    """OFV, AIC and BIC of the training data on each basis that the fit has, the best first."""
    training, ofv = fit.of_kind(MappingKind.TRAINING), fit.details.ofv
    found: dict[str, Mapping[str, float]] = {}
    if ofv is not None:
        found[OFV] = {"OFV": ofv, **criteria(ofv, int(training.sum()), fit.k)}
    if fit.is_mixed:  # its individual predictions come closer the more freedom each subject has
        return found
    with contextlib.suppress(NoLikelihood):
        if _has_fitted_likelihood(fit, training):
            of_noise = likelihood(fit, MappingKind.TRAINING)
            found[LIKELIHOOD] = {"OFV": -2 * of_noise["llh"], **of_noise}
    iwres = fit.points.iwres[training & (_root_weights(fit) != 0)]
    if OFV not in found and len(iwres):  # a fit with an OFV was not made by least squares
        found[RESIDUALS] = {"OFV": aic(iwres, 0)} | {
            name: np.nan if fit.k is None else criterion(iwres, fit.k)
            for name, criterion in (("AIC", aic), ("BIC", bic))
        }
    return found


def _has_fitted_likelihood(fit: Fitted, training: Any) -> bool:
    """Least squares maximises it only with weights in proportion to 1 / SD²."""
    details = fit.details
    if details.noise is None or (fit.is_table and details.settings is None):  # fitted elsewhere
        return True
    with np.errstate(all="ignore"):
        products = (_root_weights(fit) * details.noise.sd)[training]
    is_proportional = products[0] > 0 and np.allclose(products, products[0], _ROUNDING, 0)
    return bool(details.loss is LossFunctionType.LINEAR and is_proportional)


def compare_fits(fits: Mapping[Any, HasFit], *, base: Hashable = None) -> pd.DataFrame:
    """Ranks fits of the same training data, given by name.

    The basis is the first that all fits have: their `ofv`, the likelihood that they maximised, or
    their weighted residuals under the same weights. `base` names a fit that each of the others
    extends or restricts, and adds their `likelihood_ratio_test` against it.

    Returns:
        A table, best first: `fit`, `k`, `AIC`, `delta_AIC`, the Akaike `weight`, `BIC`, `basis`,
        the `OFV` on that basis and `delta_OFV`. With `base`, also `statistic`, `df` and `p_value`.

    >>> from n4m.fit import FitMetrics
    >>> table = {"DV": [1, 2, 4], "IPRED": [1.1, 2.1, 3.8]}
    >>> runs = {"1 cmt": (3, 104.0), "2 cmt": (5, 96.0)}
    >>> fits = {name: FitMetrics.from_frame(table, k=k, ofv=ofv) for name, (k, ofv) in runs.items()}
    >>> print(compare_fits(fits).round(2))
         fit  k    AIC  delta_AIC  weight     BIC basis    OFV  delta_OFV
    0  2 cmt  5  106.0        0.0    0.88  101.49   ofv   96.0        0.0
    1  1 cmt  3  110.0        4.0    0.12  107.30   ofv  104.0        8.0
    """
    if not isinstance(fits, Mapping) or not all(hasattr(x, "_fitted") for x in fits.values()):
        raise TypeError('fits must be a dict of FitMetrics by name, as in {"run 1": fit, ...}')
    if not fits:
        raise ValueError("there are no fits to compare")
    fitted = {name: metrics._fitted for name, metrics in fits.items()}
    available = {name: criteria_by_basis(fit) for name, fit in fitted.items()}
    basis = _common_basis(fitted, available)
    for name in (name for name, fit in fitted.items() if fit.k is None):
        raise ValueError(f"{name!r} has no k, the number of fitted parameters; give k, or run")
    if basis == OFV and (doubt := doubt_about(fitted)):
        logger.warning("%s", doubt)

    ofvs, aics, bics = (
        np.array([x[basis][key] for x in available.values()]) for key in ("OFV", "AIC", "BIC")
    )
    ks = np.array([fit.k for fit in fitted.values()])
    order = np.argsort(aics, kind="stable")
    with np.errstate(all="ignore"):  # a perfect fit has an AIC of -inf, and a failed one inf or NaN
        delta, gap = (np.where(np.isneginf(x), 0, x - x[order[0]]) for x in (aics, ofvs))
        evidence = np.nan_to_num(np.exp(-delta / 2))
        weight = evidence / np.sort(evidence).sum()
    table = pd.DataFrame({"fit": list(fits), "k": ks, "AIC": aics, "delta_AIC": delta})
    table = table.assign(weight=weight, BIC=bics, basis=basis, OFV=ofvs, delta_OFV=gap)
    if base is not None:
        if base not in fits:
            raise ValueError(f"base {base!r} is none of the fits: {', '.join(map(repr, fits))}")
        if basis == RESIDUALS and fitted[base].details.loss is not LossFunctionType.LINEAR:
            raise ValueError("a robust loss is no likelihood, so there is no likelihood-ratio test")
        table = table.assign(**_tests(ofvs, ks, list(fits).index(base)))
    return table.take(order).reset_index(drop=True)


def _tests(ofvs: Doubles, ks: Any, base: int) -> dict[str, Any]:
    tail, df = import_extra("scipy.special", "scipy").chdtrc, np.abs(ks - ks[base])
    with np.errstate(invalid="ignore"):
        gain = np.where(df == 0, np.nan, np.sign(ks - ks[base]) * (ofvs[base] - ofvs))
        return {"statistic": gain, "df": df, "p_value": tail(df, np.maximum(gain, 0))}


def likelihood_ratio_test(smaller: HasFit, larger: HasFit) -> LikelihoodRatio:
    """Tests whether `larger` fits better than `smaller`, which must be a special case of it.

    Returns the `statistic`, which is the fall in the OFV of `compare_fits`, the `df`, which is the
    rise in k, and the `p_value` of chi². Needs the extra n4m-stats[scipy].

    >>> from n4m.fit import FitMetrics
    >>> table = {"DV": [1, 2, 4], "IPRED": [1.1, 2.1, 3.8]}
    >>> one = FitMetrics.from_frame(table, k=3, ofv=104)
    >>> two = FitMetrics.from_frame(table, k=5, ofv=96)
    >>> statistic, df, p_value = likelihood_ratio_test(one, two)
    >>> statistic, df, round(p_value, 4)
    (8.0, 2, 0.0183)
    """
    if not all(hasattr(x, "_fitted") for x in (smaller, larger)):
        raise TypeError("smaller and larger must be FitMetrics")
    table = compare_fits({"smaller": smaller, "larger": larger}, base="smaller")
    small, large = table.sort_values("fit", ascending=False).to_dict("records")
    if small["k"] >= large["k"]:
        raise ValueError(
            f"larger must have more parameters than smaller, but k is {large['k']} against "
            f"{small['k']}; compare_fits ranks models that are not nested"
        )
    return LikelihoodRatio(*(large[name] for name in LikelihoodRatio._fields))


def doubt_about(fits: Mapping[Any, Fitted]) -> str:
    """Each method of estimation approximates the likelihood in its own way."""
    methods = {_SAME_METHOD.sub("", fit.details.method) for fit in fits.values()} - {""}
    if len(methods) < 2:
        return ""
    return f"the OFVs may not be comparable: they come from {' and from '.join(sorted(methods))}"


def _common_basis(fits: Mapping[Hashable, Fitted], available: Mapping[Hashable, Any]) -> str:
    (first_name, first), *others = fits.items()

    def differing(alike: Callable[[Fitted, Fitted], bool]) -> str:
        names = (f"{first_name!r} and {name!r}" for name, fit in others if not alike(first, fit))
        return next(names, "")

    if pair := differing(_same_data):
        raise ValueError(f"{pair} are fits of different data; their training points must be equal")
    for name in (name for name, fit in fits.items() if fit.is_mixed and not available[name]):
        raise ValueError(
            f"{name!r} is the table of a mixed-effects model, which only its objective function "
            "value can rank; give that as ofv, or the .ext file as run"
            + "".join(f" ({x})" for x in fits[name].details.notes if "does not rank" in x)
        )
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
        "give each its ofv, or fit all with the same weights, or each with INVERSE_VARIANCE"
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
