"""The few sentences with which a report leads."""

from collections.abc import Iterator

import numpy as np

from n4m._shared.files.text import counted, listed

from .._judging.fitted import Fitted
from .._judging.ranking import LIKELIHOOD, OFV, RESIDUALS, criteria_by_basis
from .._judging.scores import scores_df
from .._settings import MappingKind
from .._sums import compare
from .._table.columns import folded, is_subject
from .contents import Contents, residuals_of
from .words import sentence

IMPRECISE = 50  # a relative standard error, in percent

_BASES = {
    OFV: "the objective function value, {OFV:.3f}",
    LIKELIHOOD: "the likelihood of the measurements under their noise model",
    RESIDUALS: "least squares, as n ln(mean of IWRES^2) + 2k or k ln(n)",
}


def verdict(contents: Contents) -> Iterator[str]:
    fit = contents.fit
    yield from _rank(contents)
    yield from _extent(fit)
    yield from _failures(fit)
    if fit.points.measured.curves.are(MappingKind.TRAINING).any():
        yield from _criteria(contents)
    yield from _agreement(fit)
    yield from _spread(fit)
    if imprecise := [name for name, rse in relative_errors(fit).items() if rse > IMPRECISE]:
        yield f"The relative standard error is above {IMPRECISE}% for {listed(imprecise)}."


def relative_errors(fit: Fitted) -> dict[str, float]:
    """In percent of the estimate."""
    values, errors = fit.parameter_set.values, fit.details.standard_errors or {}
    return {x: 100 * errors[x] / abs(values[x]) for x in errors if values.get(x)}


def _rank(contents: Contents) -> Iterator[str]:
    if (table := contents.ranking) is None or len(table) < 2:
        return
    best, second = table.to_dict("records")[:2]
    yield (
        f"Of {len(table)} fits, '{best['fit']}' ranks first: its AIC is {second['delta_AIC']:.2f} "
        f"below that of '{second['fit']}', and its Akaike weight is {best['weight']:.2f}. "
        f"The rest of this report is about '{contents.name}'."
    )
    if contents.doubt:
        yield sentence(contents.doubt)


def _extent(fit: Fitted) -> Iterator[str]:
    measured, details = fit.points.measured, fit.details
    scored = f"Scored {counted(len(measured.dv), 'point')}"
    if is_subject(details.names.get("mapping")):
        scored += f" of {counted(fit.subjects().max() + 1, 'subject')}"
    elif "mapping" not in details.lacks:
        scored += f" in {counted(len(measured.curves), 'curve')}"
    yield f"{scored}, from {details.file}." if details.file else f"{scored}."
    if "mapping" in details.lacks:
        yield (
            "The table has no ID, so its subjects cannot be told apart. Take ID from the data set "
            "with join, or name its column as mapping."
        )


def _failures(fit: Fitted) -> Iterator[str]:
    points, measured = fit.points, fit.points.measured
    for role, values in ((x, fit.column(x)) for x in (*fit.predictions, "IWRES")):
        failed = ~np.isfinite(values) & (role != "IWRES" or np.isfinite(points.ipred))
        if failed.any():
            yield (
                f"{counted(int(failed.sum()), 'point')} failed: {fit.name(role)} is not finite, "
                f"first in {measured.curves.describe(measured.curve[failed][0])}."
            )


def _criteria(contents: Contents) -> Iterator[str]:
    """On one basis: the one that ranks the fit."""
    fit, details = contents.fit, contents.fit.details
    bases = criteria_by_basis(fit)
    if contents.ranking is not None:
        bases = {(basis := contents.ranking["basis"][0]): bases[basis]}
    elif details.is_standardized and details.root_weights is None:
        bases.pop(RESIDUALS, None)  # the table's own IWRES holds an SD that was itself fitted
    if fit.k is None:
        ofv = "" if details.ofv is None else f"The objective function value is {details.ofv:.3f}. "
        yield f"{ofv}Without k, the number of fitted parameters, there are no criteria."
    elif not bases:
        yield "To rank this fit, give its objective function value as ofv, or its .ext file as run."
    else:
        basis, found = next(iter(bases.items()))
        yield (
            f"AIC {found['AIC']:.3f} and BIC {found['BIC']:.3f}, based on "
            f"{_BASES[basis].format(**found)}, with k = {fit.k}."
        )
    yield from (sentence(note) for note in details.notes if "does not rank" in note)


def _agreement(fit: Fitted) -> Iterator[str]:
    """For each kind of data. With several observables, only their range says anything."""
    by = ["observable"] * (fit.n_observables > 1)
    for role in fit.predictions[::-1]:
        table = scores_df(fit, by, role, "r2,within_2fold")
        for kind, rows in table.groupby("kind", sort=False):
            whose = fit.name(role) + f" on the {kind} data" * (table["kind"].nunique() > 1)
            parts, r2, n_ratio = [], rows["r2"].dropna(), rows["n_ratio"].sum()
            if len(r2) > 1:
                label = rows.at[r2.idxmin(), "observable"]
                worst = f"{fit.details.names.get('observable', '')} {label!s}".strip()
                parts.append(f"R2 from {r2.min():.3g} ({worst}) to {r2.max():.3g}")
            elif len(r2) == len(rows):
                parts.append(f"R2 {r2.iloc[0]:.3g}")
            if n_ratio:
                within = (rows["within_2fold"] * rows["n_ratio"]).sum() / n_ratio
                parts.append(f"{within:.0f}% of {counted(n_ratio, 'point')} within twofold")
            if parts:
                yield f"{whose}: {', and '.join(parts)}."


def _spread(fit: Fitted) -> Iterator[str]:
    name = residuals_of(fit)[0]
    values = fit.column(name).astype(np.float64)
    values = values[np.isfinite(values)]
    noise = fit.details.noise
    is_normal = folded(name) != "iwres" or (
        fit.details.is_standardized and not (noise and np.any(noise.laplace))
    )
    if is_normal and len(values) > 1:
        found = compare(None, values, "bias,rmse")
        yield (
            f"{fit.name(name)}: mean {found['bias'][0]:z.2f}, root mean square "
            f"{found['rmse'][0]:.2f}, and {np.mean(np.abs(values) > 2):.1%} beyond +/-2. "
            "Standard normal values would give 0, 1 and 4.6%."
        )
