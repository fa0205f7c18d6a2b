"""The tables of sbmlsim's interface: by point, by curve, and pooled by kind of data."""

from typing import Any

import numpy as np
import pandas as pd

from n4m._shared.binding import Groups

from .._functions import sse
from .._points import KINDS
from .._settings import MappingKind, member
from .._sums import of_residuals
from .fitted import Fitted


def datapoints_df(fit: Fitted) -> pd.DataFrame:
    labels = _labels(fit).take(fit.points.measured.curve).reset_index(drop=True)
    return pd.concat([labels, pd.DataFrame(fit.points.values(), copy=True)], axis=1)


def mappings_df(fit: Fitted) -> pd.DataFrame:
    scores = pd.DataFrame(_scores(fit, fit.points.measured.by_curve))
    return pd.concat([_labels(fit), scores], axis=1)


def summary(fit: Fitted, kind: MappingKind | str | None) -> dict[str, Any]:
    chosen = fit.of_kind(kind)
    scores = {name: x.item() for name, x in _scores(fit, None, chosen, criteria=True).items()}
    return {
        "parameter_set": fit.parameter_set.sid,
        "kind": "all" if kind is None else str(member(MappingKind, kind)),
        "n": scores.pop("n"),
        "k": fit.k,
        "cost": cost(fit) if _training(fit)[chosen].all() else float("nan"),
        **scores,
    }


def summary_df(fit: Fitted) -> pd.DataFrame:
    curves = fit.points.measured.curves
    return pd.DataFrame([summary(fit, kind) for kind in KINDS if curves.are(kind).any()])


def cost(fit: Fitted) -> float:
    if not np.isfinite(fit.points.ipred[training := _training(fit)]).all():
        return float("inf")
    iwres = fit.points.iwres[training]
    total = sse(iwres)
    return total / 2 if total < float("inf") else 2 * sse(iwres / 2)  # half may still fit


def _labels(fit: Fitted) -> pd.DataFrame:
    return pd.DataFrame(fit.points.measured.curves.labels(), copy=True)


def _training(fit: Fitted) -> Any:
    measured = fit.points.measured
    return measured.curves.are(MappingKind.TRAINING)[measured.curve]


def _scores(
    fit: Fitted, groups: Groups | None, chosen: Any = slice(None), criteria: bool = False
) -> dict[str, Any]:
    has_criteria = criteria and fit.k is not None
    plain = fit.scores("mse,rmse,r2,within_2fold" + ",aic,bic" * has_criteria, groups, chosen)
    return {
        "n": plain["n"],
        "MSE": plain["mse"],
        "RMSE": plain["rmse"],
        "NRMSE": of_residuals(fit.points.nres[chosen], "rmse", groups),
        "RMSE_w": of_residuals(fit.points.iwres[chosen], "rmse", groups),
        "R2": plain["r2"],
        "within_2fold": plain["within_2fold"],
    } | {x: plain.get(x.lower(), np.array([np.nan])) for x in ("AIC", "BIC") if criteria}
