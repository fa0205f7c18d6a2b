"""Families for the first pass, which takes a call only if all its metrics come from a few sums."""

import dataclasses
import itertools
import math
import random
from fractions import Fraction

from .case import Case
from .catalogue import FAMILIES, family

DEFAULT = "rmse,mae,r2"
OTHERS = (
    *("sse,mse", "bias", "pbias", "nrmse", "nrmse(sd)", "pinball(0.1)", "explained_variance"),
    *("rpd", "pearson_r", "ccc", "slope", "intercept", "sep", "r2_adjusted", "rpd(rmse)"),
    *("max_error,wape", "huber(1.5)"),
)
FOR_THE_FIRST_PASS = ["few_metrics", "near_boundaries", "batches_of_cells"]


@family
def few_metrics():
    """The cases that ask for "all", and so are summed exactly, once more."""
    others = itertools.cycle(OTHERS)
    for name in [name for name in FAMILIES if name not in FOR_THE_FIRST_PASS]:
        for case in FAMILIES[name]():
            if case.call == "score" and case.metrics == "all" and not (case.upper or case.train):
                for metrics in (DEFAULT, next(others))[: 1 + (len(case.y) < 100)]:
                    yield dataclasses.replace(case, metrics=metrics, reference=None, k=1)


@family
def batches_of_cells():
    """Short groups, which share a tile, and long ones. The last row may be out of range."""
    rng = random.Random(0)
    ways = itertools.product(((400, 37), (2300, 2)), (1.0, 1e200, math.nan), (False, True))
    for (n, n_groups), last, weighted in ways:
        y = [rng.gauss(5, 1) for _ in range(n)]
        yield Case(
            y,
            [x + rng.gauss(0, 1) for x in y[:-1]] + [last],
            metrics=DEFAULT + ",slope",
            weights=[max(rng.uniform(-0.01, 1), 0.0) for _ in y] if weighted else None,
            groups=[rng.randrange(n_groups) for _ in y],
            omit=True,
        )


def parts_of(total, degree, count):
    """Doubles whose powers add up to the total, as nearly as 2^-300 allows."""
    left, parts = math.floor(total * 2 ** (300 * degree)), []
    for _ in range(count):
        part = math.isqrt(left) if degree == 2 else left
        part -= part % 2 ** max(part.bit_length() - 53, 0)
        left -= part**degree
        parts.append(math.ldexp(part, -300))
    assert left == 0
    return parts


def beside_boundary(rng, metric, distance, weighted):
    """A score at this relative distance from the midpoint of two doubles. The last rows have a
    truth of 0 and a weight of 1, and their predictions make up what the sum of errors lacks."""
    n, free = rng.choice((32, 64, 2048)) if rng.random() < 0.1 else 32, 24
    y = [rng.gauss(rng.choice((0, 50)), 10) for _ in range(n - free)] + [0.0] * free
    p = [x + rng.gauss(0, 2) for x in y[:-free]]
    weights = [rng.uniform(0.5, 1) if weighted else 1.0 for _ in range(len(p) // 2)]
    weights += [2 - w for w in weights] + [1.0] * free
    weights[: len(p) // 2] = [2 - w for w in weights[len(p) // 2 : len(p)]]  # they add up to n

    def mean(terms):
        return sum(Fraction(w) * term for w, term in zip(weights, terms, strict=False)) / n

    degree = 1 if metric == "mae" else 2
    so_far = mean(abs(Fraction(b) - Fraction(a)) ** degree for a, b in zip(y, p, strict=False))
    variance = mean(Fraction(a) ** 2 for a in y) - mean(map(Fraction, y)) ** 2
    to_score, to_mean = {
        "rmse": (math.sqrt, lambda score: score**2),
        "r2": (lambda error: float(1 - error / variance), lambda score: (1 - score) * variance),
    }.get(metric, (float, Fraction))
    near = to_score(so_far * Fraction(9, 8))
    aim = (Fraction(near) + Fraction(math.ulp(near)) / 2) * (1 + distance)
    p += parts_of((to_mean(aim) - so_far) * n, degree, free)
    return Case(y, p, metrics=metric, weights=weights if weighted else None)


def around_boundaries(distances, seed=0):
    rng = random.Random(seed)
    ways = itertools.product(("mae", "mse", "rmse", "r2"), distances, (False, True))
    return [beside_boundary(rng, *way) for way in ways]


@family
def near_boundaries():
    powers = [*range(60, 112, 3), 120, 150, 200]
    return around_boundaries([0] * 4 + [Fraction(side, 2**k) for k in powers for side in (1, -1)])
