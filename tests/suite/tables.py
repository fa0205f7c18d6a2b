"""Seeded random tables with gaps, weights and groups, and what each must come to by any route."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pandas as pd

from n4m.stats import N4mError, score_frame

PREDICTIONS = ["a", "b", "c"]
METRICS = ["rmse,mae,r2", "mae,bias,max_error,mape,within_2fold", "mae,median_ae,spearman_r"]


class Table(NamedTuple):
    """Its columns are y, the predictions, w and g."""

    frame: pd.DataFrame
    metrics: str
    weighted: bool
    grouped: bool
    omits: bool

    @property
    def options(self):
        return {
            "metrics": self.metrics,
            "nan_policy": "omit" if self.omits else "raise",
            "weights": "w" if self.weighted else None,
            "by": "g" if self.grouped else None,
        }


def table(seed):
    """At most one kind of fault, so that every route must name that kind."""
    rng = np.random.default_rng(seed)
    n = int(rng.choice([1, 7, 60, 300, 4500]))
    y = rng.lognormal(2, 1, n).round(rng.choice([0, 2, 17])) + 1
    frame = pd.DataFrame({"y": y, **{name: y + rng.normal(size=n) for name in PREDICTIONS}})
    frame["w"] = rng.integers(0, 4, n) * rng.random(n) + (np.arange(n) == 0)
    frame["g"] = rng.choice([f"k{i:03}" for i in range(rng.choice([2, 5, 200]))], n)
    weighted, grouped, omits = (rng.random(3) < [0.5, 0.5, 0.7]).tolist()
    fault = rng.choice(["missing", "infinite", "negative", ""], p=[0.1, 0.1, 0.05, 0.75])
    if omits or fault == "missing":
        for name in ["y", *PREDICTIONS, "w"]:
            frame.loc[rng.random(n) < 0.04, name] = np.nan
    if fault in ("infinite", "negative"):
        name, value = ("w", -1) if fault == "negative" else (rng.choice(["y", "b"]), np.inf)
        frame.loc[rng.integers(n), name] = value
    return Table(frame, METRICS[seed % len(METRICS)], weighted, grouped, omits)


TABLES = [table(seed) for seed in range(48)]


def outcome(table, route):
    """The kind of error, or the bits of each field, group by group and prediction by prediction."""
    try:
        result = route()
    except N4mError as error:
        return error.kind
    names = ["n", "n_omitted", *table.metrics.split(",")]
    return [[float(x).hex() for x in np.asarray(result[name]).ravel()] for name in names]


def expected(table):
    return outcome(table, lambda: score_frame(table.frame, "y", PREDICTIONS, **table.options))


def exact_maes(table):
    """From fractions, on the rows that no prediction lacks."""
    frame = table.frame.assign(w=table.frame.w if table.weighted else 1.0)
    for _, group in frame.groupby(frame.g if table.grouped else np.zeros(len(frame))):
        y, w = (list(map(Fraction, group.dropna()[name])) for name in "yw")
        for name in PREDICTIONS:
            errors = (abs(Fraction(p) - x) for p, x in zip(group.dropna()[name], y, strict=True))
            total = sum(map(Fraction.__mul__, errors, w))
            yield float(total / sum(w) if sum(w) else np.nan).hex()


def write_all(folder):
    """For another language: each table as i.csv, in hexadecimal, and their options as index.csv."""
    for i, each in enumerate(TABLES):
        text = each.frame.drop(columns="g").map(lambda x: "NaN" if np.isnan(x) else x.hex())
        text.assign(g=each.frame.g).to_csv(folder / f"{i}.csv", index=False)
    index = pd.DataFrame([each[1:] for each in TABLES], columns=Table._fields[1:])
    index.to_csv(folder / "index.csv", index=False)
