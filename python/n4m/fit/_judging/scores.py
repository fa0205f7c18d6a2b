"""Any metrics of a fit by group, with intervals from drawing whole subjects."""

from typing import Any

import numpy as np
import pandas as pd

from n4m._shared.binding import Doubles, MetricNames, Options
from n4m.stats import score_frame

from .fitted import Fitted, is_of_ratios, listed


def scores_df(
    fit: Fitted,
    by: Any,
    prediction: str,
    metrics: MetricNames,
    confidence_level: float | None = None,
    chosen: Any = slice(None),
    /,
    **resampling: Any,
) -> pd.DataFrame:
    if prediction not in ("IPRED", "PRED"):
        raise ValueError(f'prediction must be "IPRED" or "PRED", not {prediction!r}')
    if prediction == "PRED" and "pred" in fit.details.lacks:
        raise ValueError("the table has no PRED column; name one with pred=")
    for name in resampling.keys() - {"n_resamples", "seed"}:
        raise TypeError(f"scores_df() got an unexpected keyword argument {name!r}")
    if resampling and confidence_level is None:
        raise ValueError(f"{next(iter(resampling))} needs a confidence_level")
    groups, table = fit.grouped(listed(by, "kind"), chosen)
    table["kind"] = table["kind"].astype(str)
    asked, predicted = Options.checked(metrics, fit.k).metrics or "", fit.column(prediction)
    fields = fit.scores(asked, groups, chosen, predicted)
    if "n_ratio" not in fields:
        fields["n_ratio"] = fit.scores("within_2fold", groups, chosen, predicted)["n_ratio"]
    names = fields.names("estimate")
    ends: dict[str, Any] = {}
    if confidence_level is not None:
        options = {"confidence_level": confidence_level, "k": fit.k, **resampling}
        ends = _intervals(fit, chosen, predicted[chosen], groups.codes, names, options)
    columns = {name: fields[name] for name in ("n", "n_ratio")}
    for name in (name for name in fields if name != "n_omitted"):
        columns |= {name: fields[name]}
        columns |= {x: ends[x] for x in (f"{name}_low", f"{name}_high") if x in ends}
    return pd.concat([table, pd.DataFrame(columns)], axis=1)


def _intervals(
    fit: Fitted,
    chosen: Any,
    predicted: Doubles,
    group: Any,
    names: list[str],
    options: dict[str, Any],
) -> dict[str, Any]:
    """A group with a failed prediction has none."""
    dv = fit.points.measured.dv[chosen]
    of_ratios = [x for x in names if fit.details.dv_scale != "lin" and is_of_ratios(x)]
    keys = pd.DataFrame({"group": group, "subject": fit.subjects()[chosen]})
    is_whole = ~np.isin(group, group[~np.isfinite(predicted)])
    ends = pd.DataFrame(
        np.nan, range(group.max() + 1), [f"{x}_{end}" for x in names for end in ("low", "high")]
    )
    for metrics, (y, p) in (
        ([x for x in names if x not in of_ratios], (dv, predicted)),
        (of_ratios, fit.as_ratios(dv, predicted)),
    ):
        if metrics and is_whole.any():
            rows = keys.assign(y=y, p=p)[is_whole]
            found = score_frame(
                rows, "y", "p", by="group", cluster="subject", metrics=metrics, **options
            )
            ends.update(found.set_index("group"))
    return {str(name): column.to_numpy() for name, column in ends.items()}
