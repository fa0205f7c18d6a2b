"""What a report says, in sentences and tables. It leaves out what does not apply to the fit."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from n4m._shared.binding.resampling import interval_text
from n4m._shared.files.text import counted
from n4m._shared.shell import printable

from .._judging.fitted import FOLDS, USUAL_METRICS, Fitted, listed
from .._judging.likelihood import NoLikelihood, likelihood, likelihood_df
from .._judging.scores import scores_df
from .._judging.summaries import cost
from .._settings import MappingKind
from .._sums import of_residuals
from .._table.observations import UNNAMED
from .contents import Contents, worst_first
from .verdict import relative_errors, verdict
from .words import Section, sentence

MOST_CURVES = 12

_RENAMED = ("mapping", "observable")
_LABELS = ("experiment", *_RENAMED)
_DECIMALS = dict.fromkeys(("OFV", "delta_OFV", "AIC", "delta_AIC", "BIC", "weight"), 3)

_OF_VALIDATION = {  # each with what makes a percentage of it
    "mdpe": ("MDPE %", 100),
    "mdape": ("MDAPE %", 100),
    "within_percent(20)": ("F20 %", 1),
    "within_percent(30)": ("F30 %", 1),
}


def title_of(fit: Fitted) -> str:
    return printable(f"Fit metrics of '{fit.parameter_set.sid}'")


def as_text(contents: Contents) -> str:
    parts = [title_of(contents.fit)]
    for title, lines, tables in (*leading(contents), *following(contents)):
        rows = ["\n\n".join(table.to_string(index=False) for table in tables)] * bool(tables)
        parts.append("\n".join([title, *(f"- {line}" for line in lines), *rows]))
    return "\n\n".join(parts)


def leading(contents: Contents) -> Iterator[Section]:
    """As printable text, what comes before the plots."""
    sections = Section("Verdict", list(verdict(contents))), *_comparison(contents)
    return (_shown(contents, section) for section in (*sections, *_validation(contents)))


def following(contents: Contents) -> Iterator[Section]:
    fit = contents.fit
    sections = (
        *_parameters(fit),
        *_scores(fit, _groupings(contents)),
        *_likelihood(fit),
        Section("Rows and notes", list(_notes(fit))),
        Section("Settings", list(_settings(fit))),
        *_curves(fit),
    )
    return (_shown(contents, section) for section in sections if section.lines or section.tables)


def _groupings(contents: Contents) -> list[list[Hashable]]:
    """Several observables are never pooled."""
    whole: list[Hashable] = ["observable"] if contents.fit.n_observables > 1 else []
    return [whole] if contents.by in (None, "kind", *whole) else [whole, [*whole, contents.by]]


def _by(names: list[Hashable]) -> str:
    return f" by {' and '.join(map(str, names))}" * bool(names)


def _shown(contents: Contents, section: Section) -> Section:
    tables = [_as_words(contents, table) for table in section.tables]
    return Section(printable(section.title), [*map(printable, section.lines)], tables)


def _as_words(contents: Contents, table: pd.DataFrame) -> pd.DataFrame:
    """Each score to five significant digits, and labels under the user's own names."""
    fit, cells, names = contents.fit, [], []
    for name, column in table.items():
        if name == "kind" and fit.points.measured.curves.are(MappingKind.TRAINING).all():
            continue
        if column.dtype.kind == "f" and name not in (*_LABELS, contents.by):
            style = f".{_DECIMALS[name]}f" if name in _DECIMALS else ".5g"
            cells.append([format(x, style) for x in column.tolist()])
        else:
            is_float = column.dtype.kind == "f"
            cells.append([printable(str(x).removesuffix(".0" * is_float)) for x in column.tolist()])
        names.append(printable(fit.name(str(name)) if name in _RENAMED else str(name)))
    return pd.DataFrame(dict(enumerate(cells))).set_axis(names, axis=1)


def _comparison(contents: Contents) -> Iterator[Section]:
    if (table := contents.ranking) is None:
        return
    lines = [f"The basis is the {table['basis'][0]}. Differences are from the first fit."]
    shown = table[["fit", "k", "OFV", "delta_OFV", "AIC", "delta_AIC", "weight", "BIC"]]
    if contents.base is None:
        lines.append("For likelihood-ratio tests of nested models, name one fit as base.")
    else:
        lines.append(
            f"Each likelihood-ratio test is against '{contents.base}', and holds only if one of "
            "the two models is a special case of the other."
        )
        for name, style in ("statistic", ".3f"), ("df", "d"), ("p_value", ".3g"):
            cells = table[name].map(f"{{:{style}}}".format)
            shown = shown.assign(**{name: cells.where(table["df"] > 0, "")})
    yield Section("Comparison", lines, [shown])


def _of_each_prediction(fit: Fitted, by: list[Hashable], metrics: Any, *more: Any) -> pd.DataFrame:
    """Its keys are in the index, where they cannot clash with a score of the same name."""
    tables = []
    for role in fit.predictions[::-1]:
        table = scores_df(fit, by, role, metrics, *more)
        keys = table.iloc[:, : 1 + len(by)].assign(prediction=fit.name(role))
        tables.append(table.iloc[:, 1 + len(by) :].set_axis(pd.MultiIndex.from_frame(keys)))
    order = np.argsort(np.concatenate([np.arange(len(x)) for x in tables]), kind="stable")
    return pd.concat(tables).take(order)


def _validation(contents: Contents) -> Iterator[Section]:
    """For a model that was not fitted to these data."""
    fit = contents.fit
    if not fit.is_evaluation:
        return
    has_subjects = "mapping" not in fit.details.lacks and bool(fit.subjects().any())
    level = 0.95 if has_subjects else None
    chosen = (fit.points.measured.dv != 0) | (fit.details.dv_scale != "lin")
    if not chosen.any():
        return
    lines = [
        "MDPE and MDAPE are the medians of (prediction - DV) / DV and of its size. F20 and F30 are "
        "the shares within 20% and 30% of DV."
    ]
    lines += ["In brackets are 95% intervals, from drawing whole subjects."] * has_subjects
    if n := int((~chosen).sum()):
        lines.append(f"Left out {counted(n, 'point')} with a DV of 0, which has no percentage.")
    if "PRED" in fit.predictions:
        lines.append(f"Only {fit.name('PRED')} is free of what was measured in each subject.")
    for by in _groupings(contents):
        with warnings.catch_warnings(record=True, action="always") as doubts:
            found = _of_each_prediction(fit, by, list(_OF_VALIDATION), level, chosen)
        lines += dict.fromkeys(sentence(str(doubt.message)) for doubt in doubts)
        table = found[["n"]].copy()
        for metric, (title, factor) in _OF_VALIDATION.items():
            ends = factor * found[[metric, *[f"{metric}_low", f"{metric}_high"] * has_subjects]]
            table[title] = [
                interval_text(*row) if has_subjects and not np.isnan(row).any() else f"{row[0]:.1f}"
                for row in ends.to_numpy()
            ]
        tables = [table.reset_index(allow_duplicates=True)]
        yield Section("External validation" + _by(by), lines, tables)
        lines = []


def _scores(fit: Fitted, groupings: list[list[Hashable]]) -> Iterator[Section]:
    lines = [
        "AFE, GMFE and the shares cover the points that have a ratio: both values are above 0."
    ]
    for by in groupings:
        found = _of_each_prediction(fit, by, USUAL_METRICS)
        names = {"n": "n", "rmse": "RMSE", "r2": "R2", "afe": "AFE", "gmfe": "GMFE"}
        table = found[list(names)].rename(columns=names)
        if not fit.is_unweighted:
            weighted = of_residuals(fit.points.iwres, "rmse", fit.grouped(listed(by, "kind"))[0])
            blanks = [""] * (len(fit.predictions) - 1)  # PRED has none
            table.insert(2, "RMSE_w", [cell for x in weighted for cell in (f"{x:.5g}", *blanks)])
        for name, fold in FOLDS.items():
            table[f"{fold}-fold %"] = [f"{share:.1f}" for share in found[name]]
        table["within 2-fold"] = [
            f"{np.nan_to_num(share) * n_ratio / 100:.0f} of {n_ratio}"
            + f"; {n - n_ratio} {'has' if n - n_ratio == 1 else 'have'} no ratio" * (n > n_ratio)
            for share, n_ratio, n in found[["within_fold(2)", "n_ratio", "n"]].itertuples(False)
        ]
        yield Section("Scores" + _by(by), lines, [table.reset_index(allow_duplicates=True)])
        lines = []


def _likelihood(fit: Fitted) -> Iterator[Section]:
    has_training = fit.points.measured.curves.are(MappingKind.TRAINING).any()
    if fit.details.noise is None or not has_training:
        return
    try:
        found = likelihood(fit, MappingKind.TRAINING)
    except NoLikelihood as error:
        yield Section("Likelihood", [sentence(str(error))])
        return
    line = "chi2 {chi2:.3f} and log-likelihood {llh:.3f}, with n = {n}.".format(**found)
    conditions = fit.details.columns.get("condition", np.empty(0))
    names = ["observable"] * (fit.n_observables > 1) + ["condition"] * (
        len(pd.unique(conditions)) > 1
    )
    tables = [likelihood_df(fit, name, MappingKind.TRAINING) for name in names]
    yield Section("Likelihood" + f" given {fit.name('IPRED')}" * fit.is_mixed, [line], tables)


def _notes(fit: Fitted) -> Iterator[str]:
    for reason, n in fit.details.left_out.items():
        if n:
            yield f"Left out {counted(n, 'row')} {reason}."
    if fit.details.root_weights is not None and (n := int((fit.details.root_weights == 0).sum())):
        yield f"The weight of {counted(n, 'point')} is 0; the unweighted scores count them anyway."
    yield from map(sentence, fit.details.notes)


def _curves(fit: Fitted) -> Iterator[Section]:
    if len(fit.points.measured.curves) < 2:
        return
    table, score = worst_first(fit)
    table["n_ratio"] = pd.Series(
        fit.scores("within_2fold", fit.points.measured.by_curve)["n_ratio"]
    )
    absent = fit.details.lacks & {"experiment", "mapping"}
    unused = [name for name in absent if (table[name] == UNNAMED).all()]
    shown = table.head(MOST_CURVES).drop(columns=["MSE", *unused, *["RMSE_w"] * fit.is_unweighted])
    line = (
        f"{len(shown)} of {len(table)}, in the order of {score}. within_2fold is a percentage of "
        "n_ratio points."
    )
    yield Section("Worst curves", [line], [shown])


def _settings(fit: Fitted) -> Iterator[str]:
    details = fit.details
    if details.method:
        yield f"Method: {details.method}."
    if columns := [f"{role}={name}" for role, name in details.names.items()]:
        yield f"Columns: {', '.join(columns)}."
    if details.dv_scale != "lin":
        yield f"dv_scale={details.dv_scale}: only ratios and percentages are of the values."
    yield f"IWRES is {'DV - IPRED, unweighted' if fit.is_unweighted else details.iwres}."
    if (noise := details.noise) is not None:
        laplace, scale, _ = np.broadcast_arrays(noise.laplace, noise.scale, noise.sd)
        for (is_laplace, on), n in Counter(
            zip(laplace.tolist(), scale.tolist(), strict=True)
        ).items():
            kind = "Laplace" if is_laplace else "normal"
            yield f"The noise of {counted(n, 'point')} is {kind}, on the {on} scale."
    if details.settings is not None:
        for name in (field.name for field in fields(details.settings)):
            chosen: Any = getattr(details.settings, name)
            members = chosen if isinstance(chosen, tuple) else [chosen]
            yield f"{name}: {', '.join(each.name for each in members) or 'none'}"
        yield f"The cost is {cost(fit):.5g}."


def _parameters(fit: Fitted) -> Iterator[Section]:
    other, errors = fit.population_parameter_set, fit.details.standard_errors
    if not (values := fit.parameter_set.values):
        return
    lines, table = [], pd.DataFrame({"parameter": list(values), "value": list(values.values())})
    if "PRED" in fit.predictions and other.values:
        table["population"] = [other.values.get(name, np.nan) for name in values]
    if errors:
        for title, known, style in ("SE", errors, ".5g"), ("RSE %", relative_errors(fit), ".1f"):
            table[title] = [format(known[x], style) if x in known else "" for x in values]
        lines.append("OMEGA and SIGMA, with their errors, are variances and covariances.")
    elif errors is not None:
        lines.append("The run has no standard errors: its covariance step failed, or was not run.")
    if fit.details.fitted is not None and set(values) != set(fit.details.fitted):
        table["fitted"] = np.where(table["parameter"].isin(fit.details.fitted), "yes", "no")
    yield Section("Parameters", lines, [table])
