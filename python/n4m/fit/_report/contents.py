"""What a report is asked for, and the order in which it judges residuals and curves."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._judging.fitted import Fitted
from .._judging.ranking import OFV, compare_fits, doubt_about
from .._judging.summaries import mappings_df
from .._table.columns import find_any

MOST_STRATA = 8

_OWN_RESIDUALS = ("CWRES", "CWRESI", "WRES", "popWRes"), ("NPDE",)  # of each, the first there is


class Contents(NamedTuple):
    fit: Fitted
    by: Hashable = None  # the column of the strata
    ranking: pd.DataFrame | None = None  # of `compare_fits`
    name: Hashable = None  # of this fit in the ranking
    base: Hashable = None
    doubt: str = ""  # about the ranking

    @classmethod
    def of(cls, fit: Fitted, by: Hashable, compare: Any, base: Hashable) -> "Contents":
        if by is not None:
            fit, by = _stratified(fit, by)
        if compare is None:
            if base is not None:
                raise ValueError("base names one of the fits in compare, but there are none")
            return cls(fit, by)
        if not isinstance(compare, Mapping) or not all(
            hasattr(x, "_fitted") for x in compare.values()
        ):
            raise TypeError('compare must be a dict of FitMetrics by name, as in {"run 1": fit}')
        fits = {name: other._fitted for name, other in compare.items()}
        name = next((name for name, x in fits.items() if x.points is fit.points), None)
        if name is None:
            if (name := fit.parameter_set.sid) in fits:
                raise ValueError(f"compare has another fit called {name!r}; add this one by name")
            fits[name] = fit
        ranking = compare_fits(fits, base=base)
        doubt = doubt_about(fits) if ranking["basis"][0] == OFV else ""
        return cls(fit, by, ranking, name, base, doubt)


def _stratified(fit: Fitted, by: Hashable) -> tuple[Fitted, Hashable]:
    """A number with many values is cut at its quartiles."""
    values = fit.column(by)
    if values.dtype.kind not in "iuf" or len(pd.unique(values)) <= MOST_STRATA:
        return fit, by
    finite = values[np.isfinite(values)]
    places = np.searchsorted(np.quantile(finite, [0.25, 0.5, 0.75]), values)
    labels, name = np.full(len(values), None), f"{fit.name(str(by))} quartile"
    for place in range(4):
        if (rows := (places == place) & np.isfinite(values)).any():
            labels[rows] = f"{place + 1}: {values[rows].min():.4g} to {values[rows].max():.4g}"
    columns = {**fit.details.columns, name: labels}
    return fit._replace(details=replace(fit.details, columns=columns)), name


def residuals_of(fit: Fitted) -> list[Any]:
    """Those worth showing, the most telling first. NONMEM may write a column of zeros."""
    own = (find_any(fit.details.columns, "residual", names) for names in _OWN_RESIDUALS)
    numeric = (name for name in own if name and fit.column(name).dtype.kind in "iuf")
    found = [name for name in numeric if np.nan_to_num(fit.column(name)).any()]
    return found if found and fit.is_unweighted else [*found, "IWRES"]


def worst_first(fit: Fitted) -> tuple[pd.DataFrame, str]:
    """The table of curves, and the score that orders it. Those that failed come first."""
    table = mappings_df(fit)
    score = "RMSE_w" if not fit.is_unweighted else "NRMSE" if fit.n_observables > 1 else "RMSE"
    badness = table[score].where(np.isfinite(table["RMSE"]), np.inf)
    if score == "RMSE_w":
        badness = badness.fillna(np.inf)
    return table.take(np.argsort(-badness.to_numpy(), kind="stable")), score
