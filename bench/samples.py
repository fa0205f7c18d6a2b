"""The data that the races share, and its exact scores."""

import importlib
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from measure import HERE, Row, race, ulps
from peers import Array, Three

from n4m.stats import score

sys.path.append(str(HERE.parent / "tests"))  # last, since a folder there may be named as a section
Sample = importlib.import_module("suite.definitions").Sample

# Large inputs repeat a sample of this size, whose exact scores the oracle has time for.
PERIOD = 100_000

one_thread = partial(score, threads=1)


def repeated(n: int, *arrays: Array) -> list[Array]:
    return [np.resize(x, n) for x in arrays]


def ordinary(n: int, period: int = PERIOD) -> list[Array]:
    rng = np.random.default_rng(0)
    y = rng.normal(50, 10, period)
    return repeated(n, y, y + rng.normal(0, 2, period))


def jumping(n: int) -> list[Array]:
    """Ordinary pairs, times a size from 10^-9 to 10^9 that changes every 1,000 rows."""
    sizes = np.repeat(10 ** np.random.default_rng(1).uniform(-9, 9, n // 1000 + 1), 1000)[:n]
    return [x * sizes for x in ordinary(n)]


def exact(*arrays: Array) -> Three:
    sample = Sample(*(x[:PERIOD].tolist() for x in arrays))
    return tuple(map(sample.score, ("rmse", "mae", "r2")))


def ours(y: Array, p: Array, weights: Array | None = None) -> Three:
    return tuple(one_thread(y, p, weights=weights).values())


def against(
    work: str, name: str, peer: Callable[..., Any], *arrays: Array, call: Any = None
) -> Row:
    times = race(call or partial(ours, *arrays), partial(peer, *arrays))
    right, theirs = exact(*arrays), peer(*arrays)
    errors = ulps(ours(*arrays), right), ulps(theirs, right) if isinstance(theirs, tuple) else None
    return Row(work, name, *times, *errors)
