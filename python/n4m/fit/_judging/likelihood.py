"""Chi² and the log-likelihood of a fit that has a noise model."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from n4m._shared.binding import Groups, call, ffi, lib

from .._settings import MappingKind
from .._sums import compare, of_residuals
from .fitted import Fitted, listed

Kind = MappingKind | str | None


class NoLikelihood(ValueError):
    """The noise model is missing, or does not cover every point."""


def criteria(deviance: float, n: int, k: int | None) -> dict[str, float]:
    """From -2 log-likelihood, or from an objective function value. They are NaN without k."""
    out = ffi.new("double[3]", [np.nan] * 3)
    if k is not None:
        call(lib.n4m_fit_criteria, deviance, n, k, out)
    return dict(zip(("AIC", "AICc", "BIC"), out, strict=True))


def likelihood(fit: Fitted, kind: Kind) -> dict[str, Any]:
    n, chi2, llh = (x.item() for x in _sums(fit, _counted(fit, kind), None).values())
    return {"n": n, "k": fit.k, "chi2": chi2, "llh": llh, **criteria(-2 * llh, n, fit.k)}


def likelihood_df(fit: Fitted, by: Any, kind: Kind) -> pd.DataFrame:
    chosen = _counted(fit, kind)
    groups, keys = fit.grouped(listed(by) or ["kind"], chosen)
    return pd.concat([keys, pd.DataFrame(_sums(fit, chosen, groups))], axis=1)


def _counted(fit: Fitted, kind: Kind) -> NDArray[np.bool_]:
    noise, measured = fit.details.noise, fit.points.measured
    if noise is None:
        raise NoLikelihood(
            "a likelihood needs a noise model, such as the SD of each DV, and this fit has none"
        )
    chosen: NDArray[np.bool_] = fit.of_kind(kind) & (noise.sd != np.inf)
    # A failed simulation may take an SD that depends on it along.
    unknown = chosen & ~(noise.sd > 0) & np.isfinite(fit.points.ipred)
    for curve in measured.curve[unknown][:1]:
        raise NoLikelihood(
            f"a likelihood needs a noise model for every point, but "
            f"{measured.curves.describe(curve)} has an SD that is zero or missing"
        )
    if not chosen.any():
        raise NoLikelihood("there is no likelihood, since every weight is 0")
    return chosen


def _sums(fit: Fitted, chosen: NDArray[np.bool_], groups: Groups | None) -> dict[str, Any]:
    noise, dv = fit.details.noise, fit.points.measured.dv
    assert noise is not None
    residuals = noise.residuals(dv, fit.points.ipred)
    chi2 = of_residuals(residuals[chosen], "sse", groups)
    terms = noise.log_densities(dv, residuals)[chosen]
    mean = compare(None, terms, "bias", groups)
    llh = np.where(np.isnan(mean["bias"]) & np.isinf(chi2), -np.inf, mean["bias"] * mean["n"])
    return {"n": mean["n"], "chi2": chi2, "llh": llh}
