"""Quantiles, ensembles, losses and open intervals."""

import random
from dataclasses import replace

from ..case import Case
from ..generator import prediction, vector
from ..oracle import allows
from .common import BLOCK, HUGE, INF, NAN, TINY, family

OF_ENSEMBLES = "crps,crps(fair),spread,spread_skill,wql,rmse,bias"
HUB_LEVELS = (0.01, 0.025, *(k * 0.05 for k in range(1, 20)), 0.975, 0.99)
NAMES = f"{OF_ENSEMBLES},wis,sql,mae,median_ae,mape,pinball(0.05),d2_pinball(0.95),pinball(0.5)"
NAMES += ",coverage(0.9),width(0.9),interval_score(0.9)"


def forecast(y, members, metrics, levels=None, call="score", **options):
    return Case(y, None, call, metrics, members=members, levels=levels, **options)


def ordinary(rng, n, m):
    y = [rng.gauss(0, 1) for _ in range(n)]
    return y, [[rng.gauss(x, 1) for _ in range(m)] for x in y]


def weights_for(n):
    return [i % 7 / 3 + (n < 2) for i in range(n)]


def hard_forecast(seed):
    rng = random.Random(seed)
    n, m = rng.choice((1, 2, 7, 9, 18)), rng.choice((1, 2, 3, 4, 5, 8, 11))
    y = vector(rng, n)
    members = [prediction(rng, [x] * m) for x in y]
    if rng.random() < 0.5:
        y, *members = zip(*[iter(vector(rng, n * (m + 1)))] * n, strict=True)
        y, members = list(y), list(map(list, zip(*members, strict=True)))
    pool = [0.5, 0.05, 0.95, 0, 1, TINY + 1e-14, *(rng.random() for _ in range(5))]
    levels = rng.choice((None, rng.sample(pool[:m], m)))
    options = {"omit": rng.random() < 0.3, "train": vector(rng, 3)}
    if rng.random() < 0.4:
        options["weights"] = [abs(w) for w in vector(rng, n)]
    is_scored = rng.random() < 0.9
    if options["omit"] or not is_scored:
        rng.choice(members)[rng.randrange(m)] = NAN if is_scored else rng.choice((NAN, -INF))
    if rng.random() < 0.4 and is_scored:
        options |= {"call": "accumulate", "cuts": (rng.randint(0, n),), "doublings": seed % 3 * 5}
    elif rng.random() < 0.5:
        options |= {"groups": [i % 3 for i in range(n)], "train_groups": [0] * 3}
    case = forecast(y, members, "all", levels, **options)
    names = [name for name in NAMES.split(",") if allows(case, name)]
    return case if seed % 8 == 0 else replace(case, metrics=",".join(rng.sample(names, 3)))


@family
def hard_forecasts():
    return map(hard_forecast, range(400))


@family
def ensembles():
    rng = random.Random(0)
    for m in [*range(2, 42), 63, 64, 65, 100, 129, 300]:
        yield forecast(*ordinary(rng, 9 if m < 100 else 2, m), OF_ENSEMBLES)
    y, x = ordinary(rng, BLOCK + 13, 3)
    x[5][1] = x[BLOCK - 1][0] = NAN
    x[9] = [NAN] * 3
    yield forecast(y, x, OF_ENSEMBLES, omit=True, weights=weights_for(len(y)))
    yield forecast(y, x, "rmse,mae", omit=True, groups=[i % 40 for i in range(len(y))])
    yield forecast(y, x, "crps")
    for m in 2, 3, 4, 6:  # means that are ties, or next to one
        x = [[1 + rng.randrange(8) * 2.0**-52 for _ in range(m)] for _ in range(60)]
        x += [[2.0 * m, m * 2.0**-52 + tip, *[0] * (m - 2)] for tip in (0, 2.0**-100, -(2.0**-100))]
        yield forecast([0] * len(x), x, "bias", groups=list(range(len(x))))
    yield forecast([-HUGE, 0], [[HUGE, HUGE], [-HUGE, HUGE]], OF_ENSEMBLES, weights=[HUGE, TINY])
    yield forecast([1, 2], [[0, 2], [2, 2]], OF_ENSEMBLES)
    for name in "crps(fair)", "spread", "coverage(0.9)":
        yield forecast([1], [[2]], name)
    yield forecast([1], [[2, 3]], "pinball(0.5)")


@family
def quantiles():
    rng = random.Random(0)
    names = "wis,wql,mae,pinball(0.15),coverage(0.9),width(0.5),interval_score(0.95)"
    for n in 1, 2, 3, 5, 8, 9, 33:
        y, x = ordinary(rng, n, len(HUB_LEVELS))
        x[n // 2 :] = map(sorted, x[n // 2 :])
        yield forecast(y, x, names, HUB_LEVELS)
        yield forecast(
            y, x, names, HUB_LEVELS[::-1], "accumulate", weights=weights_for(n), cuts=(1,)
        )
    yield forecast(*ordinary(rng, BLOCK + 3, 2), "wis", (0.1, 0.7))
    for m in 256, 257:  # the most that are summed at once, at their largest
        yield forecast([-1.99] * 9, [[1.99] * m] * 9, "wis", [k / m for k in range(m)])
    for drop in range(26, 34):  # where two parts no longer hold a number
        yield forecast([1.5, 0], [[1.5, 1.5], [0, (2 - 2.0**-52) / 2**drop]], "wis", (0.1, 0.7))
    for name in "rmse", "crps", "spread", "coverage", "coverage(0.5)", "pinball(0.2)":
        yield forecast([1], [[2, 3]], name, (0.25, 0.7))
    for levels in (0.1, 0.1), (0.3, 0.1 + 0.2), (-0.1, 0.5), (0.5, 90), (NAN, 0.5):
        yield forecast([1], [[2, 3]], "wis", levels)


@family
def losses():
    rng = random.Random(0)
    for n in 1, 5, 40, BLOCK + 1:
        p = vector(rng, n)
        yield Case(None, p, metrics="mean", groups=[i % 3 for i in range(n)])
        yield Case(None, p, "accumulate", weights=weights_for(n), cuts=(n // 2,))
    yield Case(None, [1, NAN, 4], metrics="mean", omit=True)
    yield Case(None, [1], metrics="mae")
    yield Case([1], [1], metrics="mean")


@family
def open_intervals():
    y, names = [1, 2, 3, NAN, 5], "coverage,width,interval_score(0.9),coverage(0.9)"
    lower, upper = [-INF, 3, -INF, -INF, 0], [0, INF, INF, 1, 1]
    for weights in None, [TINY, TINY, 0, 1, HUGE], [0, 0, 0, 1, 1]:
        case = Case(y, lower, metrics=names, upper=upper, omit=True, weights=weights)
        yield from (case, replace(case, call="accumulate", cuts=(2,), doublings=3))
    yield Case([1], [INF], metrics=names, upper=[INF])
    yield Case([1], [-INF], metrics=names, upper=[-INF])
    yield Case([1], [-INF], metrics="coverage,mae", upper=[1])
