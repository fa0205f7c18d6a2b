"""What each case must give: the rows that count, the metrics allowed, and their definitions."""

import itertools
import math
import sys
from fractions import Fraction
from typing import NamedTuple

from .case import from_hex, to_hex
from .definitions import Sample
from .forecasts import (
    OF_ENSEMBLES,
    OF_INTERVALS,
    OF_MEMBERS,
    TAKE_LEVELS,
    Forecasts,
    levels_for,
    place_of,
    point_of,
)
from .rounding import INF, NAN, Near, rounded, to_53_bits

# Those of "all", in its order; and a sample of those that must be asked for by name.
# fmt: off
NAMES = [
    "sse", "mse", "rmse", "mae", "r2", "bias", "max_error", "nrmse", "explained_variance", "sep",
    "rpd", "rpiq", "pearson_r", "ccc", "slope", "intercept", "q2", "r2_adjusted", "within_2fold",
    "mape", "afe", "gmfe", "median_ae", "aic", "bic", "aicc", "wape", "pbias", "relative_mae",
    "mase", "rmsse", "smape", "msle", "rmsle", "kge", "kge_2012", "spearman_r",
    "coverage", "width", "mpe", "rmspe", "mdpe", "mdape", "sec", "rer", "loa_lower", "loa_upper",
]
BY_NAME = [
    "pinball(0)", "pinball(0.1)", "pinball(1)", "huber(1.5)", "huber(5e-324)", "huber(1e300)",
    "nse", "nrmse(sd)", "nrmse(range)", "nrmse(iqr)", "rpd(rmse)", "interval_score(0.9)",
    "within_fold(1.3)", "within_fold(2)", "within_fold(1e300)", "mape(0.25)", "mape(1e300)",
    "d2_pinball(0.5)", "d2_pinball(0.1)", "d2_pinball(1)", "deviance(0)", "deviance(1)",
    "deviance(1.5)", "deviance(2)", "deviance(-0.7)", "d2_deviance(0)", "d2_deviance(1)",
    "d2_deviance(-0.7)", "d2_deviance(3.3)", "within_percent(20)", "within_percent(100)",
    "within_percent(1e-14)", "within_percent(1e300)", "coverage(0.5)", "width(0.5)",
]
# What "all" goes on with, for other kinds of prediction.
FURTHER = ["mean", "crps", "spread", "spread_skill", "wis", "wql", "sql"]
# fmt: on
UNWEIGHTED = {"sep", "rpiq", "r2_adjusted", "aic", "bic", "aicc", "nrmse(iqr)", "rpd(rmse)"}
UNWEIGHTED |= {"sec", "rer", "loa_lower", "loa_upper"}
IN_MEMORY = {"rpiq", "median_ae", "nrmse(iqr)", "spearman_r", "d2_pinball", "d2_deviance"}
IN_MEMORY |= {"mdpe", "mdape"}
NEED_K = {"r2_adjusted", "aic", "bic", "aicc", "sec"}
NEED_REFERENCE = {"q2", "relative_mae"}
NEED_TRAINING = {"mase", "rmsse", "sql"}
OF_RATIOS = {"within_2fold", "within_fold", "afe", "gmfe"}


class Refusal(NamedTuple):
    status: int
    row: int = -1


def in_domain(values):
    sizes = [abs(Fraction(x)) for x in values if x] or [1]
    return Fraction(1, 2**256) <= min(sizes) and max(sizes) <= min(2**256, min(sizes) * 2**32)


def expected_of_libn4m(case):
    for row, pair in enumerate(zip(case.y, case.p, strict=True)):
        if not all(map(math.isfinite, pair)):
            return Refusal(1, row)
    if not (in_domain(case.y) and in_domain(case.p)):
        return Refusal(10)
    sample = Sample(case.y, case.p)
    r2, exponent = sample.score("r2"), 0
    if sample.var_y and 1 - sample.r2() >= 2**999:
        r2, exponent = math.frexp(rounded(sample.r2() / 2**999))
        exponent += 999
    scores = {"rmse": sample.rmse(), "mae": sample.score("mae"), "r2": r2, "r2_exponent": exponent}
    return {name: [value] for name, value in scores.items()}


def suits_prediction(case, name):
    stem = name.partition("(")[0]
    if case.y is None or name == "mean":
        return case.y is None and name == "mean"
    if case.levels:
        has_levels = all(place_of(x, case.levels) is not None for x in levels_for(name))
        return has_levels and name not in {*OF_ENSEMBLES, *OF_INTERVALS}
    if case.members and len(case.members[0]) > 1:
        return stem not in TAKE_LEVELS
    if name in OF_MEMBERS:
        return not case.upper and name not in OF_ENSEMBLES[1:]
    return stem not in OF_INTERVALS or bool(case.upper)


def all_for(case):
    """Only an ensemble has its crps among them, and only quantiles their wis."""
    is_ensemble = case.members and not case.levels and len(case.members[0]) > 1
    listed = FURTHER[4:] if case.levels else FURTHER[1:4] if is_ensemble else FURTHER[:1]
    return NAMES + listed


def are_levels(levels):
    apart = all(b - a > 2**-50 for a, b in itertools.pairwise(sorted(levels)))
    return apart and all(0 <= x <= 1 for x in levels)


def allows(case, name):
    stem = name.partition("(")[0]
    return not (
        (name in UNWEIGHTED and case.weights)
        or ({name, stem} & IN_MEMORY and case.call == "accumulate")
        or (name in NEED_K and case.k is None)
        or (name in NEED_REFERENCE and not case.reference)
        or (name in NEED_TRAINING and not case.train)
        or not suits_prediction(case, name)
    )


def naive_errors(case, group):
    """Of the forecast that repeats the last season. A pair with a gap is left out."""
    codes = case.train_groups or [0] * len(case.train or ())
    series = [x for x, code in zip(case.train or (), codes, strict=True) if code == group]
    pairs = zip(series, series[case.season :], strict=False)
    return [Fraction(a) - Fraction(b) for a, b in pairs if a == a and b == b]


def expected_of_scores(case):
    if not are_levels(case.levels or ()):
        return Refusal(1)
    asked = all_for(case) if case.metrics == "all" else case.metrics.split(",")
    names = [name for name in asked if allows(case, name)]
    if case.metrics != "all" and names != asked:
        return Refusal(1)
    n, copies = case.n, 2**case.doublings
    y, p = case.y or [0] * n, case.p or [point_of(x, case.levels) for x in case.members]
    upper, may_be_open = case.upper or p, all(x.partition("(")[0] in OF_INTERVALS for x in names)
    if may_be_open and case.upper:  # the widest closed bounds cover and miss as open ones do
        p = [-sys.float_info.max if x == -INF else x for x in p]
        upper = [sys.float_info.max if x == INF else x for x in upper]
    rows = list(zip(y, p, case.weights or [1] * n, case.reference or y, upper, strict=True))
    open_groups = set()
    kept = [[] for _ in range(max(case.groups or [0]) + 1)]
    omitted = [0] * len(kept)
    for i, (row, group) in enumerate(zip(rows, case.groups or [0] * n, strict=True)):
        missing = any(map(math.isnan, row))
        if (
            any(map(math.isinf, row))
            or row[2] < 0
            or row[1] > row[4]
            or (missing and not case.omit)
        ):
            return Refusal(1, i)
        omitted[group] += missing
        if not missing and row[2] > 0:
            kept[group].append((*row, case.members[i] if case.members else row[1:2]))
            if case.upper and INF in (-case.p[i], case.upper[i]):
                open_groups.add(group)
    for i, x in enumerate(case.train if NEED_TRAINING.intersection(names) else ()):
        if math.isinf(x) or (math.isnan(x) and not case.omit):
            return Refusal(1, i)
    largest = max(len(of) + count for of, count in zip(kept, omitted, strict=True)) * copies
    if not 0 < largest < 2**53:
        return Refusal(10 if largest else 1)

    samples = [
        Forecasts(*zip(*of, strict=True), case.levels, case.k, copies, naive_errors(case, group))
        if of
        else None
        for group, of in enumerate(kept)
    ]
    fields = {"n": [s.n if s else 0 for s in samples], "n_omitted": [c * copies for c in omitted]}
    fields |= {name: [s.score(name) if s else NAN for s in samples] for name in names}
    for name, group in itertools.product(names, open_groups):
        if not name.startswith("coverage"):
            fields[name][group] = INF
    if OF_RATIOS.intersection(name.partition("(")[0] for name in names):
        fields["n_ratio"] = [len(s.ratios) * copies if s else 0 for s in samples]
    if case.levels:
        fields["n_crossed"] = [s.crossed() * copies if s else 0 for s in samples]
    return fields


def expected_of_fit(case):
    y, f, n = case.y, case.p, len(case.y)
    names = ("sse", "mse", "rmse", "aic", "bic")
    if all(map(math.isfinite, y)):
        fields = {name: Sample([0] * n, y, k=case.k).score(name) for name in names}
        r2 = Sample(y, [x if math.isfinite(x) else 0 for x in f]).score("r2")
        fields["r_squared"] = (
            r2 if math.isnan(r2) else r2 - sum(abs(x) for x in f if not math.isfinite(x))
        )
    else:
        fields = dict.fromkeys(names, NAN if any(map(math.isnan, y)) else INF) | {"r_squared": NAN}
    ratios = [(a, b) for a, b in zip(y, f, strict=True) if 0 < a < INF and 0 < b < INF]
    fold = Fraction(5, 4)
    within = sum(
        to_53_bits(Fraction(a) / fold) <= b <= to_53_bits(Fraction(a) * fold) for a, b in ratios
    )
    fields |= {"within": within, "ratios": len(ratios)}
    fields["within_fold"] = rounded(Fraction(100 * within, len(ratios))) if ratios else NAN

    size = abs(y[0])  # as a mean square of n residuals
    fields |= dict.fromkeys(("rmse_from_mse", "aic_from_mse", "bic_from_mse"), size)
    if math.isfinite(size):
        sample = Sample([0] * n, [0] * n, k=case.k)
        sample.mean_square = Fraction(size)
        fields |= {f"{name}_from_mse": sample.score(name) for name in ("rmse", "aic", "bic")}
    return {name: [NAN if value != value else value] for name, value in fields.items()}


def expected(case):
    """A Refusal, or each field's values."""
    special = {"libn4m": expected_of_libn4m, "fit": expected_of_fit}
    return special.get(case.call, expected_of_scores)(case)


def disagreement(wanted, outcome):
    """How an outcome differs from what `expected` gave, or None."""
    if isinstance(wanted, Refusal):
        refusal = {"status": str(wanted.status), "row": str(wanted.row)}
        return None if outcome == refusal else f"{outcome} for {wanted}"
    if [name for name in outcome if name != "bytes"] != list(wanted):
        return f"{outcome} for the fields {list(wanted)}"
    for name, values in wanted.items():
        for value, got in zip(values, outcome[name].split(","), strict=True):
            if not (
                value.admits(from_hex(got)) if isinstance(value, Near) else to_hex(value) == got
            ):
                right = rounded(value.value) if isinstance(value, Near) else value
                return f"{name} is {from_hex(got)!r} for {right!r}"
    return None
