"""What a report says, in sentences and tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from n4m._shared.shell import printable

from .._judging.fitted import FOLDS, USUAL_METRICS, Fitted
from .._judging.likelihood import NoLikelihood, likelihood, likelihood_df
from .._judging.ranking import LIKELIHOOD, OFV, RESIDUALS, criteria_by_basis
from .._judging.summaries import mappings_df, summary_df
from .._settings import MappingKind
from .._table.observations import UNNAMED

_RENAMED = ("mapping", "observable")
_LABELS = ("experiment", *_RENAMED)
_BASES = {
    OFV: "the objective function value, {ofv:.10g}.",
    LIKELIHOOD: "the likelihood of the measurements under their noise model.",
    RESIDUALS: "least squares, as n ln(mean of IWRES^2) + 2k or k ln(n).",
}


class Section(NamedTuple):
    title: str
    lines: Sequence[str] = ()
    tables: Sequence[pd.DataFrame] = ()


def title_of(fit: Fitted) -> str:
    return printable(f"Fit metrics of '{fit.parameter_set.sid}'")


def as_text(fit: Fitted) -> str:
    parts = [title_of(fit)]
    for title, lines, tables in sections(fit):
        rows = ["\n\n".join(table.to_string(index=False) for table in tables)] * bool(tables)
        parts.append("\n".join([title, *(f"- {line}" for line in lines), *rows]))
    return "\n\n".join(parts)


def sections(fit: Fitted) -> Iterator[Section]:
    """As printable text. With several observables, nothing pooled comes before their scores."""
    by = ["observable"] * (fit.n_observables > 1)
    for title, lines, tables in (
        *_scores(fit, by),
        Section("Points", list(_points(fit))),
        *_criteria(fit, by),
        _summary(fit, by),
        Section("Settings", list(_settings(fit))),
        _parameters(fit),
        _curves(fit),
    ):
        yield Section(title, [*map(printable, lines)], [_shown(fit, table) for table in tables])


def _shown(fit: Fitted, table: pd.DataFrame) -> pd.DataFrame:
    """Each number to five significant digits, and labels under the user's own names."""
    cells, names = {}, []
    for name, column in table.items():
        is_number = column.dtype.kind == "f" and name not in _LABELS
        cells[name] = [f"{x:.5g}" if is_number else printable(str(x)) for x in column.tolist()]
        names.append(printable(fit.name(str(name)) if name in _RENAMED else str(name)))
    return pd.DataFrame(cells).set_axis(names, axis=1)


def _scores(fit: Fitted, by: list[str]) -> Iterator[Section]:
    tables = [
        fit.scores_df(by, role, USUAL_METRICS).assign(prediction=fit.name(role))
        for role in fit.predictions[::-1]
    ]
    table = pd.concat(tables).sort_index(kind="stable", ignore_index=True)
    keys, suffix = table[["kind", *by, "prediction"]], " by observable" * len(by)
    names = {"n": "n", "rmse": "RMSE", "r2": "R2", "afe": "AFE", "gmfe": "GMFE"}
    yield Section("Scores" + suffix, (), [keys.join(table[list(names)].rename(columns=names))])

    shares = {f"{fold}-fold %": table[name] for name, fold in FOLDS.items()}
    counts = [
        f"{np.nan_to_num(share) * n_ratio / 100:.0f} of {n_ratio}"
        + f"; {n - n_ratio} {'has' if n - n_ratio == 1 else 'have'} no ratio" * (n > n_ratio)
        for share, n_ratio, n in zip(shares["2-fold %"], table["n_ratio"], table["n"], strict=True)
    ]
    note = "The shares, AFE and GMFE cover the points that have a ratio: both values are above 0."
    yield Section(
        "Fold shares" + suffix, [note], [keys.assign(**shares, **{"within 2-fold": counts})]
    )


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def _count(n: int, noun: str) -> str:
    return f"{n} {noun}{'s' * (n != 1)}"


def _points(fit: Fitted) -> Iterator[str]:
    points, measured = fit.points, fit.points.measured
    scored = f"{_count(len(measured.dv), 'point')} in {_count(len(measured.curves), 'curve')}"
    yield f"Scored {scored}, from {fit.details.file}." if fit.details.file else f"Scored {scored}."
    for reason, n in fit.details.left_out.items():
        if n:
            yield f"Left out {_count(n, 'row')} {reason}."
    if fit.details.root_weights is not None and (n := int((fit.details.root_weights == 0).sum())):
        yield f"The weight of {_count(n, 'point')} is 0; the unweighted scores count them anyway."
    for role, values in ((x, fit.column(x)) for x in (*fit.predictions, "IWRES")):
        failed = ~np.isfinite(values) & (role != "IWRES" or np.isfinite(points.ipred))
        if failed.any():
            yield (
                f"{_count(int(failed.sum()), 'point')} failed: {fit.name(role)} is not finite, "
                f"first in {measured.curves.describe(measured.curve[failed][0])}."
            )
    yield from map(_sentence, fit.details.notes)


def _criteria(fit: Fitted, by: list[str]) -> Iterator[Section]:
    if not fit.points.measured.curves.are(MappingKind.TRAINING).any():
        return
    bases, tables = criteria_by_basis(fit), []
    if fit.details.is_standardized and fit.details.root_weights is None:
        # The table's own IWRES holds an SD that was itself fitted, so it cannot rank fits.
        bases.pop(RESIDUALS, None)
    lines = [
        f"AIC {found['AIC']:.3f} and BIC {found['BIC']:.3f}, based on "
        + _BASES[basis].format(ofv=fit.details.ofv)
        for basis, found in bases.items()
    ][:1] or ["To rank this fit, give its objective function value as ofv."]
    if bases and OFV not in bases and "PRED" in fit.predictions:
        lines.append("They do not rank a mixed-effects model; give its ofv for that.")
    try:
        found = likelihood(fit, MappingKind.TRAINING)
    except NoLikelihood as error:
        lines.append(_sentence(str(error)))
    else:
        lines.append("chi2 {chi2:.3f} and log-likelihood {llh:.3f}, with n = {n}.".format(**found))
        conditions = fit.details.columns.get("condition", np.empty(0))
        names = by + ["condition"] * (len(pd.unique(conditions)) > 1)
        tables = [likelihood_df(fit, name, MappingKind.TRAINING) for name in names]
    yield Section("Criteria of the training data", lines, tables)


def _summary(fit: Fitted, by: list[str]) -> Section:
    table = summary_df(fit).drop(columns="parameter_set")
    table.insert(len(table.columns) - 2, "n_ratio", fit.scores_df(None, "IPRED", "afe")["n_ratio"])
    pooled = f"It pools {fit.name('DV')} against {fit.name('IPRED')}"
    plain = "Its AIC and BIC are based on the unweighted residuals, as n ln(MSE) + 2k or k ln(n)."
    return Section("Summary", [f"{pooled}{', of all observables' * len(by)}.", plain], [table])


def _curves(fit: Fitted) -> Section:
    table = mappings_df(fit)
    table["n_ratio"] = fit.scores("within_2fold", fit.points.measured.by_curve)["n_ratio"]
    absent = fit.details.lacks & {"experiment", "mapping"}
    table = table.drop(columns=[name for name in absent if (table[name] == UNNAMED).all()])
    return Section("Curves", ["within_2fold is a percentage of n_ratio points."], [table])


def _settings(fit: Fitted) -> Iterator[str]:
    details = fit.details
    if columns := [f"{role}={name}" for role, name in details.names.items()]:
        yield f"Columns: {', '.join(columns)}."
    if details.dv_scale != "lin":
        yield f"dv_scale={details.dv_scale}: only the fold metrics compare the values themselves."
    yield f"IWRES is {'DV - IPRED, unweighted' if fit.is_unweighted else details.iwres}."
    if (noise := details.noise) is not None:
        laplace, scale, _ = np.broadcast_arrays(noise.laplace, noise.scale, noise.sd)
        for (is_laplace, on), n in Counter(
            zip(laplace.tolist(), scale.tolist(), strict=True)
        ).items():
            kind = "Laplace" if is_laplace else "normal"
            yield f"The noise of {_count(n, 'point')} is {kind}, on the {on} scale."
    if details.settings is not None:
        for name in (field.name for field in fields(details.settings)):
            chosen: Any = getattr(details.settings, name)
            members = chosen if isinstance(chosen, tuple) else [chosen]
            yield f"{name}: {', '.join(each.name for each in members) or 'none'}"


def _parameters(fit: Fitted) -> Section:
    other = fit.population_parameter_set
    lines = [f"k = {fit.k} fitted."]
    if not (values := fit.parameter_set.values):
        return Section("Parameters", [*lines, "Their values were not given."])
    table = pd.DataFrame({"parameter": list(values), "value": list(values.values())})
    if "PRED" in fit.predictions and other.values:
        table["population"] = [other.values.get(name, np.nan) for name in values]
    if fit.details.fitted is not None:
        table["fitted"] = np.where(table["parameter"].isin(fit.details.fitted), "yes", "no")
    return Section("Parameters", lines, [table])
