"""Data of other kinds, against as many pairs of ordinary data."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import peers
from measure import Row, race, ulps
from samples import PERIOD, against, exact, jumping, one_thread, ordinary, ours, repeated

PAIRS = 3 * 10**7


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(1)
    y, p = ordinary(PAIRS)
    peer, plain = "our ordinary data", partial(ours, y, p)
    normal, noise = rng.normal(size=PERIOD), rng.normal(0, 0.2, PERIOD)
    decades, mirrored = 10 ** rng.uniform(-30, 30, PERIOD), np.r_[normal[::2], -normal[::2]]
    for kind, sample in {
        "log-normal, σ = 2": (np.exp(2 * normal), np.exp(2 * normal + noise)),
        "over 60 decades": (decades, decades * np.exp(noise)),
        "mean of 1,000 deviations": (1000 + normal, 1000 + normal + noise),
        "R² = 1 − 10⁻¹²": (normal, normal + 5e-6 * noise),
        "always in doubt (R² = 0)": (mirrored, np.zeros(PERIOD)),
    }.items():
        call = partial(ours, *repeated(PAIRS, *sample))
        yield Row(f"3·10⁷ pairs, {kind}", peer, *race(call, plain), ulps(call(), exact(*sample)))

    gaps = np.where(rng.random(PAIRS) < 0.01, np.nan, p)
    (weights,) = repeated(PAIRS, rng.random(PERIOD))
    for kind, scoring in {
        "float32": partial(one_thread, y.astype("f4"), p.astype("f4")),
        "1% omitted": partial(one_thread, y, gaps, nan_policy="omit"),
        "weighted": partial(one_thread, y, p, weights=weights),
    }.items():
        yield Row(f"3·10⁷ pairs, {kind}", peer, *race(scoring, plain))
    whole = np.rint(y).astype(np.int64)
    yield Row("3·10⁷ pairs, an int64 truth", peer, *race(partial(one_thread, whole, p), plain))
    times = race(partial(ours, *jumping(PAIRS)), plain)
    yield Row("3·10⁷ pairs whose size jumps every 1,000 rows", peer, *times)
    few = (x[: 4 * 10**6] for x in (y, p, weights))
    yield against("4·10⁶ pairs, weighted", "scikit-learn", peers.scikit_learn, *few)
