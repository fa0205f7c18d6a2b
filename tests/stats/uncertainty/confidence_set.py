"""The ranking of docs/uncertainty.md in plain Python, rounded as the core rounds."""

import math
import statistics

import numpy as np

from n4m._shared.binding import describe
from stats.uncertainty.studentizing import Pivots


def loss_of(name, x):
    return {"lower": x, "higher": -x, "near 0": abs(x), "near 1": abs(x - 1)}[describe(name).better]


def ranked(name, scores, drawn, m, level):
    """`scores` has a row for each model: those of the sample, the resamples and the jackknife."""
    losses, count = loss_of(name, np.array(scores)), len(drawn[0])
    left = sorted(range(len(losses)), key=lambda j: losses[j, 0])
    p_values, p = np.ones(len(losses)), 0

    def pivots_of(x):
        values = sorted(x[1 : count + 1])
        return Pivots(name, x[0], values, statistics.stdev(values), x[count + 1 :], drawn, m)

    while losses[left[-1], 0] > losses[left[0], 0]:
        behind = losses[left] - losses[left[0]]
        excess = behind - sum(x * (1 / len(left)) for x in behind)
        pivots = [pivots_of(x) for x in excess.tolist()]
        evidence = [t.evidence() if t.estimate > 0 else 0 for t in pivots]
        if not (strongest := max(evidence)):
            break
        plain = [
            (x[1 : count + 1] - x[0]) / (t.error or math.inf)
            for x, t in zip(excess, pivots, strict=True)
        ]
        squares = [
            *(t.squares for t in pivots),
            *(np.maximum(t, 0) ** 2 for t in plain if len(left) > 2),
        ]
        as_large = (np.max(squares, axis=0) >= strongest).sum()
        p = max(p, (as_large + 1) / (count + 1), math.exp2(1 - m))
        p_values[[j for j, x in zip(left, evidence, strict=True) if x == strongest]] = p
        left = [j for j, x in zip(left, evidence, strict=True) if x < strongest]
    return {
        "rank": [1 + (losses[:, 0] < x).sum() for x in losses[:, 0]],
        "p": p_values,
        "could_be_best": p_values + level > 1,
    }
