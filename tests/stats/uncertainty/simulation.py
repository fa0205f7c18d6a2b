"""How often intervals cover the truth, and how often tests cry wolf, where both are known.

Run as a program, this checks the tables in docs/uncertainty.md, and the limits below.
"""

import functools
import math
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import signal

from n4m._shared.binding import Options, Resampling, Rows, bootstrap_rows, score_rows

TRIALS, RESAMPLES = 2000, 399
POPULATION = 4_000_000  # rows, whose scores stand for the true ones

# Metrics of one call share their resamples. These calls keep each on its fastest path.
CALLS = ["rmse,mae,r2,bias,sep,pearson_r", "mape,within_fold(1.1),kge", "median_ae"]
METRICS = ",".join(CALLS).split(",")


class Setting(NamedTuple):
    errors: str
    rows: int
    drawn: str = "rows"  # or "clusters", "times" or "weighted rows"
    unlike: bool = False  # whether the second model is biased, and as much less noisy

    def cells(self):
        errors = self.errors + ", one biased" * self.unlike
        count = f"{self.rows // 10} " * (self.drawn == "clusters")
        is_wrong = self.drawn == "rows" and self.errors in ("clustered", "autocorrelated")
        return [errors, f"{self.rows:,}", count + self.drawn + " (wrong)" * is_wrong]


PLAIN = [Setting(x, n) for x in ("normal", "heavy-tailed", "multiplicative") for n in (30, 200)]
SETTINGS = [
    Setting("normal", 10),
    *PLAIN,
    Setting("multiplicative", 500),
    *(Setting("normal", n, unlike=True) for n in (30, 200)),
    *(Setting("normal", n, "weighted rows") for n in (30, 200)),
    *(Setting("clustered", n, "clusters") for n in (120, 300)),
    Setting("clustered", 300),
    Setting("normal", 500, "times"),
    *(Setting("autocorrelated", n, "times") for n in (100, 500)),
    Setting("autocorrelated", 500),
]


def draw(rng, setting, n_models=2):
    """The truth, and models that are equally good by RMSE, and whose errors correlate by 0.5."""
    x = rng.standard_normal((2 + n_models, setting.rows))
    if setting.errors == "clustered":
        x = (x + rng.standard_normal((len(x), setting.rows // 10)).repeat(10, axis=1)) / 2**0.5
    if setting.errors == "autocorrelated":
        x[:, 1:] *= math.sqrt(1 - 0.7**2)
        x = signal.lfilter([1], [1, -0.7], x)
    errors = (x[1] + x[2:]) / 2**0.5
    if setting.errors == "heavy-tailed":  # Student's t with 5 degrees of freedom
        errors *= np.sqrt(3 / rng.chisquare(5, setting.rows))
    if setting.unlike:
        errors[1::2] = 0.8 + 0.6 * errors[1::2]
    if setting.errors == "multiplicative":
        y = np.exp(3 + 0.5 * x[0])
        return y, y * np.exp(0.4 * errors)
    y = 50 + 10 * np.clip(x[0], -4, 4)  # a truth near 0 would leave mape without a mean
    return y, y + 3 * errors


@functools.cache
def true_scores(errors, unlike):
    y, models = draw(np.random.default_rng(0), Setting(errors, POPULATION, unlike=unlike))
    fields = score_rows(Options.checked(METRICS), Rows(y[:, None], list(models)))
    return {name: fields[name] if unlike else [fields[name].mean()] * 2 for name in METRICS}


def resampled(metrics, setting, rng, y, models, **asked):
    n = setting.rows
    weights = rng.exponential(size=(n, 1)) if setting.drawn == "weighted rows" else None
    return bootstrap_rows(
        Options.checked([x for x in metrics.split(",") if weights is None or x != "sep"]),
        Rows(y[:, None], list(models), weights),
        Resampling(0.95, RESAMPLES, int(rng.integers(2**63)), 0, **asked),
        lambda _: None,
        clusters=np.arange(n, dtype=np.int32) // 10 if setting.drawn == "clusters" else None,
        times=np.arange(n, dtype=float) if setting.drawn == "times" else None,
        threads=1,
    )


def rates(setting, trials=TRIALS, calls=CALLS):
    """For each metric, in percent: scores covered, differences covered, and false alarms."""
    rng, found = np.random.default_rng([1, setting.rows]), {}
    truths = true_scores(setting.errors, setting.unlike)
    for _ in range(trials):
        y, models = draw(rng, setting)
        for metrics in calls:
            fields = resampled(metrics, setting, rng, y, models, baselines=(0,))
            for name in set(METRICS) & set(fields):
                truth, own, diff = truths[name], fields.of(name), fields.of(f"{name}_diff")
                are_equal = name == "rmse" or not setting.unlike
                found.setdefault(name, []).append([
                    np.mean((own["low"] <= truth) & (truth <= own["high"])),
                    diff["low"][1] <= truth[1] - truth[0] <= diff["high"][1],
                    diff["p"][1] <= 0.05 if are_equal else math.nan,
                ])  # fmt: skip
    return {name: 100 * np.mean(x, axis=0) for name, x in found.items()}


RANKINGS = [
    *((x, "rmse") for x in PLAIN),
    *((Setting("normal", n, unlike=True), "rmse") for n in (30, 200)),
    (Setting("normal", 200, "weighted rows"), "rmse"),
    (Setting("clustered", 300, "clusters"), "rmse"),
    (Setting("autocorrelated", 500, "times"), "rmse"),
    *((Setting("normal", 200), x) for x in ("pearson_r", "bias", "median_ae")),
]


def ranking_rates(setting, metric, trials=TRIALS):
    """In percent: all of six equal models are kept; a seventh with twice the errors is dropped."""
    rng, found = np.random.default_rng([2, setting.rows]), []
    for _ in range(trials):
        y, models = draw(rng, setting, 7)
        models[6] += 3 if metric == "bias" else models[6] - y
        kept = resampled(metric, setting, rng, y, models, ranks=True)["could_be_best"]
        found.append([kept[:6].all(), not kept[6]])
    return 100 * np.mean(found, axis=0)


def shortfalls(setting, found):
    """The limits hold from 30 units on, for rows that are drawn as they depend on each other."""
    units = setting.rows // (1 if setting.errors in {x.errors for x in PLAIN} else 10)
    if units < 30 or "wrong" in setting.cells()[2]:
        return []
    least = (90, 90) if setting.errors == "autocorrelated" else (88 if units < 200 else 92, 93)
    return [
        f"{name} for {' '.join(setting.cells())}: {x.round(1)}"
        for name, x in found.items()
        if x[0] < least[0] or x[1] < least[1] or x[2] >= 7.5
    ]


def line_of(cells, figures):
    return f"| {' | '.join([*cells, *('' if math.isnan(x) else f'{x:.1f}' for x in figures)])} |"


def summary_of(setting, found):
    """The manual's line: two common scores, and the worst metric of each kind of rate."""

    def worst(kind, choose):
        rate, name = choose((x[kind], name) for name, x in found.items() if not math.isnan(x[kind]))
        return f"{rate:.1f} `{name}`"

    common = (f"{found[name][0]:.1f}" for name in ("rmse", "mae"))
    return line_of([*setting.cells(), *common, worst(0, min), worst(1, min), worst(2, max)], [])


def main():
    with ProcessPoolExecutor() as pool:
        every = dict(zip(SETTINGS, pool.map(rates, SETTINGS), strict=True))
        ranked = dict(
            zip(RANKINGS, pool.map(ranking_rates, *zip(*RANKINGS, strict=True)), strict=True)
        )
    for kind, title in enumerate(["Scores covered", "Differences covered", "False alarms"]):
        print(f"{title}: {', '.join(METRICS)}")
        for setting, found in every.items():
            figures = (found[x][kind] if x in found else math.nan for x in METRICS)
            print(line_of(setting.cells(), figures))
    lines = [summary_of(setting, found) for setting, found in every.items()]
    lines += [line_of([*x.cells(), f"`{metric}`"], found) for (x, metric), found in ranked.items()]
    print("For the manual:", *lines, sep="\n")
    manual = (Path(__file__).parents[3] / "docs/uncertainty.md").read_text()
    faults = [fault for setting, found in every.items() for fault in shortfalls(setting, found)]
    faults += [
        f"the set of {case}: {found[0]:.1f}" for case, found in ranked.items() if found[0] < 93
    ]
    if lacking := sum(line not in manual for line in lines):
        faults.append(f"{lacking} of these lines are not in docs/uncertainty.md")
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
